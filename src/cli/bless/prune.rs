//! `bless --prune`: removes the goldens whose case or frame is gone.

use std::collections::HashSet;
use std::rc::Rc;

use super::BlessArgs;
use crate::base::paths;
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, CaseFile, Discovered};
use crate::case::{Case, GoldenMode};
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::cli::selection::{Selected, SelectedSuite, case_names};
use crate::golden::orphans::{self, Orphan};
use crate::report::terminal::WARN;
use crate::results::Results;

/// Removes the orphans of every selected suite, and returns their files.
pub(super) fn prune(
    selected: &Selected,
    args: &BlessArgs,
    results: &mut Results,
    printer: Printer,
) -> Vec<String> {
    // The command may have named a part of a suite, and an orphan's case could be in the rest.
    let found = discover_whole_suites(selected);
    if results.errors.is_empty() {
        results.errors.extend(found.problems);
    }
    if let Some(why) = reason_to_keep_all(found.suites, results) {
        results.warnings.push(format!("nothing was pruned: {why}"));
        return Vec::new();
    }

    let verb = if args.dry_run {
        "Would prune"
    } else {
        "Pruned"
    };
    // Not one that a tag or a `skip` has left out.
    let vanished: HashSet<String> = results
        .cases
        .iter()
        .filter(|case| case.vanished)
        .map(|case| case.name.clone())
        .collect();
    let mut pruned = Vec::new();
    for SelectedSuite { suite, cases } in &selected.suites {
        let _lock = args.lock(suite);
        let mut orphans = orphans::find(suite, &case_names(cases));
        orphans.extend(orphans::of_vanished(
            cases.iter().filter(|case| vanished.contains(&case.name)),
        ));
        for orphan in orphans {
            for file in remove(&orphan, suite, args, results) {
                printer.status(WARN, verb, &file);
                pruned.push(file);
            }
        }
    }
    pruned
}

fn discover_whole_suites(selected: &Selected) -> Discovered {
    let mut roots = Vec::new();
    for SelectedSuite { suite, .. } in &selected.suites {
        if suite.frames.is_none() {
            roots.push(suite.root.clone());
        }
    }
    if roots.is_empty() {
        return Discovered::default();
    }
    discover::discover(&roots)
}

fn reason_to_keep_all(suites: Vec<(Suite, Vec<CaseFile>)>, results: &Results) -> Option<String> {
    if Exit::of_run(results) != Exit::SUCCESS {
        return Some("an orphan may belong to a case that was not found or not blessed".to_owned());
    }
    let case = unblessed_case(suites, results)?;
    Some(format!(
        "{case} has no golden yet, and may be an orphan's case under a new name"
    ))
}

/// A case that this bless left out, and that wants a golden which it does not have.
fn unblessed_case(suites: Vec<(Suite, Vec<CaseFile>)>, results: &Results) -> Option<String> {
    let mut blessed_files = HashSet::new();
    for result in &results.cases {
        blessed_files.insert((result.file.as_str(), result.name.as_str()));
    }

    for (suite, cases) in suites {
        let with_goldens = orphans::names_with_goldens(&suite);
        let suite = Rc::new(suite);
        for case in cases {
            let was_blessed =
                blessed_files.contains(&(paths::shown(&case.path).as_str(), case.name.as_str()));
            if was_blessed || with_goldens.contains(&case.name) {
                continue;
            }
            if may_want_golden(&suite, &case) {
                let file = paths::shown(&case.path);
                return Some(case.label().map_or(file, |_| case.name.clone()));
            }
        }
    }
    None
}

fn may_want_golden(suite: &Rc<Suite>, file: &CaseFile) -> bool {
    let Ok(case) = Case::load(suite.clone(), file, &[]) else {
        return true;
    };
    case.golden_mode() != GoldenMode::Off && case.about.skip.is_none()
}

/// Returns the files that went, or would in earnest. If they stay, `results` is told why.
fn remove(orphan: &Orphan, suite: &Suite, args: &BlessArgs, results: &mut Results) -> Vec<String> {
    let files: Vec<String> = orphan.files().map(|path| paths::shown(path)).collect();

    // A folder of frames has no sidecars. There, every picture among the goldens is one.
    if !args.force && suite.frames.is_none() && !orphan.was_blessed() {
        results.warnings.push(format!(
            "{} was kept, since no sidecar shows that a bless wrote it; \
             `--prune --force` removes it all the same",
            files[0]
        ));
        return Vec::new();
    }
    if !args.dry_run
        && let Err(problem) = orphan.remove(suite)
    {
        results.errors.push(problem);
        return Vec::new();
    }
    files
}
