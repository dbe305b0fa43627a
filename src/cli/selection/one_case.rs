//! Finds the case of a command that takes just one.

use std::path::Path;

use super::verify::{CaseOutline, unknown_parameters};
use crate::base::problem::Result;
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, CaseFile};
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
