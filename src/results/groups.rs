//! Red cases, gathered by the kinds of their causes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::CaseResult;
use crate::diagnose::{self, Finding};

const UNEXPLAINED: &str = "a difference that is not explained";
const UNDIAGNOSED: &str = "a difference that was not diagnosed";

pub(crate) struct Group<'a> {
    /// The headline of its cases if they all have one, and else the kinds that they share.
    pub title: String,
    pub cases: Vec<&'a CaseResult>,
    /// Its cases have nothing in common that is known, so each must be looked at by itself.
    pub is_unexplained: bool,
}

/// The largest group first.
pub(super) fn groups<'a>(red: impl Iterator<Item = &'a CaseResult>) -> Vec<Group<'a>> {
    let mut by_kinds: BTreeMap<String, Vec<&CaseResult>> = BTreeMap::new();
    for case in red {
        by_kinds.entry(kinds_of(case)).or_default().push(case);
    }

    let mut groups = Vec::new();
    for (kinds, cases) in by_kinds {
        let headline = cases[0].headline();
        let is_shared = cases.iter().all(|case| case.headline() == headline);
        groups.push(Group {
            is_unexplained: kinds == UNEXPLAINED || kinds == UNDIAGNOSED,
            title: if is_shared { headline } else { kinds },
            cases,
        });
    }
    groups.sort_by_key(|group| Reverse(group.cases.len()));
    groups
}

/// The same words for cases that went wrong in the same ways, wherever and by however much.
fn kinds_of(case: &CaseResult) -> String {
    let is_undiagnosed = case
        .evidence
        .as_ref()
        .is_some_and(|evidence| evidence.undiagnosed);
    if is_undiagnosed && !case.fails_assertions() && !case.had_nothing_to_compare() {
        return UNDIAGNOSED.to_owned();
    }
    if case.error.is_some() || case.findings.is_empty() {
        return case.headline();
    }
    if !case.findings.iter().all(Finding::is_specific) {
        return UNEXPLAINED.to_owned();
    }
    let kinds: BTreeSet<&str> = diagnose::telling(&case.findings)
        .map(Finding::kind)
        .collect();
    Vec::from_iter(kinds).join(", ")
}
