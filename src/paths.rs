//! Paths as people read them, and files written whole or not at all.

use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use crate::problem::{Problem, Result, problem};

static WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

/// Marks the temporary file that [`write_atomically`] leaves if it is killed.
pub(crate) const TEMPORARY_PREFIX: &str = ".rendercheck-tmp";

/// Relative to the working folder where it lies below it.
pub(crate) fn shown(path: &Path) -> String {
    match path.strip_prefix(&*WORKING_FOLDER) {
        Ok(below) if below.as_os_str().is_empty() => ".".to_owned(),
        Ok(below) => below.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// The way from `base` to `path`, with forward slashes on every platform.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let ups = base.components().skip(shared).map(|_| "..".into());
    let downs = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    ups.chain(downs).collect::<Vec<_>>().join("/")
}

/// Absolute, with `.` and `..` folded away and links left alone.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for part in WORKING_FOLDER.join(path).components() {
        match part {
            Component::ParentDir => drop(result.pop()),
            Component::CurDir => {}
            other => result.push(other),
        }
    }
    result
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Joins a name from an untrusted list to `folder`, if it cannot lead out of it.
pub(crate) fn below(folder: &Path, name: &str) -> Option<PathBuf> {
    let plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    (plain && !name.is_empty() && !name.contains(['\\', '\0'])).then(|| folder.join(name))
}

/// An existing file whose path is `path` but for letter case.
pub(crate) fn other_letter_case(path: &Path) -> Option<PathBuf> {
    let (parent, name) = (path.parent()?, path.file_name()?.to_string_lossy().to_lowercase());
    let parent = if parent.is_dir() { parent.to_owned() } else { other_letter_case(parent)? };
    let mut entries = parent.read_dir().ok()?.flatten();
    entries.find(|entry| entry.file_name().to_string_lossy().to_lowercase() == name).map(|entry| entry.path())
}

/// Refuses a path below `folder` that a symbolic link would lead elsewhere.
pub(crate) fn confine(path: &Path, folder: &Path) -> Result<()> {
    match path.ancestors().skip(1).take_while(|part| *part != folder).find(|part| part.is_symlink()) {
        Some(link) => Err(problem!("{} is a symbolic link, which could lead outside {}", shown(link), shown(folder))
            .help("replace the link with a folder")),
        None => Ok(()),
    }
}

/// Whether the contents must reach the disk before they replace the old ones.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    Synced,
    Cached,
}

/// Readers see the old contents or the new, whenever the process dies or the disk fills.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let write = || {
        let folder = absolute(path).parent().map(Path::to_owned).unwrap_or_default();
        std::fs::create_dir_all(&folder)?;
        let create = |path: &Path| std::fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, create)?;
        file.as_file_mut().write_all(bytes)?;
        if durability == Durability::Synced {
            file.as_file().sync_data()?;
        }
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| Problem::io("write", path, &error))
}

/// Writes a file that the user named, which may be a pipe or a device.
pub(crate) fn write_output(path: &Path, bytes: &[u8]) -> Result<()> {
    if path.metadata().is_ok_and(|found| !found.is_file()) || path.is_symlink() {
        return std::fs::write(path, bytes).map_err(|error| Problem::io("write", path, &error));
    }
    write_atomically(path, bytes, Durability::Cached)
}

/// Reads a whole file, refusing one over `limit` bytes before allocating for it.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error: std::io::Error| {
        let problem = Problem::io("read", path, &error);
        match other_letter_case(&absolute(path))
            .filter(|_| error.kind() == std::io::ErrorKind::NotFound && !path.is_symlink())
        {
            Some(other) => problem.help(format!("{} differs only by letter case", shown(&other))),
            None => problem,
        }
    };
    let found = path.metadata().map_err(failed)?;
    if !found.is_file() {
        return Err(problem!("{} is not a file", shown(path)));
    }
    crate::limits::check("bytes", found.len(), limit).map_err(|problem| problem.context(shown(path)))?;
    std::fs::read(path).map_err(failed)
}

/// Short, but far too long to collide by accident.
pub(crate) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}
