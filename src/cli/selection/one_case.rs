//! Finds the case of a command that takes just one.

use std::path::Path;

use super::verify::{CaseOutline, unknown_parameters};
use crate::base::paths;
use crate::base::problem::{Problem, Result};
use crate::case::suite::discover::{self, CaseFile, CaseForm};
use crate::case::suite::{Suite, listing};
use crate::cli::options::{Global, Overrides};
use crate::task::Setup;

pub(crate) struct OneCase {
    pub suite: Suite,
    pub file: CaseFile,
    pub setup: Setup,
}

impl OneCase {
    pub(crate) fn find(path: &Path, overrides: &Overrides, global: &Global) -> Result<Self> {
        let (suite, file) = discover::one_case(path)?;
        Self::new(
            suite.with_flags(global.suite_flags()?)?,
            file,
            overrides,
            global,
        )
    }

    /// A picture is a case of its own, whose frame it is.
    pub(crate) fn find_or_picture(
        path: &Path,
        overrides: &Overrides,
        global: &Global,
    ) -> Result<Self> {
        let is_case =
            paths::has_extension(path, "toml") || !path.is_file() || !listing::may_be_picture(path);
        if is_case && !listing::is_surely_picture(path) {
            return Self::find(path, overrides, global);
        }
        path.metadata()
            .map_err(|error| Problem::io("read", path, &error))?;

        let path = paths::real(path);
        let suite = Suite::open(path.parent().unwrap_or(&path))?;
        let file = CaseFile {
            name: paths::shown(&path),
            path,
            form: CaseForm::Frame,
        };
        Self::new(suite, file, overrides, global)
    }

    fn new(suite: Suite, file: CaseFile, overrides: &Overrides, global: &Global) -> Result<Self> {
        // A misspelt parameter is refused before anything is written.
        if !overrides.set.is_empty() {
            let outline = CaseOutline::read(&suite.root, &file)?;
            let problems = unknown_parameters(&[outline], &overrides.set);
            if let Some(first) = problems.into_iter().next() {
                return Err(first);
            }
        }

        Ok(Self {
            suite,
            file,
            setup: global.setup_with(overrides),
        })
    }
}
