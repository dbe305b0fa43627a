//! The reports folder. It lists every file it writes, so that cleaning removes nothing else.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::html;
use crate::disk::{self, FileKind};
use crate::outcome::{self, Results};
use crate::paths;
use crate::problem::{Problem, Result, problem};

const LIST: &str = ".written";
const LOCK: &str = ".lock";
const RESULTS: &str = "results.json";
pub(crate) const INDEX: &str = "index.html";

pub(crate) struct ReportFolder(PathBuf);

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
        let reserved = name.split_once('/').is_some_and(|(first, _)| [INDEX, RESULTS, LIST, LOCK].contains(&first));
        let path = paths::below(&self.0, name)
            .filter(|_| !reserved)
            .ok_or_else(|| problem!("{name} cannot be a file in the reports").help("rename the case"))?;
        paths::confine(&path, &self.0)?;
        disk::check(&path, kind_of(&path))?;
        // Listed first, so that a run that is killed leaves nothing unlisted.
        let listed =
            disk::open_own(&self.path(LIST)).and_then(|mut list| list.write_all(format!("{name}\0").as_bytes()));
        listed.map_err(|error| Problem::io("write to", &self.0, &error))?;
        disk::write(&path, bytes, kind_of(&path))
    }

    /// Removes the listed files whose case `is_stale`, and the folders that this leaves empty.
    pub(crate) fn clean(&self, is_stale: impl Fn(&str) -> bool) {
        let Ok(list) = std::fs::read_to_string(self.path(LIST)) else { return };
        let (stale, kept): (Vec<&str>, Vec<&str>) =
            list.split_terminator('\0').partition(|name| is_stale(name.rsplit_once('/').unwrap_or_default().0));
        for path in stale.iter().filter_map(|name| paths::below(&self.0, name)) {
            if paths::confine(&path, &self.0).is_ok() {
                // One that the user has replaced since is theirs, and stays.
                drop(disk::remove(&path, kind_of(&path), &self.0));
            }
        }
        let kept: String = kept.iter().flat_map(|name| [name, "\0"]).collect();
        drop(disk::write(&self.path(LIST), kept.as_bytes(), FileKind::List));
    }

    /// Whether an earlier run left results or a page here.
    pub(crate) fn has_results(&self) -> bool {
        FileKind::Results.recognises(&self.path(RESULTS)) || FileKind::Page.recognises(&self.path(INDEX))
    }

    /// Refuses a folder in which the results or the page would replace a file of the user's.
    pub(crate) fn check(&self) -> Result<()> {
        disk::check(&self.path(RESULTS), FileKind::Results)?;
        disk::check(&self.path(INDEX), FileKind::Page)
    }

    pub(crate) fn write_results(&self, results: &Results) -> Result<()> {
        let json = serde_json::to_string(results).map_err(|error| problem!("cannot write the results: {error}"))?;
        disk::write(&self.path(RESULTS), json.as_bytes(), FileKind::Results)?;
        disk::write(&self.path(INDEX), html::page(results, &json, false).as_bytes(), FileKind::Page)
    }

    /// Puts `unfinished` in the place of an earlier run's results and page, or else removes them.
    pub(crate) fn withdraw(&self, unfinished: &Results) {
        if self.has_results() && self.write_results(unfinished).is_err() {
            drop(disk::remove(&self.path(RESULTS), FileKind::Results, &self.0));
            drop(disk::remove(&self.path(INDEX), FileKind::Page, &self.0));
        }
    }

    /// The results, if that run got as far as checking anything.
    pub(crate) fn read_checked(&self) -> Result<Results> {
        let results = self.read_results()?;
        match results.why_unchecked() {
            Some(why) => {
                Err(problem!("the run in {} checked nothing: {}", paths::shown(&self.0), why.message)
                    .help("run it again"))
            }
            None => Ok(results),
        }
    }

    pub(crate) fn read_results(&self) -> Result<Results> {
        let path = self.path(RESULTS);
        let bytes = paths::read(&path, crate::limits::FILE_BYTES)
            .map_err(|problem| problem.help("`rendercheck run` writes it; name the folder that holds it"))?;
        let invalid = |error| problem!("{} is not the results of a run: {error}", paths::shown(&path));
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u32,
        }
        if serde_json::from_slice::<Versioned>(&bytes).map_err(invalid)?.version > outcome::VERSION {
            return Err(
                problem!("{} was written by a newer rendercheck", paths::shown(&path)).help("upgrade rendercheck")
            );
        }
        serde_json::from_slice(&bytes).map_err(invalid)
    }
}
