//! A run from start to end.

use super::check::check_suite;
use super::plan::RunPlan;
use super::publish::{Publisher, SuiteShare};
use super::{RunArgs, provenance, summary, watch};
use crate::base::problem::Result;
use crate::cli::ci_files;
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::selection::{Selected, SelectedSuite};
use crate::report::folder::ReportFolder;
use crate::worker::Pool;

pub(crate) fn run(args: &RunArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let mut selected = Selected::find(&args.selection, global);
    // Before anything that can fail, so that a run which is refused leaves nothing green.
    let publisher = Publisher::open(&selected, &args.ci)?;
    if !args.watch {
        selected.fill_and_list_folders(global, printer);
    }
    let plan = RunPlan::new(args, global, &selected)?;
    let mut pool = Pool::new(global.jobs);

    if args.watch {
        // Each round takes the locks for itself, so that other commands can work in between.
        drop(publisher);
        return watch::watch(args, global, &plan, &mut pool, printer);
    }

    // All before any case runs, since suites may share a folder.
    for suite in selected.all_suites() {
        ReportFolder::new(&suite.reports).clean(|_| true);
    }

    let mut results = selected.results.clone();
    let mut shares = Vec::new();
    for SelectedSuite { suite, cases } in &selected.suites {
        let checked = check_suite(suite, cases, &plan, &mut pool, printer);
        shares.push(SuiteShare::add_to(&mut results, suite, checked));
    }
    pool.stop();
    selected.conclude(&mut results, &plan.named_parameters());
    if results.shard.is_some() {
        results.provenance = provenance::record(&selected, &plan, args, &mut results);
    }

    publisher.publish(&mut results, &shares);
    drop(publisher);
    ci_files::write(&mut results, &args.ci, printer);
    summary::print(&results, args, &plan, &selected, printer);
    if args.bisect {
        Ok(Exit::of_bisect_run(&results))
    } else {
        Ok(Exit::of_run(&results))
    }
}
