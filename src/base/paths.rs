//! Paths: how they are shown and compared, and what may be read through them.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use super::problem::{Problem, Result, problem};
use super::{letter_case, limits};

/// 128 bits: short, but far too long to collide by accident.
const DIGEST_HEX_DIGITS: usize = 32;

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
        .take_while(|(of_path, of_base)| of_path == of_base)
        .count();
    // On Windows there is no way from one drive to another.
    if shared == 0 && path.is_absolute() && base.is_absolute() {
        return path.to_string_lossy().replace('\\', "/");
    }

    let mut steps = Vec::new();
    for _ in base.components().skip(shared) {
        steps.push("..".into());
    }
    for part in path.components().skip(shared) {
        steps.push(part.as_os_str().to_string_lossy());
    }
    steps.join("/")
}

/// Absolute, with `.` and `..` folded away and links left alone.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for part in WORKING_FOLDER.join(path).components() {
        match part {
            Component::ParentDir => {
                folded.pop();
            }
            Component::CurDir => {}
            other => folded.push(other),
        }
    }
    folded
}

/// With links resolved, so that two names of one file are equal. As it is, if it does not exist.
pub(crate) fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| absolute(path))
}

pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    real(first) == real(second)
}

pub(crate) fn has_any_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions
        .iter()
        .any(|extension| has_extension(path, extension))
}

/// In any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Joins a name from an untrusted list to `folder`, if it cannot lead out of it.
pub(crate) fn below(folder: &Path, name: &str) -> Option<PathBuf> {
    // A backslash separates folders on Windows alone, so `components` may not see it.
    if name.is_empty() || name.contains(['\\', '\0']) {
        return None;
    }

    let only_descends = Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    if !only_descends {
        return None;
    }
    Some(folder.join(name))
}

/// Refuses a path below `folder` that a symbolic link would lead elsewhere.
pub(crate) fn confine(path: &Path, folder: &Path) -> Result<()> {
    for ancestor in path.ancestors().skip(1) {
        if ancestor == folder {
            break;
        }
        if ancestor.is_symlink() {
            let problem = problem!(
                "{} is a symbolic link, which could lead outside {}",
                shown(ancestor),
                shown(folder)
            );
            return Err(problem.help("replace the link with a folder"));
        }
    }
    Ok(())
}

/// At most the first `most` bytes. `None` if it cannot be read or is no plain file, since a pipe would block.
pub(crate) fn read_head(path: &Path, most: u64) -> Option<Vec<u8>> {
    if !path.is_file() {
        return None;
    }

    let file = File::open(path).ok()?;
    let mut head = Vec::new();
    file.take(most).read_to_end(&mut head).ok()?;
    Some(head)
}

/// Reads a whole file, refusing one over `limit` bytes before allocating for it.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(|error| cannot_read(path, &error))?;
    if !metadata.is_file() {
        return Err(problem!("{} is not a file", shown(path)));
    }
    limits::check("bytes", metadata.len(), limit)
        .map_err(|problem| problem.context(shown(path)))?;

    std::fs::read(path).map_err(|error| cannot_read(path, &error))
}

fn cannot_read(path: &Path, error: &io::Error) -> Problem {
    let problem = Problem::io("read", path, error);

    // A dangling link is "not found" too, but its name is spelt rightly.
    if error.kind() != ErrorKind::NotFound || path.is_symlink() {
        return problem;
    }
    match letter_case::other_spelling(&absolute(path)) {
        Some(other) => problem.help(format!("{} differs only by letter case", shown(&other))),
        None => problem,
    }
}

pub(crate) fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// Identifies some contents, in hexadecimal.
pub(crate) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..DIGEST_HEX_DIGITS].to_owned()
}
