//! `bless`.

use std::collections::HashSet;
use std::path::Path;

use super::args::{BlessArgs, Global};
use super::output::Output;
use super::{prune, select};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::plural;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::golden::accept::{Refusal, Terms};
use crate::golden::renames::{self, Newcomer};
use crate::golden::{orphans, saved, store};
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, GOOD, WARN};
use crate::results::{CaseResult, Results, Status};
use crate::task::{BlessRequest, Tags};
use crate::worker::Pool;
use crate::worker::SuiteReply;

pub(super) fn bless(args: &BlessArgs, global: &Global, output: Output) -> Result<u8> {
    let selected = select::select(&args.selection);
    let given = selected.image(args.image.as_ref())?;
    let mut results = selected.results.clone();
    let mut pool = Pool::new(global.jobs);
    let mut renames = Vec::new();
    let line = |outcome: &CaseResult| case_lines(outcome, args.dry_run);
    for (suite, cases) in &selected.suites {
        // A report is one suite's. It lists the failures of those inside it, without their frames.
        let is_nested = selected
            .suites
            .iter()
            .any(|(outer, _)| outer.root != suite.root && suite.root.starts_with(&outer.root));
        if is_nested && args.from.is_some() {
            continue;
        }
        let lock = if args.dry_run {
            None
        } else {
            select::lock(&suite.reports)
        };
        if lock.is_some() {
            store::remove_leftovers(suite);
        }
        let orphans = orphans::find(
            suite,
            &cases.iter().map(|case| case.name.as_str()).collect(),
        );
        let preview = if args.dry_run && !orphans.is_empty() {
            tempfile::tempdir().ok()
        } else {
            None
        };
        let terms = Terms {
            dry_run: args.dry_run,
            force: args.force,
            reason: args.reason.clone(),
            adapter: global.adapter,
            preview: preview.as_ref().map(|folder| folder.path().to_owned()),
        };
        let reply = if let Some(reports) = &args.from {
            let reply = from_reports(suite, cases, reports, &selected.tags, &terms)?;
            output.text(&reply.results.cases.iter().map(line).collect::<String>());
            reply
        } else {
            let request = BlessRequest {
                tags: selected.tags.clone(),
                given: given.clone(),
                terms,
            };
            select::run_suite(
                &mut pool,
                (suite, cases),
                request,
                &global.setup(),
                output,
                "Drawing",
                &line,
            )
        };
        let newcomers: Vec<Newcomer> = reply.details.into_iter().flatten().collect();
        renames.extend(renames::compare(&orphans, &newcomers));
        results.absorb(reply.results);
    }
    selected.conclude(&mut results, &[]);
    // Before any orphan goes.
    output.text(
        &renames
            .iter()
            .map(|line| terminal::status(WARN, "Renamed?", line))
            .collect::<String>(),
    );
    let pruned = if args.prune {
        prune::prune(&selected, args, &mut results, output)
    } else {
        Vec::new()
    };
    output.text(&terminal::summary(&results));
    let count = results.cases.iter().map(|case| case.blessed.len()).sum();
    output.text(&terminal::status(
        GOOD,
        if args.dry_run { "Would write" } else { "Wrote" },
        &plural(count, "golden"),
    ));
    results.warnings.extend(renames);
    let mut document = serde_json::to_value(&results).unwrap_or_default();
    document["pruned"] = pruned.into();
    document["dry_run"] = args.dry_run.into();
    output.json(&document);
    Ok(results.exit_code())
}

fn case_lines(outcome: &CaseResult, dry_run: bool) -> String {
    let verb = if dry_run { "Would bless" } else { "Blessed" };
    let mut text = String::new();
    for blessed in &outcome.blessed {
        text += &terminal::status(
            GOOD,
            verb,
            &format!("{} ({})", blessed.file, blessed.change),
        );
    }
    text + &if outcome.status == Status::Pass {
        terminal::remarks_of(outcome)
    } else {
        terminal::case_line(outcome)
    }
}

fn from_reports(
    suite: &Suite,
    cases: &[CaseFile],
    reports: &Path,
    tags: &Tags,
    terms: &Terms,
) -> Result<SuiteReply<Vec<Newcomer>>> {
    let earlier = ReportFolder::new(reports).read_checked()?;
    saved::check_suite(suite, &earlier, terms)?;
    let names: HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
    let mut cases: Vec<CaseResult> = earlier
        .cases
        .into_iter()
        .filter(|case| {
            (case.guest || names.contains(case.name.as_str())) && tags.select(&case.tags)
        })
        .collect();
    if cases.is_empty() && !names.is_empty() {
        return Err(problem!(
            "the run in {} has none of these cases",
            paths::shown(reports)
        )
        .help("name the report of a run that checked them"));
    }
    let mut details = Vec::new();
    for case in cases.iter_mut().filter(|case| !case.guest) {
        if case.pending.is_empty() {
            // A run keeps no frame for a golden that failed under `--set` or `--bug`.
            if case.status == Status::Fail && case.fails_golden() {
                case.warnings
                    .push(Problem::from(Refusal::Overridden).message);
            }
            continue;
        }
        match saved::accept(suite, reports, case, terms) {
            Ok(accepted) => {
                case.blessed = accepted.blessed;
                details.push(accepted.newcomers);
                case.status = Status::Pass;
            }
            Err(Refusal::Error(problem)) => case.set_error(problem),
            Err(refusal) => case.warnings.push(Problem::from(refusal).message),
        }
        case.evidence = None;
        case.findings.clear();
        case.pending.clear();
        case.drop_golden_checks();
    }
    Ok(SuiteReply {
        results: Results {
            adapter: earlier.adapter,
            cases,
            ..Results::default()
        },
        details,
    })
}
