//! Which cases `--watch` must run again when files have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::case::GoldenId;
use crate::case::suite::discover::CaseFile;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::cli::selection::SelectedSuite;
use crate::results::CaseResult;

/// The last result of each case; `None` for one that the tags leave out.
pub(super) type LastResults = BTreeMap<CaseKey, Option<CaseResult>>;

/// Two suites may have one name, and the permutations of one file have several.
pub(super) type CaseKey = (PathBuf, String);

pub(super) fn key_of(case: &CaseFile) -> CaseKey {
    (case.path.clone(), case.name.clone())
}

/// The cases that are new, or that a changed file affects. `image` is that of `--image`.
pub(super) fn due_cases(
    selected: &SelectedSuite,
    last_results: &LastResults,
    changed: &[PathBuf],
    image: Option<&PathBuf>,
) -> Vec<CaseFile> {
    let mut changed: Vec<&PathBuf> = changed.iter().collect();
    changed.retain(|path| !is_written_by_filler(path, &selected.suite));

    let mut due = Vec::new();
    for case in &selected.cases {
        let Some(last) = last_results.get(&key_of(case)) else {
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
            .any(|path| inputs.contains(path) || defines_case(path, &selected.suite, case));
        if is_affected {
            due.push(case.clone());
        }
    }
    due
}

/// A round is what writes those, and must not start another by that.
fn is_written_by_filler(path: &Path, suite: &Suite) -> bool {
    let is_among_frames = suite
        .frames
        .as_ref()
        .is_some_and(|frames| path.starts_with(&frames.folder));
    suite.filler().is_some() && is_among_frames && !path.starts_with(&suite.golden)
}

/// Whether it is the case's file or a folder that was put in its place, one of its goldens, or its suite's configuration.
fn defines_case(path: &Path, suite: &Suite, case: &CaseFile) -> bool {
    case.path.starts_with(path)
        || path == suite.root.join(CONFIG_FILE)
        || is_golden_of(path, suite, case)
}

/// A golden's sidecar counts as the golden.
fn is_golden_of(path: &Path, suite: &Suite, case: &CaseFile) -> bool {
    if !path.starts_with(&suite.golden) {
        return false;
    }
    let name = paths::relative(&path.with_extension(""), &suite.golden);
    GoldenId::parse(&case.name, &format!("{}{name}", suite.prefix())).is_some()
}
