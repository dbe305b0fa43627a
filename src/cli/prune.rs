//! `bless --prune`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;

use super::args::BlessArgs;
use super::output::Output;
use super::select::{self, Selected};
use crate::base::paths;
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, CaseFile};
use crate::case::{Case, GoldenMode};
use crate::golden::orphans;
use crate::report::terminal::{self, WARN};
use crate::results::Results;

/// Removes the orphans of every selected suite, and returns their files.
pub(super) fn prune(
    selected: &Selected,
    args: &BlessArgs,
    results: &mut Results,
    output: Output,
) -> Vec<String> {
    // The command may have named a part of a suite, and an orphan's case could be in the rest.
    let roots: Vec<_> = selected
        .suites
        .iter()
        .map(|(suite, _)| suite.root.clone())
        .collect();
    let found = discover::discover(&roots);
    if results.errors.is_empty() {
        results.errors.extend(found.problems);
    }
    if results.exit_code() != 0 {
        results.warnings.push(
            "nothing was pruned: an orphan may belong to a case that was not found or not blessed"
                .to_owned(),
        );
        return Vec::new();
    }
    if let Some(case) = unblessed_case(found.suites, results) {
        let why = format!(
            "nothing was pruned: {} has no golden yet, and may be an orphan's case under a new name",
            paths::shown(&case)
        );
        results.warnings.push(why);
        return Vec::new();
    }
    let mut pruned = Vec::new();
    for (suite, cases) in &selected.suites {
        let _lock = if args.dry_run {
            None
        } else {
            select::lock(&suite.reports)
        };
        for orphan in orphans::find(
            suite,
            &cases.iter().map(|case| case.name.as_str()).collect(),
        ) {
            let files: Vec<String> = orphan.files().map(|path| paths::shown(path)).collect();
            if !args.force && !orphan.was_blessed() {
                let why = "no sidecar shows that a bless wrote it; `--prune --force` removes it all the same";
                results
                    .warnings
                    .push(format!("{} was kept, since {why}", files[0]));
                continue;
            }
            if !args.dry_run
                && let Err(problem) = orphan.remove(suite)
            {
                results.errors.push(problem);
                continue;
            }
            for file in files {
                output.text(&terminal::status(
                    WARN,
                    if args.dry_run {
                        "Would prune"
                    } else {
                        "Pruned"
                    },
                    &file,
                ));
                pruned.push(file);
            }
        }
    }
    pruned
}

/// A case that this bless left out, and that wants a golden which it does not have.
fn unblessed_case(suites: Vec<(Suite, Vec<CaseFile>)>, results: &Results) -> Option<PathBuf> {
    let blessed: HashSet<&str> = results
        .cases
        .iter()
        .map(|case| case.file.as_str())
        .collect();
    for (suite, cases) in suites {
        let owners = orphans::names_with_goldens(&suite);
        let suite = Rc::new(suite);
        for case in cases {
            if blessed.contains(paths::shown(&case.path).as_str()) || owners.contains(&case.name) {
                continue;
            }
            let loaded = Case::load(suite.clone(), &case.path, &[]).ok();
            if loaded.is_none_or(|case| {
                case.golden_mode() != GoldenMode::Off && case.about.skip.is_none()
            }) {
                return Some(case.path);
            }
        }
    }
    None
}
