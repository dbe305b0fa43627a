//! What a search for cases gives.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::problem::Problem;
use crate::case::suite::Suite;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseFile {
    pub name: String,
    pub path: PathBuf,
}

/// A suite, and those of its cases that were asked for.
pub(super) type SuiteCases = (Suite, Vec<CaseFile>);

#[derive(Default)]
pub(crate) struct Discovered {
    /// Cases are in the order of their names.
    pub suites: Vec<(Suite, Vec<CaseFile>)>,
    /// What stood in the way of finding more.
    pub problems: Vec<Problem>,
    /// What was passed over, though it looks meant for a run.
    pub warnings: Vec<String>,
    /// The roots of suites that were asked for and could not be searched, or gave no case.
    pub idle_roots: Vec<PathBuf>,
}
