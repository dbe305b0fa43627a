//! A run whose changes are being decided, in the terminal or in a browser.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::{FrameFolder, Suite};
use crate::cli::lock::lock_reports;
use crate::golden::accept::{self, Refusal, Terms};
use crate::golden::saved;
use crate::results::{Blessed, CaseResult, Results};

#[derive(Clone, PartialEq)]
pub(super) enum Decision {
    Accepted,
    Rejected,
    /// The user accepted it, and the rule for accepting did not.
    Refused(String),
}

/// The page's script reads these words.
impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Accepted => formatter.write_str("accepted"),
            Self::Rejected => formatter.write_str("rejected"),
            Self::Refused(why) => write!(formatter, "refused: {why}"),
        }
    }
}

pub(super) struct ReviewState {
    suite: Suite,
    /// From the command line. Otherwise the report says where a folder's goldens are.
    named_folder: Option<FrameFolder>,
    pub reports: PathBuf,
    pub results: Results,
    terms: Terms,
    /// By the name of the case.
    decisions: BTreeMap<String, Decision>,
}

impl ReviewState {
    pub(super) fn new(
        suite: Suite,
        named_folder: Option<FrameFolder>,
        reports: PathBuf,
        results: Results,
        terms: Terms,
    ) -> Self {
        let mut state = Self {
            suite,
            named_folder,
            reports,
            results,
            terms,
            decisions: BTreeMap::new(),
        };
        let blessed = state
            .results
            .cases
            .iter()
            .filter(|case| state.is_blessed(case));
        state.decisions = blessed
            .map(|case| (case.name.clone(), Decision::Accepted))
            .collect();
        state
    }

    /// The one that has the case's goldens.
    pub(super) fn suite_of(&self, case: &CaseResult) -> Result<Suite> {
        let Some(record) = &case.folder else {
            return Ok(self.suite.clone());
        };
        match &self.named_folder {
            Some(named) if self.suite.stands_for(named, record) => {
                self.suite.of_folder(FrameFolder {
                    prefix: record.prefix.clone(),
                    ..named.clone()
                })
            }
            _ => self.suite.of_record(record),
        }
    }

    pub(super) fn decisions(&self) -> &BTreeMap<String, Decision> {
        &self.decisions
    }

    /// Why the case cannot be accepted, if it is red and that is known before trying.
    pub(super) fn obstacle(&self, case: &CaseResult) -> Option<&'static str> {
        if !case.status.is_red() {
            return None;
        }
        if case.guest {
            return Some("it belongs to another suite, and is reviewed there");
        }
        if case.error.is_some() {
            return Some("it could not be checked, so there is no frame to accept");
        }
        match accept::check_case(case, &self.terms) {
            Err(Refusal::Overridden) => {
                Some("it was drawn with --set or --bug, and a golden is of the case as written")
            }
            Err(Refusal::ChecksFail) => {
                Some("a check other than its golden fails, which a new golden would not mend")
            }
            Err(Refusal::KnownFailure) => Some("it has `xfail`, so its frame is known to be wrong"),
            _ if case.pending.is_empty() => {
                Some("the run left no frame that could become its golden")
            }
            _ => None,
        }
    }

    /// A rejection holds for as long as the frames are the same.
    pub(super) fn inherit_rejections(&mut self, earlier: &Self) {
        let digests = |case: &CaseResult| -> Vec<String> {
            case.pending
                .iter()
                .map(|pending| pending.sidecar.pixels.clone())
                .collect()
        };
        for (name, decision) in &earlier.decisions {
            if *decision == Decision::Rejected
                && let (Ok(before), Ok(now)) = (earlier.change(name), self.change(name))
                && digests(before) == digests(now)
            {
                self.decisions
                    .entry(name.clone())
                    .or_insert(Decision::Rejected);
            }
        }
    }

    /// The case of this name, if it has frames to decide on.
    pub(super) fn change(&self, name: &str) -> Result<&CaseResult> {
        for case in &self.results.cases {
            if case.name == name && !case.pending.is_empty() {
                return Ok(case);
            }
        }
        Err(problem!("there is no such change"))
    }

    pub(super) fn accept(&mut self, name: &str) -> Result<Vec<Blessed>> {
        // Held for one case only, so that a review that waits for its user blocks no run.
        let lock = lock_reports(&self.suite.reports);
        let case = self.change(name)?;
        let accepted = saved::accept(&self.suite_of(case)?, &self.reports, case, &self.terms);
        drop(lock);

        match accepted {
            Ok(accepted) => {
                self.record(name, Decision::Accepted);
                Ok(accepted.blessed)
            }
            Err(refusal) => {
                let problem = Problem::from(refusal);
                self.record(name, Decision::Refused(problem.to_string()));
                Err(problem)
            }
        }
    }

    pub(super) fn reject(&mut self, name: &str) -> Result<()> {
        if self.is_blessed(self.change(name)?) {
            self.record(name, Decision::Accepted);
            return Err(problem!("its golden has been replaced already")
                .help("restore the old one from version control"));
        }
        self.record(name, Decision::Rejected);
        Ok(())
    }

    fn record(&mut self, name: &str, decision: Decision) {
        self.decisions.insert(name.to_owned(), decision);
    }

    /// Whether its frames are the goldens by now, through this review or otherwise.
    fn is_blessed(&self, case: &CaseResult) -> bool {
        if case.pending.is_empty() {
            return false;
        }
        let Ok(suite) = self.suite_of(case) else {
            return false;
        };
        let mut frames = case.pending.iter();
        frames.all(|pending| saved::is_accepted(&suite, &case.name, pending))
    }
}
