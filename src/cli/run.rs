//! `run` and `audit`.

use std::collections::HashSet;
use std::path::Path;

use super::args::{Global, Run, Selection};
use super::output::Output;
use super::provenance;
use super::publish::{self, Part, Publisher};
use super::select::{self, Selected};
use crate::golden::orphans;
use crate::golden::renames::{self, Newcomer};
use crate::outcome::{Outcome, Results};
use crate::paths;
use crate::problem::Result;
use crate::report::folder::{INDEX, ReportFolder};
use crate::report::terminal::{self, BAD, NOTE};
use crate::runner::pool::Pool;
use crate::runner::protocol::{Options, Task};
use crate::suite::Suite;
use crate::suite::discover::CaseFile;
use crate::sweep::Strategy;
use crate::words::{plural, shell_path, shell_word};

pub(super) fn run(args: &Run, global: &Global, output: Output) -> Result<u8> {
    let selected = select::select(&args.selection);
    let publisher = Publisher::open(&selected, &args.ci)?;
    let options = Options {
        settings: args.overrides.set.clone(),
        bug: args.overrides.bug,
        image: selected.image(args.image.as_ref())?,
        tags: args.selection.tag.clone(),
        sweeps: args.sweep.clone(),
        strategy: Strategy { samples: args.samples, seed: args.seed, search: args.search },
        repeats: args.repeat.map_or(0, |times| times.get() - 1),
        bundle: args.bundle,
        timings: args.timings,
        list_inputs: args.watch || args.selection.shard.is_some(),
        ..global.options(Task::Run)
    };
    let mut pool = Pool::new(global.jobs);
    if args.watch {
        drop(publisher);
        return super::watch::watch(args, &options, &mut pool, output);
    }
    for (suite, _) in &selected.suites {
        ReportFolder::new(&suite.reports).clean(|_| true);
    }
    let mut results = selected.results.clone();
    let mut parts = Vec::new();
    for (suite, cases) in &selected.suites {
        parts.push(Part::absorbed(suite, check(&mut pool, suite, cases, &options, output), &mut results));
    }
    selected.conclude(&mut results, &options);
    if results.shard.is_some() {
        results.provenance = provenance::record(&selected, &options, &mut results);
    }
    publisher.publish(&mut results, &parts);
    drop(publisher);
    publish::for_ci(&mut results, &args.ci, output);
    print(&results, args, &selected, output);
    Ok(results.exit_code())
}

/// Runs the cases, looking for orphans meanwhile.
pub(super) fn check(pool: &mut Pool, suite: &Suite, cases: &[CaseFile], options: &Options, output: Output) -> Results {
    std::thread::scope(|scope| {
        let orphans = scope.spawn(|| orphans::find(suite, &cases.iter().map(|case| case.name.as_str()).collect()));
        let mut results = select::run_suite(pool, (suite, cases), options, output, "Checking", &terminal::case_line);
        let orphans = orphans.join().unwrap_or_default();
        results.orphans =
            orphans.iter().filter_map(|orphan| orphan.files().next()).map(|path| paths::shown(path)).collect();
        results.warnings.extend(renames::compare(&orphans, &newcomers(suite, &results)));
        results
    })
}

/// The frames that have no golden yet.
fn newcomers(suite: &Suite, results: &Results) -> Vec<Newcomer> {
    let pending = results.cases.iter().flat_map(|case| &case.pending).filter(|pending| pending.replaces.is_none());
    pending
        .map(|pending| Newcomer {
            golden: paths::shown(&suite.golden.join(format!("{}.png", pending.golden))),
            picture: suite.reports.join(&pending.file),
        })
        .collect()
}

pub(super) fn print(results: &Results, args: &Run, selected: &Selected, output: Output) {
    if args.timings {
        output.text(&terminal::timings(results));
    }
    output.text(&terminal::summary(results));
    let report = |name: &str| {
        selected.suites.iter().map(|(suite, _)| paths::shown(&suite.reports.join(name))).collect::<Vec<_>>().join(", ")
    };
    if args.timings {
        output.text(&terminal::status(NOTE, "Trace", &report("trace.json")));
    }
    if results.red().next().is_some() {
        output.text(&terminal::status(NOTE, "Report", &report(INDEX)));
    }
    output.text(
        &next_steps(results, args, selected)
            .iter()
            .map(|step| terminal::status(NOTE, "Next", step))
            .collect::<String>(),
    );
    output.json(results);
}

/// A review is of one suite, by default the one around the working folder.
fn review_commands(changed: &[&Outcome], selected: &Selected) -> String {
    let files: HashSet<&str> = changed.iter().map(|case| case.file.as_str()).collect();
    let here = Suite::root_of(&paths::absolute(Path::new(".")));
    let mut commands = Vec::new();
    for (suite, cases) in &selected.suites {
        if cases.iter().any(|case| files.contains(paths::shown(&case.path).as_str())) {
            let root =
                if suite.root == here { String::new() } else { format!(" {}", shell_path(&paths::shown(&suite.root))) };
            commands.push(format!("rendercheck review{root}"));
        }
    }
    commands.join(", then ")
}

fn next_steps(results: &Results, args: &Run, selected: &Selected) -> Vec<String> {
    let (blessable, broken): (Vec<&Outcome>, Vec<&Outcome>) =
        results.red().partition(|case| !case.pending.is_empty() && !case.fails_assertions());
    let given: String =
        args.selection.paths.iter().map(|path| format!(" {}", shell_path(&path.to_string_lossy()))).collect();
    let image = args
        .image
        .as_ref()
        .map(|image| format!(" --image {}", shell_path(&image.to_string_lossy())))
        .unwrap_or_default();
    let mut steps = Vec::new();
    if let Some(case) = broken.iter().find(|case| case.evidence.is_some() && case.adapter != "none") {
        let wrong = case.failed_checks().find_map(|check| check.verdict.rect);
        let flags = args
            .overrides
            .set
            .iter()
            .chain(case.sweep.iter().flat_map(|sweep| &sweep.simplest))
            .map(|setting| format!(" --set {}", shell_word(&setting.to_string())));
        let flags: String = flags
            .chain(args.overrides.bug.then(|| " --bug".to_owned()))
            .chain(wrong.map(|rect| format!(" --pixel {},{}", rect.x, rect.y)))
            .collect();
        steps.push(format!("to see how it was drawn: rendercheck inspect {}{flags}", shell_path(&case.file)));
    } else if let Some(case) = broken.first() {
        steps.push(format!("once it is fixed: rendercheck run {}{image}", shell_path(&case.file)));
    }
    match blessable[..] {
        [] => {}
        [case] => steps.push(format!("if the frame is right: rendercheck bless {}{image}", shell_path(&case.file))),
        _ => steps.push(format!(
            "to accept the {} one by one: {}; all at once: rendercheck bless{given}",
            plural(blessable.len(), "change"),
            review_commands(&blessable, selected),
        )),
    }
    steps.extend(
        (!results.orphans.is_empty()).then(|| format!("to remove the orphans: rendercheck bless{given} --prune")),
    );
    steps
}

pub(super) fn audit(selection: &Selection, global: &Global, output: Output) -> u8 {
    let (selected, mut pool) = (select::select(selection), Pool::new(global.jobs));
    let (mut results, options) =
        (selected.results.clone(), Options { tags: selection.tag.clone(), ..global.options(Task::Audit) });
    let line = |outcome: &Outcome| match outcome.weaknesses.len() {
        0 => terminal::case_line(outcome),
        count => terminal::status(BAD, "WEAK", &format!("{}: {}", outcome.name, plural(count, "finding"))),
    };
    for (suite, cases) in &selected.suites {
        results.absorb(select::run_suite(&mut pool, (suite, cases), &options, output, "Auditing", &line));
    }
    selected.conclude(&mut results, &options);
    let counts = results
        .cases
        .iter()
        .flat_map(|case| &case.checks)
        .filter(|check| check.kind == "audit")
        .filter_map(|check| check.verdict.measured.as_ref());
    let [noticed, changed] =
        [0, 1].map(|index| counts.clone().filter_map(|counts| counts[index].as_u64()).sum::<u64>());
    output.text(
        &(terminal::summary(&results)
            + &terminal::status(NOTE, "Noticed", &format!("{noticed} of the {changed} faults that changed a picture"))),
    );
    output.json(&results);
    results.exit_code()
}
