//! What became of a run.

use serde::{Deserialize, Serialize};

use super::groups::{Group, groups};
use super::{AdapterInfo, CaseResult, Provenance, Shard, Status};
use crate::base::problem::Problem;
use crate::base::timing::Timings;
use crate::base::words::plural;

/// The format version of `results.json` and of every command's JSON.
pub(crate) const VERSION: u32 = 1;

const ALL_SKIPPED: &str = "nothing was checked: every case is skipped";

/// `results.json`, and the output of `--format json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    pub version: u32,
    pub adapter: AdapterInfo,
    pub cases: Vec<CaseResult>,
    /// Problems that belong to no one case.
    #[serde(default)]
    pub errors: Vec<Problem>,
    /// What was passed over, and belongs to no one case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default)]
    pub orphans: Vec<String>,
    #[serde(default)]
    pub filtered_out: usize,
    #[serde(default)]
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Identifies the cases that all the shards had between them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selection: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
    /// What `--variant` named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// The suite's root, from the top of its repository if it is in one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    #[serde(default, skip_serializing_if = "Timings::is_empty")]
    pub timings: Timings,
}

impl Default for Results {
    fn default() -> Self {
        Self {
            version: VERSION,
            adapter: AdapterInfo::none(),
            cases: Vec::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
            orphans: Vec::new(),
            filtered_out: 0,
            seconds: 0.0,
            shard: None,
            selection: None,
            provenance: None,
            variant: None,
            suite: None,
            timings: Timings::default(),
        }
    }
}

impl Results {
    /// What stands in the place of the last results while a run is under way, and stays if it never ends.
    pub(crate) fn unfinished(shard: Option<Shard>) -> Self {
        let why = Problem::new(
            "the run has not finished: it is under way, was stopped, or could not start",
        );
        Self {
            errors: vec![why],
            shard,
            ..Self::default()
        }
    }

    /// All that concerns the run as a whole.
    pub(crate) fn without_cases(&self) -> Self {
        Self {
            version: self.version,
            adapter: self.adapter.clone(),
            cases: Vec::new(),
            errors: self.errors.clone(),
            warnings: self.warnings.clone(),
            orphans: Vec::new(),
            filtered_out: self.filtered_out,
            seconds: self.seconds,
            shard: self.shard,
            selection: self.selection.clone(),
            provenance: self.provenance.clone(),
            variant: self.variant.clone(),
            suite: None,
            timings: self.timings.clone(),
        }
    }

    /// The error that kept the run from checking any case.
    pub(crate) fn why_unchecked(&self) -> Option<&Problem> {
        if self.cases.is_empty() {
            self.errors.first()
        } else {
            None
        }
    }

    /// Says so if every case is skipped, which exits 0 all the same.
    pub(crate) fn warn_if_all_skipped(&mut self) {
        self.warnings.retain(|warning| warning != ALL_SKIPPED);
        if self.is_all_skipped() {
            self.warnings.push(ALL_SKIPPED.to_owned());
        }
    }

    pub(crate) fn is_all_skipped(&self) -> bool {
        !self.cases.is_empty() && self.count(Status::Skip) == self.cases.len()
    }

    pub(crate) fn count(&self, status: Status) -> usize {
        self.cases
            .iter()
            .filter(|case| case.status == status)
            .count()
    }

    pub(crate) fn red(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.status.is_red())
    }

    pub(crate) fn exit_code(&self) -> u8 {
        if !self.errors.is_empty() {
            return Status::Error.exit_code();
        }
        let worst = self.cases.iter().map(|case| case.status).max();
        worst.map_or(0, Status::exit_code)
    }

    /// The red cases by the kinds of their causes, the largest group first.
    pub(crate) fn groups(&self) -> Vec<Group<'_>> {
        groups(self.red())
    }

    pub(crate) fn tally(&self) -> String {
        let passed = self.count(Status::Pass);
        let failed = self.count(Status::Fail);
        let errors = plural(self.count(Status::Error) + self.errors.len(), "error");
        let mut text = format!("{passed} passed; {failed} failed; {errors}");
        let optional = [
            (self.count(Status::Xfail), "xfailed"),
            (self.count(Status::Skip), "skipped"),
            (self.filtered_out, "filtered out"),
        ];
        for (count, what) in optional {
            if count > 0 {
                text += &format!("; {count} {what}");
            }
        }
        text
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        if self.adapter.is_none() {
            self.adapter = other.adapter;
        }
        if self.variant.is_none() {
            self.variant = other.variant;
        }
        self.cases.extend(other.cases);
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
        self.orphans.extend(other.orphans);
        self.filtered_out += other.filtered_out;
        self.seconds += other.seconds;
        self.timings.absorb(other.timings);
    }
}
