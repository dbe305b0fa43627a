//! Where a sweep fails.

use serde::{Deserialize, Serialize};

use super::Setting;
use crate::base::words::shell_word;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SweepResult {
    pub points: u64,
    pub failed: u64,
    /// For each parameter, the stretches of its values at which some point fails.
    pub ranges: Vec<Ranges>,
    pub simplest: Vec<Setting>,
    /// The flags that draw the simplest failing point.
    pub reproduce: String,
    pub plot: Plot,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ranges {
    pub name: String,
    /// The first and last value of each.
    pub failing: Vec<[String; 2]>,
    /// Stretches beyond those listed.
    pub more: usize,
}

/// Over the first one or two parameters.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Plot {
    /// Each axis's name, first value and last value.
    pub axes: Vec<[String; 3]>,
    /// `#` where some point fails, `.` where all pass.
    pub rows: Vec<String>,
}

impl SweepResult {
    /// `given` and `bug` are what the command line added to the case.
    pub(crate) fn set_simplest(&mut self, point: Vec<Setting>, given: &[Setting], bug: bool) {
        let settings = given.iter().chain(&point);
        let mut flags: Vec<String> = settings
            .map(|setting| format!("--set {}", shell_word(&setting.to_string())))
            .collect();
        if bug {
            flags.push("--bug".to_owned());
        }
        self.reproduce = flags.join(" ");
        self.simplest = point;
    }
}
