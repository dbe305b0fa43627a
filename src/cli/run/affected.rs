//! Which cases `--watch` must run again when files have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::case::GoldenId;
use crate::case::suite::discover::CaseFile;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::cli::selection::SelectedSuite;
use crate::results::CaseResult;

/// The last result of each case file; `None` for one that the tags leave out.
pub(super) type LastResults = BTreeMap<PathBuf, Option<CaseResult>>;

/// The cases that are new, or that a changed file affects. `image` is that of `--image`.
pub(super) fn due_cases(
    selected: &SelectedSuite,
    last_results: &LastResults,
    changed: &[PathBuf],
    image: Option<&PathBuf>,
) -> Vec<CaseFile> {
    let mut due = Vec::new();
    for case in &selected.cases {
        let Some(last) = last_results.get(&case.path) else {
            due.push(case.clone());
            continue;
        };

        let mut inputs = Vec::new();
        if let Some(result) = last {
            inputs.extend(&result.inputs);
            inputs.extend(image);
        }
        let is_affected = changed
            .iter()
            .any(|path| inputs.contains(&path) || defines_case(path, &selected.suite, case));
        if is_affected {
            due.push(case.clone());
        }
    }
    due
}

/// Whether it is the case's file, one of its goldens, or its suite's configuration.
fn defines_case(path: &Path, suite: &Suite, case: &CaseFile) -> bool {
    path == case.path || path == suite.root.join(CONFIG_FILE) || is_golden_of(path, suite, case)
}

/// A golden's sidecar counts as the golden.
fn is_golden_of(path: &Path, suite: &Suite, case: &CaseFile) -> bool {
    if !path.starts_with(&suite.golden) {
        return false;
    }
    let name = paths::relative(&path.with_extension(""), &suite.golden);
    GoldenId::parse(&case.name, &name).is_some()
}
