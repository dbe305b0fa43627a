//! What became of a case and of a run. Plain data: every report is a view of it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::audit::Weakness;
use crate::diagnose::Finding;
use crate::expect::Check;
use crate::golden::sidecar::Sidecar;
use crate::inspect::Inspection;
use crate::problem::Problem;
use crate::render::adapter::AdapterInfo;
use crate::render::gpu::Memory;
use crate::suite::discover::CaseFile;
use crate::sweep::SweepResult;
use crate::timing::Timings;

pub(crate) const VERSION: u32 = 1;

const ALL_SKIPPED: &str = "nothing was checked: every case is skipped";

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
pub(crate) struct Outcome {
    pub name: String,
    #[serde(default)]
    pub file: String,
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
    pub pending: Vec<Pending>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blessed: Vec<Blessed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub weaknesses: Vec<Weakness>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inspection: Option<Box<Inspection>>,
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

/// What a failure left in the reports folder, and what is known about it besides the findings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The frame and sweep point shown, if the case has several.
    pub moment: String,
    /// What the findings hold the frame against.
    pub against: String,
    /// Where Before, After and Reference came from.
    pub panels: [String; 3],
    pub verdict: String,
    pub notes: Vec<String>,
    pub changed_since_bless: Vec<String>,
    /// Paths from the reports folder.
    pub files: Vec<String>,
    /// The triptych, as a path to show the user.
    pub triptych: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub golden: String,
    /// The frame, from the reports folder. Its digest is in the sidecar.
    pub file: String,
    /// The digest of the golden that it was held against.
    pub replaces: Option<String>,
    pub sidecar: Sidecar,
    /// Its own triptych, if it is not the frame that the case's triptych shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triptych: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blessed {
    pub file: String,
    pub change: String,
    /// Where a new golden's picture is, until it has been held against the orphans.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_picture: Option<PathBuf>,
}

impl Outcome {
    pub(crate) fn new(case: &CaseFile) -> Self {
        Self {
            name: case.name.clone(),
            file: crate::paths::shown(&case.path),
            status: Status::Pass,
            adapter: "none".to_owned(),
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
            inspection: None,
            memory: None,
            timings: Timings::default(),
            log: Vec::new(),
            inputs: Vec::new(),
            parameters: Vec::new(),
        }
    }

    pub(crate) fn set_error(&mut self, problem: Problem) {
        self.status = Status::Error;
        self.error = Some(problem);
    }

    pub(crate) fn failed_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| !check.verdict.pass)
    }

    /// Whether anything but a golden failed, which a bless would then enshrine.
    pub(crate) fn fails_assertions(&self) -> bool {
        self.failed_checks().any(|check| check.kind != "golden")
    }

    /// One line on why it is red. Cases with the same fault get the same line.
    pub(crate) fn cause(&self) -> String {
        let named: Vec<&str> = self
            .findings
            .iter()
            .filter(|finding| finding.is_specific())
            .map(|finding| finding.summary.as_str())
            .collect();
        match (&self.error, self.failed_checks().next()) {
            (Some(error), _) => error.message.lines().next().unwrap_or_default().to_owned(),
            _ if !named.is_empty() => crate::words::some_of(named, 2).replacen(", seam", "; seam", 1),
            (_, Some(check)) if check.kind == "golden" && check.verdict.measured.is_none() => {
                check.verdict.message.split(':').next().unwrap_or_default().to_owned()
            }
            (_, Some(check)) if check.kind == "golden" => "differs from the golden".to_owned(),
            (_, Some(check)) => format!("`{}` failed", check.kind),
            _ => String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// By the name alone, so that adding a case moves no other.
    pub(crate) fn holds(self, name: &str) -> bool {
        let hash = u64::from_le_bytes(blake3::hash(name.as_bytes()).as_bytes().as_chunks().0[0]);
        hash % u64::from(self.count) == u64::from(self.index - 1)
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("write it as I/N, with I from 1 to N")
    }
}

/// What a shard was run on, which all the shards of one run have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// The flags that change what is drawn or checked.
    pub flags: String,
    /// The git commit, if there is one.
    pub commit: Option<String>,
    /// One digest of the configuration, and of the cases and goldens of every shard.
    pub sources: String,
    /// The digest of each other file that this shard read, by its path from the suite root.
    pub inputs: std::collections::BTreeMap<String, String>,
}

/// `results.json`, and the output of `--format json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    pub version: u32,
    pub adapter: AdapterInfo,
    pub cases: Vec<Outcome>,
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
            suite: None,
            timings: Timings::default(),
        }
    }
}

impl Results {
    /// What stands in the place of the last results while a run is under way, and stays if it never ends.
    pub(crate) fn unfinished(shard: Option<Shard>) -> Self {
        let why = Problem::new("the run has not finished: it is under way, was stopped, or could not start");
        Self { errors: vec![why], shard, ..Self::default() }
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
            suite: None,
            timings: self.timings.clone(),
        }
    }

    /// The error that kept the run from checking any case.
    pub(crate) fn why_unchecked(&self) -> Option<&Problem> {
        if self.cases.is_empty() { self.errors.first() } else { None }
    }

    /// Says so if every case is skipped, which exits 0 all the same.
    pub(crate) fn warn_if_all_skipped(&mut self) {
        self.warnings.retain(|warning| warning != ALL_SKIPPED);
        if !self.cases.is_empty() && self.count(Status::Skip) == self.cases.len() {
            self.warnings.push(ALL_SKIPPED.to_owned());
        }
    }

    pub(crate) fn count(&self, status: Status) -> usize {
        self.cases.iter().filter(|case| case.status == status).count()
    }

    pub(crate) fn red(&self) -> impl Iterator<Item = &Outcome> {
        self.cases.iter().filter(|case| case.status.is_red())
    }

    pub(crate) fn exit_code(&self) -> u8 {
        if self.errors.is_empty() {
            self.cases.iter().map(|case| case.status.exit_code()).max().unwrap_or(0)
        } else {
            2
        }
    }

    /// The red cases by their cause, the largest group first.
    pub(crate) fn groups(&self) -> Vec<(String, Vec<&Outcome>)> {
        let mut groups = std::collections::BTreeMap::<String, Vec<&Outcome>>::new();
        self.red().for_each(|case| groups.entry(case.cause()).or_default().push(case));
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(_, cases)| std::cmp::Reverse(cases.len()));
        groups
    }

    pub(crate) fn tally(&self) -> String {
        let errors = self.count(Status::Error) + self.errors.len();
        let optional = [
            (self.count(Status::Xfail), "xfailed"),
            (self.count(Status::Skip), "skipped"),
            (self.filtered_out, "filtered out"),
        ];
        let rest: String =
            optional.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("; {count} {what}")).collect();
        format!(
            "{} passed; {} failed; {}{rest}",
            self.count(Status::Pass),
            self.count(Status::Fail),
            crate::words::plural(errors, "error")
        )
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        if self.adapter == AdapterInfo::none() {
            self.adapter = other.adapter;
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
