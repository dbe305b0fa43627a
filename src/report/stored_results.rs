//! `results.json` and its page, in the reports folder.

use super::folder::{INDEX, RESULTS, ReportFolder};
use super::html;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::disk::{self, FileKind};
use crate::results::{self, Results};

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
        disk::write(
            &self.path(INDEX),
            html::page(results, &json, false).as_bytes(),
            FileKind::Page,
        )
    }

    /// Puts `unfinished` in the place of an earlier run's results and page, or else removes them.
    pub(crate) fn withdraw(&self, unfinished: &Results) {
        if self.has_results() && self.write_results(unfinished).is_err() {
            drop(disk::remove(
                &self.path(RESULTS),
                FileKind::Results,
                &self.0,
            ));
            drop(disk::remove(&self.path(INDEX), FileKind::Page, &self.0));
        }
    }

    /// The results, if that run got as far as checking anything.
    pub(crate) fn read_checked(&self) -> Result<Results> {
        let results = self.read_results()?;
        match results.why_unchecked() {
            Some(why) => Err(problem!(
                "the run in {} checked nothing: {}",
                paths::shown(&self.0),
                why.message
            )
            .help("run it again")),
            None => Ok(results),
        }
    }

    pub(crate) fn read_results(&self) -> Result<Results> {
        let path = self.path(RESULTS);
        let bytes = paths::read(&path, crate::base::limits::FILE_BYTES).map_err(|problem| {
            problem.help("`rendercheck run` writes it; name the folder that holds it")
        })?;
        let invalid = |error| {
            problem!(
                "{} is not the results of a run: {error}",
                paths::shown(&path)
            )
        };
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u32,
        }
        if serde_json::from_slice::<Versioned>(&bytes)
            .map_err(invalid)?
            .version
            > results::VERSION
        {
            return Err(
                problem!("{} was written by a newer rendercheck", paths::shown(&path))
                    .help("upgrade rendercheck"),
            );
        }
        serde_json::from_slice(&bytes).map_err(invalid)
    }
}
