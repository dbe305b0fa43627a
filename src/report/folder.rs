//! The reports folder. It lists every file it writes, so that cleaning removes nothing else.

use std::fs::File;
use std::io::Write;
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
pub(crate) const TRIPTYCH: &str = "triptych.png";
pub(crate) const SWEEP_PLOT: &str = "sweep.png";
pub(crate) const HEAT_MAP: &str = "flip.png";
pub(crate) const CASE_DATA: &str = "data.js";
pub(crate) const BUNDLE: &str = "replay.rcbundle";

pub(crate) struct ReportFolder(pub(super) PathBuf);

fn kind_of(path: &Path) -> FileKind {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("js") => FileKind::PageData,
        Some("json") => FileKind::Trace,
        Some("rcbundle") => FileKind::Bundle,
        _ => FileKind::Picture,
    }
}

impl ReportFolder {
    pub(crate) fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Waits for any other run or bless of this suite. `None` where no lock can be had.
    pub(crate) fn lock(&self, on_wait: impl FnOnce()) -> Option<File> {
        let file = disk::open_own(&self.path(LOCK)).ok()?;
        if matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            on_wait();
            file.lock().ok()?;
        }
        Some(file)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let reserved = name
            .split_once('/')
            .is_some_and(|(first, _)| [INDEX, RESULTS, LIST, LOCK].contains(&first));
        let path = paths::below(&self.0, name)
            .filter(|_| !reserved)
            .ok_or_else(|| {
                problem!("{name} cannot be a file in the reports").help("rename the case")
            })?;
        paths::confine(&path, &self.0)?;
        disk::check(&path, kind_of(&path))?;
        // Listed first, so that a run that is killed leaves nothing unlisted.
        let listed = disk::open_own(&self.path(LIST))
            .and_then(|mut list| list.write_all(format!("{name}\0").as_bytes()));
        listed.map_err(|error| Problem::io("write to", &self.0, &error))?;
        disk::write(&path, bytes, kind_of(&path))
    }

    /// Removes the listed files whose case `is_stale`, and the folders that this leaves empty.
    pub(crate) fn clean(&self, is_stale: impl Fn(&str) -> bool) {
        let Ok(list) = std::fs::read_to_string(self.path(LIST)) else {
            return;
        };
        let (stale, kept): (Vec<&str>, Vec<&str>) = list
            .split_terminator('\0')
            .partition(|name| is_stale(name.rsplit_once('/').unwrap_or_default().0));
        for path in stale.iter().filter_map(|name| paths::below(&self.0, name)) {
            if paths::confine(&path, &self.0).is_ok() {
                // One that the user has replaced since is theirs, and stays.
                drop(disk::remove(&path, kind_of(&path), &self.0));
            }
        }
        let kept: String = kept.iter().flat_map(|name| [name, "\0"]).collect();
        drop(disk::write(
            &self.path(LIST),
            kept.as_bytes(),
            FileKind::List,
        ));
    }
}
