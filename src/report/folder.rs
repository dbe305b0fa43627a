//! The reports folder. It lists every file it writes, so that cleaning removes nothing else.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::html;
use crate::outcome::{self, Results};
use crate::paths::{self, Durability};
use crate::problem::{Problem, Result, problem};

const LIST: &str = ".written";
const LOCK: &str = ".lock";
const RESULTS: &str = "results.json";
pub(crate) const INDEX: &str = "index.html";

pub(crate) struct ReportFolder(PathBuf);

impl ReportFolder {
    pub(crate) fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn own_file(&self, name: &str) -> std::io::Result<File> {
        std::fs::create_dir_all(&self.0)?;
        if self.path(name).is_symlink() {
            std::fs::remove_file(self.path(name))?;
        }
        File::options().create(true).append(true).open(self.path(name))
    }

    /// Waits for any other run or bless of this suite. `None` where no lock can be had.
    pub(crate) fn lock(&self, on_wait: impl FnOnce()) -> Option<File> {
        let file = self.own_file(LOCK).ok()?;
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
        // Listed first, so that a run that is killed leaves nothing unlisted.
        let listed = self.own_file(LIST).and_then(|mut list| list.write_all(format!("{name}\0").as_bytes()));
        listed.map_err(|error| Problem::io("write to", &self.0, &error))?;
        paths::write_atomically(&path, bytes, Durability::Cached)
    }

    /// Removes the listed files whose case `is_stale`, and the folders that this leaves empty.
    pub(crate) fn clean(&self, is_stale: impl Fn(&str) -> bool) {
        let Ok(list) = std::fs::read_to_string(self.path(LIST)) else { return };
        let (stale, kept): (Vec<&str>, Vec<&str>) =
            list.split_terminator('\0').partition(|name| is_stale(name.rsplit_once('/').unwrap_or_default().0));
        for path in stale
            .iter()
            .filter_map(|name| paths::below(&self.0, name))
            .filter(|path| paths::confine(path, &self.0).is_ok())
        {
            drop(std::fs::remove_file(&path));
            drop(path.ancestors().skip(1).take_while(|folder| *folder != self.0).try_for_each(std::fs::remove_dir));
        }
        let kept: String = kept.iter().flat_map(|name| [name, "\0"]).collect();
        drop(paths::write_atomically(&self.path(LIST), kept.as_bytes(), Durability::Cached));
    }

    pub(crate) fn write_results(&self, results: &Results) -> Result<()> {
        let json = serde_json::to_string(results).map_err(|error| problem!("cannot write the results: {error}"))?;
        paths::write_atomically(&self.path(RESULTS), json.as_bytes(), Durability::Cached)?;
        paths::write_atomically(&self.path(INDEX), html::page(results, &json, false).as_bytes(), Durability::Cached)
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
