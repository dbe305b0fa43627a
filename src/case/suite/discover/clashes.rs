//! Leaves out cases that would share a golden, and reports each pair.

use std::collections::HashMap;
use std::hash::Hash;

use super::CaseFile;
use super::found::SuiteCases;
use crate::base::paths;
use crate::base::problem::{Problem, problem};

/// Two names that differ only by letter case would share a golden on Windows and macOS.
pub(super) fn drop_name_clashes(cases: &mut Vec<CaseFile>, problems: &mut Vec<Problem>) {
    let by_name = cases.iter().map(|case| (case.name.to_lowercase(), case));
    let clashes = find_clashes(by_name);

    for clash in &clashes {
        let how = if clash.earlier.name == clash.later.name {
            "have the same name"
        } else {
            "differ only by letter case"
        };
        problems.push(clash.problem(&format!("{how}, so they could share one golden")));
    }
    drop_clashing(cases, &clashes);
}

/// Suites may share a golden folder, but not a golden.
pub(super) fn drop_shared_goldens(suites: &mut [SuiteCases], problems: &mut Vec<Problem>) {
    let mut by_golden = Vec::new();
    for (suite, cases) in suites.iter() {
        for case in cases {
            by_golden.push((suite.golden.join(&case.name), case));
        }
    }
    let clashes = find_clashes(by_golden);

    for clash in &clashes {
        problems.push(clash.problem("would share one golden"));
    }
    for (_, cases) in suites {
        drop_clashing(cases, &clashes);
    }
}

/// Two cases that lay claim to one golden.
struct Clash {
    earlier: CaseFile,
    later: CaseFile,
}

impl Clash {
    /// `complaint` completes "a.toml and b.toml …".
    fn problem(&self, complaint: &str) -> Problem {
        let earlier = paths::shown(&self.earlier.path);
        let later = paths::shown(&self.later.path);
        problem!("{earlier} and {later} {complaint}").help("rename one of them")
    }

    fn involves(&self, case: &CaseFile) -> bool {
        [&self.earlier, &self.later]
            .iter()
            .any(|one| one.path == case.path && one.name == case.name)
    }
}

/// Pairs each case with the last one before it that has the same key.
fn find_clashes<'a, Key: Eq + Hash>(
    keyed_cases: impl IntoIterator<Item = (Key, &'a CaseFile)>,
) -> Vec<Clash> {
    let mut last_with_key = HashMap::new();
    let mut clashes = Vec::new();
    for (key, case) in keyed_cases {
        if let Some(earlier) = last_with_key.insert(key, case) {
            clashes.push(Clash {
                earlier: earlier.clone(),
                later: case.clone(),
            });
        }
    }
    clashes
}

/// Neither case of a pair runs, since nothing tells whose the golden is.
fn drop_clashing(cases: &mut Vec<CaseFile>, clashes: &[Clash]) {
    cases.retain(|case| !clashes.iter().any(|clash| clash.involves(case)));
}
