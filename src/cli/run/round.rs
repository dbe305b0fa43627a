//! The work of `--watch` after one save. It prints what it ran, and its files tell of every case.

use super::affected::{LastResults, key_of};
use super::check::check_suite;
use super::plan::RunPlan;
use super::publish::{Publisher, SuiteShare};
use super::{RunArgs, summary};
use crate::base::problem::{Result, problem};
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::cli::ci_files;
use crate::cli::printer::Printer;
use crate::cli::selection::{Selected, SelectedSuite};
use crate::report::folder::ReportFolder;
use crate::report::terminal::NOTE;
use crate::results::{CaseResult, Results};
use crate::worker::Pool;

pub(super) struct WatchRound<'a> {
    pub args: &'a RunArgs,
    pub plan: &'a RunPlan,
    pub printer: Printer,
    pub selected: &'a Selected,
    /// The cases to run, for each of the selected suites.
    pub due: &'a [Vec<CaseFile>],
    pub is_first: bool,
}

impl WatchRound<'_> {
    pub(super) fn run(&self, pool: &mut Pool, last_results: &mut LastResults) -> Result<()> {
        let selected = self.selected;
        let publisher = Publisher::open(selected, &self.args.ci)?;

        // `fresh` has the cases of this round, and `whole` the latest of every case.
        let mut fresh = selected.results.clone();
        let mut whole = selected.results.clone();
        let mut shares = Vec::new();
        for (SelectedSuite { suite, cases }, due) in selected.suites.iter().zip(self.due) {
            let checked = self.check_due(suite, due, pool, last_results);
            let latest = Results {
                cases: latest_results(cases, last_results),
                ..checked.clone()
            };
            shares.push(SuiteShare::add_to(&mut whole, suite, latest));
            fresh.absorb(checked);
        }

        selected.conclude(&mut whole, &self.plan.named_parameters());
        publisher.publish(&mut whole, &shares);
        ci_files::write(&mut whole, &self.args.ci, self.printer);

        // With no case and no folder that frames could appear in, there is nothing to watch.
        if self.is_first && last_results.is_empty() && selected.folders.is_empty() {
            let why = whole.errors.pop();
            return Err(why.unwrap_or_else(|| problem!("no case matched")));
        }
        self.print(fresh, whole);
        Ok(())
    }

    /// Replaces the pictures and the last results of the cases that are due.
    fn check_due(
        &self,
        suite: &Suite,
        due: &[CaseFile],
        pool: &mut Pool,
        last_results: &mut LastResults,
    ) -> Results {
        let is_first_check = last_results.is_empty();
        ReportFolder::new(&suite.reports)
            .clean(|name| is_first_check || due.iter().any(|case| case.name == name));
        if due.is_empty() {
            return Results::default();
        }

        let checked = check_suite(suite, due, self.plan, pool, self.printer);
        for case in due {
            let result = checked.cases.iter().find(|result| result.name == case.name);
            last_results.insert(key_of(case), result.cloned());
        }
        checked
    }

    fn print(&self, mut fresh: Results, whole: Results) {
        let red = whole.red().count() + whole.errors.len();

        fresh.errors = whole.errors;
        fresh.warnings = whole.warnings;
        summary::print(&fresh, self.args, self.plan, self.selected, self.printer);

        let status = format!("for changes, with {red} red in all; Ctrl-C stops");
        self.printer.status(NOTE, "Watching", &status);
    }
}

fn latest_results(cases: &[CaseFile], last_results: &LastResults) -> Vec<CaseResult> {
    let mut results = Vec::new();
    for case in cases {
        if let Some(Some(result)) = last_results.get(&key_of(case)) {
            results.push(result.clone());
        }
    }
    results
}
