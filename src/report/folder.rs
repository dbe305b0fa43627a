//! The reports folder. It lists every file it writes, so that cleaning removes nothing else.

use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::disk::{self, FileKind};

const LIST: &str = ".written";
const LOCK: &str = ".lock";
pub(super) const RESULTS: &str = "results.json";
pub(crate) const INDEX: &str = "index.html";

// The files in a failed case's folder.
pub(crate) const AFTER: &str = "after.png";
pub(crate) const DIFFERENCE: &str = "diff.png";
pub(crate) const THUMBNAIL: &str = "thumb.png";
pub(crate) const TRIPTYCH: &str = "triptych.png";
pub(crate) const SWEEP_PLOT: &str = "sweep.png";
pub(crate) const HEAT_MAP: &str = "flip.png";
pub(crate) const BRANCHES: &str = "branches.png";
pub(crate) const CASE_DATA: &str = "data.js";
pub(crate) const BUNDLE: &str = "replay.rcbundle";

/// Ends each name in the list. It is the one character that no path can hold.
const TERMINATOR: char = '\0';

pub(crate) struct ReportFolder(pub(super) PathBuf);

impl ReportFolder {
    pub(crate) fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Waits for any other run or bless of this suite. `None` where no lock can be had.
    pub(crate) fn lock(&self, on_wait: impl FnOnce()) -> Option<File> {
        let file = disk::open_lock(&self.path(LOCK)).ok()?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock().ok()?;
            }
            Err(TryLockError::Error(_)) => return None,
        }
        Some(file)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path_to_write(name)?;
        let kind = kind_of(&path);
        disk::check(&path, kind)?;

        // Listed first, so that a run that is killed leaves nothing unlisted.
        self.add_to_list(name)
            .map_err(|error| Problem::io("write to", &self.0, &error))?;
        disk::write(&path, bytes, kind)
    }

    fn path_to_write(&self, name: &str) -> Result<PathBuf> {
        if let Some(path) = paths::below(&self.0, name)
            && !starts_with_reserved_name(name)
        {
            paths::confine(&path, &self.0)?;
            return Ok(path);
        }
        Err(problem!("{name} cannot be a file in the reports").help("rename the case"))
    }

    fn add_to_list(&self, name: &str) -> io::Result<()> {
        let mut list = disk::open_list(&self.path(LIST))?;
        // In one write, since other workers add to the list at the same time.
        list.write_all(format!("{name}{TERMINATOR}").as_bytes())
    }

    /// Removes the listed files whose case `is_stale`, and the folders that this leaves empty.
    pub(crate) fn clean(&self, is_stale: impl Fn(&str) -> bool) {
        let list_path = self.path(LIST);
        let Ok(list) = fs::read_to_string(&list_path) else {
            return;
        };

        let mut kept = String::new();
        for name in list.split_terminator(TERMINATOR) {
            if is_stale(case_of(name)) {
                self.remove_listed(name);
            } else {
                kept.push_str(name);
                kept.push(TERMINATOR);
            }
        }
        drop(disk::write(&list_path, kept.as_bytes(), FileKind::List));
    }

    fn remove_listed(&self, name: &str) {
        let Some(path) = paths::below(&self.0, name) else {
            return;
        };
        if paths::confine(&path, &self.0).is_ok() {
            // One that the user has replaced since is theirs, and stays.
            drop(disk::remove(&path, kind_of(&path), &self.0));
        }
    }
}

/// The name of the case that a listed file belongs to; empty for a file of the whole run.
fn case_of(name: &str) -> &str {
    match name.rsplit_once('/') {
        Some((case, _file)) => case,
        None => "",
    }
}

/// Whether the file would need a folder in the place of one of the report's own files.
fn starts_with_reserved_name(name: &str) -> bool {
    match name.split_once('/') {
        Some((first, _rest)) => [INDEX, RESULTS, LIST, LOCK].contains(&first),
        None => false,
    }
}

/// The list holds names alone, so only the extension can say what a listed file should be.
fn kind_of(path: &Path) -> FileKind {
    match path.extension().and_then(OsStr::to_str) {
        Some("js") => FileKind::PageData,
        Some("json") => FileKind::Trace,
        Some("rcbundle") => FileKind::Bundle,
        _ => FileKind::Picture,
    }
}
