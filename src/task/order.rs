//! What every task is told: which cases, and how to load and draw them.

use serde::{Deserialize, Serialize};

use crate::case::adapter::AdapterChoice;
use crate::case::suite::discover::CaseFile;
use crate::case::suite::{Suite, SuiteLocator};
use crate::results::Setting;

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub suite: SuiteLocator,
    pub setup: Setup,
    pub cases: Vec<CaseFile>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Setup {
    /// It overrides the suite's.
    pub adapter: Option<AdapterChoice>,
    /// Seconds. It overrides the suite's.
    pub timeout: Option<f64>,
    pub settings: Vec<Setting>,
    /// Draw with `[bug]` put back.
    pub bug: bool,
    /// Report where time and memory went.
    pub timings: bool,
    pub verbosity: u8,
}

impl Setup {
    pub(super) fn adapter_for(&self, suite: &Suite) -> AdapterChoice {
        self.adapter.or(suite.config.adapter).unwrap_or_default()
    }
}

/// The tags that `--tag` asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tags(pub Vec<String>);

impl Tags {
    /// Whether a case with these tags is let through.
    pub(crate) fn select(&self, tags: &[String]) -> bool {
        self.0.is_empty() || tags.iter().any(|tag| self.0.contains(tag))
    }
}
