//! A run whose changes are being decided, in the terminal or in a browser.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::Suite;
use crate::cli::lock::lock_reports;
use crate::golden::accept::Terms;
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
    pub suite: Suite,
    pub reports: PathBuf,
    pub results: Results,
    terms: Terms,
    /// By the name of the case.
    decisions: BTreeMap<String, Decision>,
}

impl ReviewState {
    pub(super) fn new(suite: Suite, reports: PathBuf, results: Results, terms: Terms) -> Self {
        let mut decisions = BTreeMap::new();
        for case in &results.cases {
            if is_blessed(&suite, case) {
                decisions.insert(case.name.clone(), Decision::Accepted);
            }
        }
        Self {
            suite,
            reports,
            results,
            terms,
            decisions,
        }
    }

    pub(super) fn decisions(&self) -> &BTreeMap<String, Decision> {
        &self.decisions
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
        let accepted = saved::accept(&self.suite, &self.reports, case, &self.terms);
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
        if is_blessed(&self.suite, self.change(name)?) {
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
}

/// Whether its frames are the goldens by now, through this review or otherwise.
fn is_blessed(suite: &Suite, case: &CaseResult) -> bool {
    if case.pending.is_empty() {
        return false;
    }
    case.pending
        .iter()
        .all(|pending| saved::is_accepted(suite, &case.name, pending))
}
