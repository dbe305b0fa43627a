//! A run whose changes are being decided, in the terminal or in a browser.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::select;
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::Suite;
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

impl std::fmt::Display for Decision {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Accepted => f.write_str("accepted"),
            Self::Rejected => f.write_str("rejected"),
            Self::Refused(why) => write!(f, "refused: {why}"),
        }
    }
}

pub(super) struct ReviewState {
    pub suite: Suite,
    pub reports: PathBuf,
    pub results: Results,
    terms: Terms,
    /// By case.
    decisions: BTreeMap<String, Decision>,
}

impl ReviewState {
    pub(super) fn new(suite: Suite, reports: PathBuf, results: Results, terms: Terms) -> Self {
        let mut state = Self {
            suite,
            reports,
            results,
            terms,
            decisions: BTreeMap::new(),
        };
        let done = state
            .results
            .cases
            .iter()
            .filter(|case| state.is_blessed(case));
        state.decisions = done
            .map(|case| (case.name.clone(), Decision::Accepted))
            .collect();
        state
    }

    /// Whether its frames are the goldens by now, through this review or otherwise.
    fn is_blessed(&self, case: &CaseResult) -> bool {
        !case.pending.is_empty()
            && case
                .pending
                .iter()
                .all(|pending| saved::is_accepted(&self.suite, &case.name, pending))
    }

    pub(super) fn decisions(&self) -> &BTreeMap<String, Decision> {
        &self.decisions
    }

    pub(super) fn change(&self, name: &str) -> Result<&CaseResult> {
        let case = self
            .results
            .cases
            .iter()
            .find(|case| case.name == name && !case.pending.is_empty());
        case.ok_or_else(|| problem!("there is no such change"))
    }

    pub(super) fn accept(&mut self, name: &str) -> Result<Vec<Blessed>> {
        let lock = select::lock(&self.suite.reports);
        let blessed = saved::accept(&self.suite, &self.reports, self.change(name)?, &self.terms)
            .map(|accepted| accepted.blessed)
            .map_err(Problem::from);
        drop(lock);
        let decision = match &blessed {
            Ok(_) => Decision::Accepted,
            Err(problem) => Decision::Refused(problem.to_string()),
        };
        self.decisions.insert(name.to_owned(), decision);
        blessed
    }

    pub(super) fn reject(&mut self, name: &str) -> Result<()> {
        if self.is_blessed(self.change(name)?) {
            self.decisions.insert(name.to_owned(), Decision::Accepted);
            return Err(problem!("its golden has been replaced already")
                .help("restore the old one from version control"));
        }
        self.decisions.insert(name.to_owned(), Decision::Rejected);
        Ok(())
    }
}
