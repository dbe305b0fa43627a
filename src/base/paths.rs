//! Paths as people read them, and reading files.

use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use super::problem::{Problem, Result, problem};

static WORKING_FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::current_dir().unwrap_or_default());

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
    let shared = path
        .components()
        .zip(base.components())
        .take_while(|(a, b)| a == b)
        .count();
    let ups = base.components().skip(shared).map(|_| "..".into());
    let downs = path
        .components()
        .skip(shared)
        .map(|part| part.as_os_str().to_string_lossy());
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

/// With links resolved, so that two names of one file are equal. As it is, if it does not exist.
pub(crate) fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| absolute(path))
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    real(a) == real(b)
}

pub(crate) fn has_any_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions
        .iter()
        .any(|extension| has_extension(path, extension))
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Joins a name from an untrusted list to `folder`, if it cannot lead out of it.
pub(crate) fn below(folder: &Path, name: &str) -> Option<PathBuf> {
    let plain = Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    (plain && !name.is_empty() && !name.contains(['\\', '\0'])).then(|| folder.join(name))
}

/// An existing file whose path is `path` but for letter case.
pub(crate) fn other_letter_case(path: &Path) -> Option<PathBuf> {
    let (parent, name) = (
        path.parent()?,
        path.file_name()?.to_string_lossy().to_lowercase(),
    );
    let parent = if parent.is_dir() {
        parent.to_owned()
    } else {
        other_letter_case(parent)?
    };
    let mut entries = parent.read_dir().ok()?.flatten();
    entries
        .find(|entry| entry.file_name().to_string_lossy().to_lowercase() == name)
        .map(|entry| entry.path())
}

/// Refuses a path below `folder` that a symbolic link would lead elsewhere.
pub(crate) fn confine(path: &Path, folder: &Path) -> Result<()> {
    match path
        .ancestors()
        .skip(1)
        .take_while(|part| *part != folder)
        .find(|part| part.is_symlink())
    {
        Some(link) => Err(problem!(
            "{} is a symbolic link, which could lead outside {}",
            shown(link),
            shown(folder)
        )
        .help("replace the link with a folder")),
        None => Ok(()),
    }
}

/// At most the first `most` bytes. `None` if it cannot be read or is no plain file, since a pipe would block.
pub(crate) fn read_head(path: &Path, most: u64) -> Option<Vec<u8>> {
    if !path.is_file() {
        return None;
    }
    let mut head = Vec::new();
    std::fs::File::open(path)
        .ok()?
        .take(most)
        .read_to_end(&mut head)
        .ok()?;
    Some(head)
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
    crate::base::limits::check("bytes", found.len(), limit)
        .map_err(|problem| problem.context(shown(path)))?;
    std::fs::read(path).map_err(failed)
}

/// Short, but far too long to collide by accident.
pub(crate) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}
