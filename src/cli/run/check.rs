//! Checks the cases of one suite, and looks for orphans meanwhile.

use super::branches;
use super::plan::RunPlan;
use crate::base::{panics, paths};
use crate::case::GoldenId;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::cli::printer::Printer;
use crate::cli::progress::SuiteRun;
use crate::cli::selection::case_names;
use crate::golden::orphans::{self, Orphan};
use crate::golden::renames::{self, Newcomer};
use crate::report::terminal;
use crate::results::Results;
use crate::worker::Pool;

pub(super) fn check_suite(
    suite: &Suite,
    cases: &[CaseFile],
    plan: &RunPlan,
    pool: &mut Pool,
    printer: Printer,
) -> Results {
    let run = SuiteRun {
        suite,
        cases,
        setup: &plan.setup,
        verb: "Checking",
        describe: &terminal::case_line,
        printer,
    };

    std::thread::scope(|scope| {
        let search = scope.spawn(|| orphans::find(suite, &case_names(cases)));
        let mut results = run.perform(plan.request.clone(), pool).results;
        match search.join() {
            Ok(orphans) => add_orphans(&mut results, suite, orphans, cases),
            Err(_) => results.errors.push(panics::latest()),
        }
        branches::explain(suite, &mut results);
        results
    })
}

/// Lists them, and warns of those that look like the golden of a renamed case.
fn add_orphans(results: &mut Results, suite: &Suite, mut orphans: Vec<Orphan>, cases: &[CaseFile]) {
    for orphan in &orphans {
        if let Some(path) = orphan.files().next() {
            results.orphans.push(paths::shown(path));
        }
    }

    orphans.extend(orphans::of_vanished(cases));
    let newcomers = newcomers(suite, results);
    let warnings = renames::compare(&orphans, &newcomers);
    results.warnings.extend(warnings);
}

/// The frames that have no golden yet.
fn newcomers(suite: &Suite, results: &Results) -> Vec<Newcomer> {
    let mut newcomers = Vec::new();
    for case in &results.cases {
        for pending in &case.pending {
            if pending.replaces.is_some() {
                continue;
            }
            let Some(id) = GoldenId::parse(&case.name, &pending.golden) else {
                continue;
            };
            newcomers.push(Newcomer {
                golden: paths::shown(&id.picture_path(suite)),
                picture: suite.reports.join(&pending.file),
            });
        }
    }
    newcomers
}
