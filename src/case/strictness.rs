//! What the suite, its overrides, the command line and the case itself come to.

use serde::{Deserialize, Serialize};

use super::header::About;
use super::suite::Suite;
use super::suite::discover::CaseFile;
use super::{GoldenMode, Tolerance, ToleranceKeys};
use crate::base::problem::Location;

/// How one case's frames are held against their goldens.
pub(crate) struct Strictness {
    pub mode: GoldenMode,
    pub tolerance: Tolerance,
    /// The last place to say anything of the tolerance.
    pub origin: ToleranceOrigin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum ToleranceOrigin {
    Case,
    Override(Option<Location>),
    CommandLine,
}

impl Strictness {
    pub(super) fn of(suite: &Suite, file: &CaseFile, about: &About) -> Self {
        let mut strictness = Self {
            mode: suite.default_mode(),
            tolerance: Tolerance::default(),
            origin: ToleranceOrigin::Case,
        };
        for entry in suite.overrides_of(file) {
            let origin = ToleranceOrigin::Override(entry.location.clone());
            strictness.apply(entry.golden, &entry.tolerance, origin);
        }
        let flags = &suite.flags;
        strictness.apply(flags.mode, &flags.tolerance, ToleranceOrigin::CommandLine);
        strictness.apply(about.golden, &about.tolerance, ToleranceOrigin::Case);
        strictness
    }

    fn apply(&mut self, mode: Option<GoldenMode>, keys: &ToleranceKeys, origin: ToleranceOrigin) {
        self.mode = mode.unwrap_or(self.mode);
        if !keys.is_empty() {
            self.tolerance.apply(keys);
            self.origin = origin;
        }
    }
}

/// Gives a case the `skip` and `xfail` of the last overrides that have them, unless it has its own.
pub(super) fn adopt_reasons(suite: &Suite, file: &CaseFile, about: &mut About) {
    for entry in suite.overrides_of(file).rev() {
        if about.skip.is_none() {
            about.skip.clone_from(&entry.skip);
        }
        if about.xfail.is_none() {
            about.xfail.clone_from(&entry.xfail);
        }
    }
}
