//! `bless`.

use std::collections::HashSet;
use std::path::Path;

use super::args::{Bless, Global};
use super::output::Output;
use super::{prune, select};
use crate::golden::accept::{Refusal, Terms};
use crate::golden::renames::{self, Newcomer};
use crate::golden::{orphans, saved, store};
use crate::outcome::{Outcome, Results, Status};
use crate::paths;
use crate::problem::{Problem, Result, problem};
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, GOOD, WARN};
use crate::runner::pool::Pool;
use crate::runner::protocol::{Options, Task};
use crate::suite::Suite;
use crate::suite::discover::CaseFile;
use crate::words::plural;

pub(super) fn bless(args: &Bless, global: &Global, output: Output) -> Result<u8> {
    let selected = select::select(&args.selection);
    let mut options = Options {
        tags: args.selection.tag.clone(),
        image: selected.image(args.image.as_ref())?,
        ..global.options(Task::Run)
    };
    let mut results = selected.results.clone();
    let mut pool = Pool::new(global.jobs);
    let mut renames = Vec::new();
    let line = |outcome: &Outcome| case_lines(outcome, args.dry_run);
    for (suite, cases) in &selected.suites {
        // A report is one suite's. It lists the failures of those inside it, without their frames.
        let is_nested =
            selected.suites.iter().any(|(outer, _)| outer.root != suite.root && suite.root.starts_with(&outer.root));
        if is_nested && args.from.is_some() {
            continue;
        }
        let lock = if args.dry_run { None } else { select::lock(&suite.reports) };
        if lock.is_some() {
            store::remove_leftovers(suite);
        }
        let orphans = orphans::find(suite, &cases.iter().map(|case| case.name.as_str()).collect());
        let preview = if args.dry_run && !orphans.is_empty() { tempfile::tempdir().ok() } else { None };
        let terms = Terms {
            dry_run: args.dry_run,
            force: args.force,
            reason: args.reason.clone(),
            adapter: global.adapter,
            preview: preview.as_ref().map(|folder| folder.path().to_owned()),
        };
        let mut part = if let Some(reports) = &args.from {
            let part = from_reports(suite, cases, reports, &options, &terms)?;
            output.text(&part.cases.iter().map(line).collect::<String>());
            part
        } else {
            options.task = Task::Bless(terms);
            select::run_suite(&mut pool, (suite, cases), &options, output, "Drawing", &line)
        };
        renames.extend(renames::compare(&orphans, &take_newcomers(&mut part)));
        results.absorb(part);
    }
    selected.conclude(&mut results, &options);
    // Before any orphan goes.
    output.text(&renames.iter().map(|line| terminal::status(WARN, "Renamed?", line)).collect::<String>());
    let pruned = if args.prune { prune::prune(&selected, args, &mut results, output) } else { Vec::new() };
    output.text(&terminal::summary(&results));
    let count = results.cases.iter().map(|case| case.blessed.len()).sum();
    output.text(&terminal::status(GOOD, if args.dry_run { "Would write" } else { "Wrote" }, &plural(count, "golden")));
    results.warnings.extend(renames);
    let mut document = serde_json::to_value(&results).unwrap_or_default();
    document["pruned"] = pruned.into();
    document["dry_run"] = args.dry_run.into();
    output.json(&document);
    Ok(results.exit_code())
}

fn case_lines(outcome: &Outcome, dry_run: bool) -> String {
    let verb = if dry_run { "Would bless" } else { "Blessed" };
    let mut text = String::new();
    for blessed in &outcome.blessed {
        text += &terminal::status(GOOD, verb, &format!("{} ({})", blessed.file, blessed.change));
    }
    text + &if outcome.status == Status::Pass { terminal::remarks_of(outcome) } else { terminal::case_line(outcome) }
}

fn take_newcomers(results: &mut Results) -> Vec<Newcomer> {
    let blessed = results.cases.iter_mut().flat_map(|case| &mut case.blessed);
    blessed
        .filter_map(|blessed| Some(Newcomer { picture: blessed.new_picture.take()?, golden: blessed.file.clone() }))
        .collect()
}

fn from_reports(
    suite: &Suite,
    cases: &[CaseFile],
    reports: &Path,
    options: &Options,
    terms: &Terms,
) -> Result<Results> {
    let earlier = ReportFolder::new(reports).read_checked()?;
    saved::check_suite(suite, &earlier, terms)?;
    let names: HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    let mut cases: Vec<Outcome> = earlier
        .cases
        .into_iter()
        .filter(|case| (case.guest || names.contains(case.name.as_str())) && options.selects(&case.tags))
        .collect();
    if cases.is_empty() && !names.is_empty() {
        return Err(problem!("the run in {} has none of these cases", paths::shown(reports))
            .help("name the report of a run that checked them"));
    }
    for case in cases.iter_mut().filter(|case| !case.guest) {
        if case.pending.is_empty() {
            // A run keeps no frame for a golden that failed under `--set` or `--bug`.
            if case.status == Status::Fail && case.failed_checks().any(|check| check.kind == "golden") {
                case.warnings.push(Problem::from(Refusal::Overridden).message);
            }
            continue;
        }
        match saved::accept(suite, reports, case, terms) {
            Ok(blessed) => {
                case.blessed = blessed;
                case.status = Status::Pass;
            }
            Err(Refusal::Error(problem)) => case.set_error(problem),
            Err(refusal) => case.warnings.push(Problem::from(refusal).message),
        }
        case.evidence = None;
        case.findings.clear();
        case.pending.clear();
        case.checks.retain(|check| check.kind != "golden");
    }
    Ok(Results { adapter: earlier.adapter, cases, ..Results::default() })
}
