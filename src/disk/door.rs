//! Writes files whole or not at all, and removes them.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::kind::{FileKind, TEMPORARY_PREFIX};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};

/// A pipe, a device, or one of the process's own outputs. Writing to it replaces nothing.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_output = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|start| path.starts_with(start));
    is_output
        || path
            .metadata()
            .is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Refuses a path that holds something other than a file of this kind.
pub(crate) fn check(path: &Path, kind: FileKind) -> Result<()> {
    if !path.exists() || (kind.is_named_by_user() && is_stream(path)) || kind.recognises(path) {
        return Ok(());
    }
    let shown = paths::shown(path);
    if path.is_dir() {
        return Err(problem!("cannot write {shown}: it is a folder")
            .help("name a file, or move the folder"));
    }
    Err(match kind {
        FileKind::Gift => problem!("{shown} exists already, and is left as it is")
            .help("move it, or choose another folder"),
        FileKind::Ticket => {
            problem!("{shown} was written or edited by someone else, and is left as it is")
                .help("move it, or choose another folder with --out")
        }
        FileKind::NamedPicture => {
            problem!("{shown} is not a PNG, and is left as it is").help("name another file")
        }
        FileKind::Junit => {
            problem!("{shown} is not a JUnit file of rendercheck's, and is left as it is")
                .help("--junit takes the file to write, as in `--junit junit.xml`")
        }
        FileKind::Summary => problem!("{shown} is not Markdown, and is left as it is")
            .help("--summary takes the file to add to, as in `--summary summary.md`"),
        _ => problem!("{shown} was not written by rendercheck, and is left as it is")
            .help("move it, or choose another folder: `folders` in rendercheck.toml, or --out"),
    })
}

/// Contents that are on the disk, and not yet at their path.
pub(crate) struct Staged {
    file: tempfile::NamedTempFile,
    path: PathBuf,
}

pub(crate) fn stage(path: &Path, bytes: &[u8], kind: FileKind) -> Result<Staged> {
    check(path, kind)?;
    let stage = || {
        let create = |path: &Path| File::create_new(path);
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(make_folder(path)?, create)?;
        file.as_file_mut().write_all(bytes)?;
        if kind == FileKind::Golden {
            file.as_file().sync_data()?;
        }
        Ok(Staged {
            file,
            path: path.to_owned(),
        })
    };
    stage().map_err(|error| Problem::io("write", path, &error))
}

impl Staged {
    /// Readers see the old contents or the new, whenever the process dies or the disk fills.
    pub(crate) fn commit(self) -> Result<()> {
        self.file
            .persist(&self.path)
            .map(drop)
            .map_err(|failure| Problem::io("write", &self.path, &failure.error))
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8], kind: FileKind) -> Result<()> {
    if kind.is_named_by_user() && is_stream(path) {
        return append(path, bytes, kind);
    }
    if kind.is_named_by_user() && path.is_symlink() {
        check(path, kind)?;
        return std::fs::write(path, bytes).map_err(|error| Problem::io("write", path, &error));
    }
    stage(path, bytes, kind)?.commit()
}

pub(crate) fn append(path: &Path, bytes: &[u8], kind: FileKind) -> Result<()> {
    check(path, kind)?;
    let appended = open_to_append(path).and_then(|mut file| file.write_all(bytes));
    appended.map_err(|error| Problem::io("write", path, &error))
}

/// Opens a lock or a list of ours for appending. A link in its place could lead anywhere, so it goes.
pub(crate) fn open_own(path: &Path) -> io::Result<File> {
    if path.is_symlink() {
        std::fs::remove_file(path)?;
    }
    open_to_append(path)
}

fn open_to_append(path: &Path) -> io::Result<File> {
    make_folder(path)?;
    File::options().create(true).append(true).open(path)
}

fn make_folder(file: &Path) -> io::Result<PathBuf> {
    let folder = paths::absolute(file)
        .parent()
        .map(Path::to_owned)
        .unwrap_or_default();
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Also removes the folders below `top` that this leaves empty. A file that is gone already is no error.
pub(crate) fn remove(path: &Path, kind: FileKind, top: &Path) -> Result<()> {
    check(path, kind)?;
    match std::fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            return Err(Problem::io("remove", path, &error));
        }
        _ => {}
    }
    for folder in path.ancestors().skip(1).take_while(|folder| *folder != top) {
        if std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}
