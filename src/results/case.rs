//! What became of one case.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{
    AdapterInfo, Blessed, Check, CheckKind, Evidence, FolderRecord, Memory, PendingFrame,
    SweepResult, Weakness,
};
use crate::base::paths;
use crate::base::problem::Problem;
use crate::base::timing::Timings;
use crate::diagnose::{self, Finding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Pass,
    Skip,
    Xfail,
    Fail,
    Error,
}

impl Status {
    pub(crate) fn exit_code(self) -> u8 {
        match self {
            Self::Pass | Self::Skip | Self::Xfail => 0,
            Self::Fail => 1,
            Self::Error => 2,
        }
    }

    pub(crate) fn is_red(self) -> bool {
        self.exit_code() != 0
    }
}

/// A verdict has no default: results in which a case lacks its status are refused.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseResult {
    pub name: String,
    #[serde(default)]
    pub file: String,
    /// The label of its combination, if its file has `[permutations]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub permutation: Option<String>,
    /// Where it is, if it is a picture in a folder of frames.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<Box<FolderRecord>>,
    /// It is a golden whose frame that folder no longer has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub vanished: bool,
    pub status: Status,
    /// `none` for a frame drawn elsewhere.
    #[serde(default)]
    pub adapter: String,
    #[serde(default)]
    pub seconds: f64,
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(default)]
    pub findings: Vec<Finding>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Why it was skipped, or expected to fail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    /// What was not checked, or checked otherwise than the case asks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Box<SweepResult>>,
    /// It was run with values that the case does not have, so none of its frames can be a golden.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
    /// It belongs to another suite of the same run, and is listed only for its failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guest: bool,
    /// Frames that `bless --from` and `review` may accept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pending: Vec<PendingFrame>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blessed: Vec<Blessed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weaknesses: Vec<Weakness>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<Box<Memory>>,
    #[serde(default, skip_serializing_if = "Timings::is_empty")]
    pub timings: Timings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
    /// Every file it looked for. Only gathered for `--watch` and `--shard`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<PathBuf>,
    /// Its parameters' names. Only gathered when the command line sets or sweeps one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
}

impl CaseResult {
    /// It counts as an error until something gives it a verdict.
    pub(crate) fn unjudged(name: &str, file: &Path) -> Self {
        Self {
            name: name.to_owned(),
            file: paths::shown(file),
            permutation: None,
            folder: None,
            vanished: false,
            status: Status::Error,
            adapter: AdapterInfo::NONE.to_owned(),
            seconds: 0.0,
            checks: Vec::new(),
            findings: Vec::new(),
            description: String::new(),
            tags: Vec::new(),
            reason: None,
            error: None,
            warnings: Vec::new(),
            evidence: None,
            sweep: None,
            overridden: false,
            guest: false,
            pending: Vec::new(),
            blessed: Vec::new(),
            weaknesses: Vec::new(),
            memory: None,
            timings: Timings::default(),
            log: Vec::new(),
            inputs: Vec::new(),
            parameters: Vec::new(),
        }
    }

    pub(crate) fn errored(name: &str, file: &Path, problem: Problem) -> Self {
        Self {
            error: Some(problem),
            ..Self::unjudged(name, file)
        }
    }

    pub(crate) fn set_error(&mut self, problem: Problem) {
        self.status = Status::Error;
        self.error = Some(problem);
    }

    /// The path by which a command line names this case and no other.
    pub(crate) fn argument(&self) -> String {
        match &self.permutation {
            Some(label) => Path::new(&self.file)
                .with_extension("")
                .join(label)
                .display()
                .to_string(),
            None => self.file.clone(),
        }
    }

    pub(crate) fn used_an_adapter(&self) -> bool {
        self.adapter != AdapterInfo::NONE
    }

    pub(crate) fn failed_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.failed())
    }

    /// What the others found is in a target's coordinates.
    pub(crate) fn failed_on_frame(&self) -> impl Iterator<Item = &Check> {
        self.failed_checks().filter(|check| check.target.is_none())
    }

    /// Whether anything but a golden failed, which a bless would then enshrine.
    pub(crate) fn fails_assertions(&self) -> bool {
        self.failed_checks().any(|check| !check.is_golden())
    }

    pub(crate) fn fails_golden(&self) -> bool {
        self.failed_checks().any(Check::is_golden)
    }

    /// Whether it fails only for want of a golden or of a frame.
    pub(crate) fn had_nothing_to_compare(&self) -> bool {
        self.failed_checks().all(Check::had_nothing_to_compare)
    }

    /// Whether accepting its frames is all that it takes to make it green.
    pub(crate) fn is_blessable(&self) -> bool {
        !self.pending.is_empty() && !self.fails_assertions()
    }

    pub(crate) fn drop_golden_checks(&mut self) {
        self.checks.retain(|check| check.kind != CheckKind::Golden);
    }

    /// What a bless makes of a frame that has vanished.
    pub(crate) fn leave_vanished(&mut self) {
        self.reason = Some(self.headline());
        self.status = Status::Skip;
        self.evidence = None;
        self.pending.clear();
        self.drop_golden_checks();
    }

    /// One line on why it is red. Cases with the same fault get the same line.
    pub(crate) fn headline(&self) -> String {
        if let Some(error) = &self.error {
            return error.message.lines().next().unwrap_or_default().to_owned();
        }
        if self.vanished {
            return "its frame has vanished".to_owned();
        }
        let first_failure = self.failed_checks().next();
        let has_cause = self.findings.iter().any(Finding::is_specific);
        match first_failure {
            // An assertion that failed says more than a difference that nothing explains.
            Some(check) if self.findings.is_empty() || !(has_cause || check.is_golden()) => {
                check.headline()
            }
            _ => diagnose::headline(&self.findings),
        }
    }
}
