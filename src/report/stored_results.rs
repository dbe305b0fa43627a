//! `results.json` and its page, in the reports folder.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::folder::{INDEX, RESULTS, ReportFolder};
use super::html;
use crate::base::problem::{Result, problem};
use crate::base::stamp::FileStamp;
use crate::base::{limits, paths};
use crate::disk::{self, FileKind};
use crate::results::{self, Results};

/// All that the results of every version are sure to have.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl ReportFolder {
    /// Whether an earlier run left results or a page here.
    pub(crate) fn has_results(&self) -> bool {
        FileKind::Results.recognises(&self.path(RESULTS))
            || FileKind::Page.recognises(&self.path(INDEX))
    }

    /// Refuses a folder in which the results or the page would replace a file of the user's.
    pub(crate) fn check(&self) -> Result<()> {
        disk::check(&self.path(RESULTS), FileKind::Results)?;
        disk::check(&self.path(INDEX), FileKind::Page)
    }

    pub(crate) fn write_results(&self, results: &Results) -> Result<()> {
        let json = serde_json::to_string(results)
            .map_err(|error| problem!("cannot write the results: {error}"))?;
        disk::write(&self.path(RESULTS), json.as_bytes(), FileKind::Results)?;

        let page = html::page(results, &json, None);
        disk::write(&self.path(INDEX), page.as_bytes(), FileKind::Page)
    }

    /// Puts `unfinished` in the place of an earlier run's results and page, or else removes them.
    pub(crate) fn withdraw(&self, unfinished: &Results) {
        if !self.has_results() {
            return;
        }
        if self.write_results(unfinished).is_err() {
            let results = self.path(RESULTS);
            let page = self.path(INDEX);
            drop(disk::remove(&results, FileKind::Results, &self.0));
            drop(disk::remove(&page, FileKind::Page, &self.0));
        }
    }

    /// It changes with each run, as that starts and as it ends.
    pub(crate) fn stamp(&self) -> Option<FileStamp> {
        FileStamp::of(&self.path(RESULTS))
    }

    /// The results, if that run got as far as checking anything.
    pub(crate) fn read_checked(&self) -> Result<Results> {
        let results = self.read_results()?;
        if let Some(why) = results.why_unchecked() {
            let folder = paths::shown(&self.0);
            let problem = problem!("the run in {folder} checked nothing: {}", why.message);
            return Err(problem.help("run it again"));
        }
        Ok(results)
    }

    pub(crate) fn read_results(&self) -> Result<Results> {
        let path = self.path(RESULTS);
        let bytes = paths::read(&path, limits::FILE_BYTES).map_err(|problem| {
            problem.help("`rendercheck run` writes it; name the folder that holds it")
        })?;

        // The version comes first, since newer results may not parse at all.
        let Versioned { version } = parse(&bytes, &path)?;
        if version > results::VERSION {
            let problem = problem!("{} was written by a newer rendercheck", paths::shown(&path));
            return Err(problem.help("upgrade rendercheck"));
        }
        parse(&bytes, &path)
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T> {
    serde_json::from_slice(bytes).map_err(|error| {
        let file = paths::shown(path);
        problem!("{file} is not the results of a run: {error}")
    })
}
