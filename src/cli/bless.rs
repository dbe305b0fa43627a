//! `bless`.

use std::path::Path;

use super::args::{Bless, Global};
use super::output::Output;
use super::select;
use crate::golden::accept::{self, Terms};
use crate::golden::store;
use crate::outcome::{Outcome, Results, Status};
use crate::paths;
use crate::problem::Result;
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, GOOD, WARN};
use crate::runner::pool::Pool;
use crate::runner::protocol::{Options, Task};
use crate::suite::Suite;
use crate::suite::discover::CaseFile;
use crate::words::plural;

pub(super) fn bless(args: &Bless, global: &Global, output: Output) -> Result<u8> {
    let selected = select::select(&args.selection);
    let task = Task::Bless { dry_run: args.dry_run, force: args.force, reason: args.reason.clone() };
    let options = Options {
        tags: args.selection.tag.clone(),
        image: selected.image(args.image.as_ref())?,
        ..global.options(task)
    };
    let (mut results, mut pool, mut pruned) = (selected.results.clone(), Pool::new(global.jobs), Vec::new());
    let verb = |done: &'static str, planned: &'static str| if args.dry_run { planned } else { done };
    let line = |outcome: &Outcome| {
        let written = outcome.blessed.iter().map(|blessed| {
            terminal::status(GOOD, verb("Blessed", "Would bless"), &format!("{} ({})", blessed.file, blessed.change))
        });
        written.collect::<String>()
            + &if outcome.status == Status::Pass { terminal::remarks_of(outcome) } else { terminal::case_line(outcome) }
    };
    for (suite, cases) in &selected.suites {
        let lock = (!args.dry_run).then(|| select::lock(suite)).flatten();
        lock.iter().for_each(|_| store::remove_leftovers(suite));
        results.absorb(match &args.from {
            Some(reports) => from_reports(suite, cases, reports, args)
                .inspect(|part| output.text(&part.cases.iter().map(line).collect::<String>()))?,
            None => select::run_suite(&mut pool, (suite, cases), &options, output, "Drawing", &line),
        });
        for orphan in if args.prune { store::orphans(suite, &Default::default()) } else { Vec::new() } {
            match if args.dry_run { Ok(()) } else { store::remove(suite, &orphan) } {
                Ok(()) => pruned.push(paths::shown(&orphan)),
                Err(problem) => results.errors.push(problem),
            }
        }
    }
    results.errors.extend(selected.verify(&results, &options));
    output.text(
        &pruned.iter().map(|file| terminal::status(WARN, verb("Pruned", "Would prune"), file)).collect::<String>(),
    );
    output.text(&terminal::summary(&results));
    let count = results.cases.iter().map(|case| case.blessed.len()).sum();
    output.text(&terminal::status(GOOD, verb("Wrote", "Would write"), &plural(count, "golden")));
    let mut document = serde_json::to_value(&results).unwrap_or_default();
    (document["pruned"], document["dry_run"]) = (pruned.into(), args.dry_run.into());
    output.json(&document);
    Ok(results.exit_code())
}

fn from_reports(suite: &Suite, cases: &[CaseFile], reports: &Path, args: &Bless) -> Result<Results> {
    let earlier = ReportFolder::new(reports).read_results()?;
    let terms = Terms { dry_run: args.dry_run, force: args.force, reason: args.reason.clone() };
    let names: std::collections::HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    let tagged =
        |case: &Outcome| args.selection.tag.is_empty() || case.tags.iter().any(|tag| args.selection.tag.contains(tag));
    let mut cases: Vec<Outcome> =
        earlier.cases.into_iter().filter(|case| names.contains(case.name.as_str()) && tagged(case)).collect();
    for case in &mut cases {
        if case.pending.is_empty() {
            let was_overridden = case.failed_checks().any(|check| check.kind == "golden");
            let why = "a frame drawn with --set or --bug cannot be accepted; a golden is of the case as written";
            case.warnings.extend(was_overridden.then(|| why.to_owned()));
            continue;
        }
        match accept::accept(suite, reports, case, &terms) {
            Ok(blessed) => (case.blessed, case.status) = (blessed, Status::Pass),
            Err(problem) if case.fails_assertions() && !args.force => {
                case.warnings.push(problem.to_string().replace('\n', "; "))
            }
            Err(problem) => case.set_error(problem),
        }
        (case.evidence, case.findings, case.pending) = (None, Vec::new(), Vec::new());
        case.checks.retain(|check| check.kind != "golden");
    }
    Ok(Results { adapter: earlier.adapter, cases, ..Results::default() })
}
