//! Cases that would never run where they are, or that would share a golden.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Suite;
use super::discover::{CaseFile, toml_files};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::disk::FileKind;
use crate::input::node::Node;
use crate::input::source::Source;

/// The first case at or below a path that is not searched.
pub(super) fn case_within(path: &Path) -> Option<PathBuf> {
    let has_case_keys = |root: Node| {
        ["size", "image", "renderer", "expect"]
            .iter()
            .any(|key| root.get(key).is_some())
    };
    // A starter lies beside its ticket until someone moves it into the suite.
    toml_files(path).find(|path| {
        !FileKind::Sidecar.recognises(path)
            && !path.with_file_name("report.md").exists()
            && Source::read(path)
                .and_then(|source| Node::parse(&source))
                .is_ok_and(has_case_keys)
    })
}

/// The golden and reports folders are not searched, so a case in one would never run.
pub(super) fn check_holds_no_case(folder: &Path) -> Result<()> {
    let Some(case) = case_within(folder) else {
        return Ok(());
    };
    Err(problem!(
        "{} is in a folder that rendercheck writes to, where no case is run",
        paths::shown(&case)
    )
    .help("move it, or choose other `folders` in rendercheck.toml"))
}

/// Suites may share a golden folder, but not a golden.
pub(super) fn drop_shared_goldens(
    suites: &mut [(Suite, Vec<CaseFile>)],
    problems: &mut Vec<Problem>,
) {
    let mut owners: HashMap<PathBuf, PathBuf> = HashMap::new();
    let mut clashing = Vec::new();
    for (suite, cases) in suites.iter() {
        for case in cases {
            if let Some(other) = owners.insert(suite.golden.join(&case.name), case.path.clone()) {
                let [a, b] = [&other, &case.path].map(|path| paths::shown(path));
                problems.push(
                    problem!("{a} and {b} would share one golden").help("rename one of them"),
                );
                clashing.extend([other, case.path.clone()]);
            }
        }
    }
    for (_, cases) in suites {
        cases.retain(|case| !clashing.contains(&case.path));
    }
}

/// Two names that differ only by letter case would share a golden on Windows and macOS.
pub(super) fn drop_clashes(cases: &mut Vec<CaseFile>, problems: &mut Vec<Problem>) {
    let mut first_with_name = HashMap::new();
    let mut clashing = Vec::new();
    for case in cases.iter() {
        if let Some(other) = first_with_name.insert(case.name.to_lowercase(), case) {
            let how = if other.name == case.name {
                "have the same name"
            } else {
                "differ only by letter case"
            };
            let a = paths::shown(&other.path);
            let b = paths::shown(&case.path);
            problems.push(
                problem!("{a} and {b} {how}, so they could share one golden")
                    .help("rename one of them"),
            );
            clashing.extend([other.path.clone(), case.path.clone()]);
        }
    }
    cases.retain(|case| !clashing.contains(&case.path));
}
