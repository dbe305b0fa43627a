//! Writes files whole or not at all, and removes them.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::kind::{FileKind, TEMPORARY_PREFIX};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};

/// These are told by name, since a redirected output looks like a plain file.
const OWN_OUTPUTS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// A pipe, a device, or one of the process's own outputs. Writing to it replaces nothing.
pub(crate) fn is_stream(path: &Path) -> bool {
    if OWN_OUTPUTS.iter().any(|output| path.starts_with(output)) {
        return true;
    }
    path.metadata()
        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn is_users_stream(path: &Path, kind: FileKind) -> bool {
    kind.is_named_by_user() && is_stream(path)
}

/// Refuses a path that holds something other than a file of this kind.
pub(crate) fn check(path: &Path, kind: FileKind) -> Result<()> {
    if !path.exists() || is_users_stream(path, kind) || kind.recognises(path) {
        return Ok(());
    }
    Err(refusal(path, kind))
}

/// Why what is at `path` stays, and what the user can do about it.
fn refusal(path: &Path, kind: FileKind) -> Problem {
    let shown = paths::shown(path);
    if path.is_dir() {
        return problem!("cannot write {shown}: it is a folder")
            .help("name a file, or move the folder");
    }

    match kind {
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
    }
}

/// Contents that are on the disk, and not yet at their path.
pub(crate) struct Staged {
    file: NamedTempFile,
    path: PathBuf,
}

impl Staged {
    /// Readers see the old contents or the new, whenever the process dies or the disk fills.
    pub(crate) fn commit(self) -> Result<()> {
        // Not `persist`, which on Windows cannot replace a file that someone is reading.
        let mut temporary = self.file.into_temp_path();
        std::fs::rename(&temporary, &self.path)
            .map_err(|error| Problem::io("write", &self.path, &error))?;
        temporary.disable_cleanup(true);
        Ok(())
    }
}

/// The first half of [`write`], for files that should change together.
pub(crate) fn stage(path: &Path, bytes: &[u8], kind: FileKind) -> Result<Staged> {
    check(path, kind)?;

    let file =
        write_temporary(path, bytes, kind).map_err(|error| Problem::io("write", path, &error))?;
    Ok(Staged {
        file,
        path: path.to_owned(),
    })
}

/// It lies beside `path`, since a file cannot be renamed onto another file system.
fn write_temporary(path: &Path, bytes: &[u8], kind: FileKind) -> io::Result<NamedTempFile> {
    let folder = make_folder(path)?;

    // Left to itself, `tempfile` makes a file that only its owner can read.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;

    // Waiting for the disk is slow, and a golden is what another run cannot make again.
    if kind == FileKind::Golden {
        file.as_file().sync_data()?;
    }
    Ok(file)
}

pub(crate) fn write(path: &Path, bytes: &[u8], kind: FileKind) -> Result<()> {
    if is_users_stream(path, kind) {
        return append(path, bytes, kind);
    }

    // Renaming a file onto the user's link would replace the link itself.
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

/// Opens a list of ours for appending.
pub(crate) fn open_list(path: &Path) -> io::Result<File> {
    remove_link(path)?;
    open_to_append(path)
}

/// Opens a file of ours that is only there to be locked. On Windows a lock keeps every reader out of its file.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    remove_link(path)?;
    make_folder(path)?;
    // Windows cannot lock a file that is open only for appending.
    let opened = File::options()
        .create(true)
        .read(true)
        .write(true)
        .truncate(false)
        .open(path);
    // It may be another user's, and reading is enough.
    opened.or_else(|error| File::open(path).or(Err(error)))
}

/// A link in the place of a file of ours could lead anywhere.
fn remove_link(path: &Path) -> io::Result<()> {
    if path.is_symlink() {
        std::fs::remove_file(path)?;
    }
    Ok(())
}

fn open_to_append(path: &Path) -> io::Result<File> {
    make_folder(path)?;
    File::options().create(true).append(true).open(path)
}

/// Makes the folder that is to hold `file`, and returns it.
fn make_folder(file: &Path) -> io::Result<PathBuf> {
    let file = paths::absolute(file);
    let folder = file.parent().map(Path::to_owned).unwrap_or_default();
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Also removes the folders below `top` that this leaves empty. A file that is gone already is no error.
pub(crate) fn remove(path: &Path, kind: FileKind, top: &Path) -> Result<()> {
    check(path, kind)?;

    if let Err(error) = std::fs::remove_file(path)
        && error.kind() != ErrorKind::NotFound
    {
        return Err(Problem::io("remove", path, &error));
    }

    remove_empty_folders(path, top);
    Ok(())
}

fn remove_empty_folders(file: &Path, top: &Path) {
    for folder in file.ancestors().skip(1) {
        // `remove_dir` refuses a folder that holds anything.
        if folder == top || std::fs::remove_dir(folder).is_err() {
            break;
        }
    }
}
