//! Prints the end of a run.

use super::RunArgs;
use super::next_steps::next_steps;
use super::plan::RunPlan;
use super::publish::TRACE;
use crate::base::paths;
use crate::cli::printer::Printer;
use crate::cli::selection::{Selected, SelectedSuite};
use crate::report::folder::INDEX;
use crate::report::terminal::{self, NOTE};
use crate::results::Results;

pub(super) fn print(
    results: &Results,
    args: &RunArgs,
    plan: &RunPlan,
    selected: &Selected,
    printer: Printer,
) {
    if args.timings {
        printer.text(&terminal::timings(results));
    }
    printer.text(&terminal::summary(results));

    if args.timings {
        printer.status(NOTE, "Trace", &paths_in_reports(selected, TRACE));
    }
    if results.red().next().is_some() {
        printer.status(NOTE, "Report", &paths_in_reports(selected, INDEX));
    }
    for step in next_steps(results, args, plan, selected) {
        printer.status(NOTE, "Next", &step);
    }

    printer.json(results);
}

/// The file of this name in each suite's reports, as a list.
fn paths_in_reports(selected: &Selected, name: &str) -> String {
    let mut shown = Vec::new();
    for SelectedSuite { suite, .. } in &selected.suites {
        let path = paths::shown(&suite.reports.join(name));
        // A folder of frames shares the report of its root.
        if !shown.contains(&path) {
            shown.push(path);
        }
    }
    shown.join(", ")
}
