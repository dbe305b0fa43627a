//! `run` and `audit`.

use std::collections::HashSet;
use std::path::Path;

use super::args::{Global, RunArgs, Selection};
use super::output::Output;
use super::provenance;
use super::publish::{self, Part, Publisher};
use super::select::{self, Selected};
use crate::base::panics;
use crate::base::paths;
use crate::base::problem::Result;
use crate::base::words::{plural, shell_path, shell_word};
use crate::case::GoldenId;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::case::sweep::Strategy;
use crate::case::sweep::SweepFlags;
use crate::golden::orphans;
use crate::golden::renames::{self, Newcomer};
use crate::report::folder::{INDEX, ReportFolder};
use crate::report::terminal::{self, BAD, NOTE};
use crate::results::Setting;
use crate::results::{CaseResult, Results};
use crate::task::{AuditRequest, RunRequest, Setup};
use crate::worker::Pool;

/// What a run asks of each of its suites.
pub(super) struct RunPlan {
    pub setup: Setup,
    pub request: RunRequest,
}

impl RunPlan {
    /// The parameters that the command line sets or sweeps.
    pub(super) fn named_parameters(&self) -> Vec<Setting> {
        [&self.setup.settings[..], &self.request.sweeps.sweeps].concat()
    }
}

pub(super) fn run(args: &RunArgs, global: &Global, output: Output) -> Result<u8> {
    let selected = select::select(&args.selection);
    let publisher = Publisher::open(&selected, &args.ci)?;
    let strategy = Strategy {
        samples: args.samples,
        seed: args.seed,
        search: args.search,
    };
    let plan = RunPlan {
        setup: Setup {
            timings: args.timings,
            ..global.setup_with(&args.overrides)
        },
        request: RunRequest {
            tags: selected.tags.clone(),
            given: selected.image(args.image.as_ref())?,
            sweeps: SweepFlags {
                sweeps: args.sweep.clone(),
                strategy,
            },
            repeats: args.repeat.map_or(0, |times| times.get() - 1),
            bundle: args.bundle,
            lists_inputs: args.watch || args.selection.shard.is_some(),
        },
    };
    let mut pool = Pool::new(global.jobs);
    if args.watch {
        drop(publisher);
        return super::watch::watch(args, &plan, &mut pool, output);
    }
    for (suite, _) in &selected.suites {
        ReportFolder::new(&suite.reports).clean(|_| true);
    }
    let mut results = selected.results.clone();
    let mut parts = Vec::new();
    for (suite, cases) in &selected.suites {
        parts.push(Part::absorbed(
            suite,
            check(&mut pool, suite, cases, &plan, output),
            &mut results,
        ));
    }
    selected.conclude(&mut results, &plan.named_parameters());
    if results.shard.is_some() {
        results.provenance = provenance::record(&selected, &plan, &mut results);
    }
    publisher.publish(&mut results, &parts);
    drop(publisher);
    publish::for_ci(&mut results, &args.ci, output);
    print(&results, args, &selected, output);
    Ok(results.exit_code())
}

/// Runs the cases, looking for orphans meanwhile.
pub(super) fn check(
    pool: &mut Pool,
    suite: &Suite,
    cases: &[CaseFile],
    plan: &RunPlan,
    output: Output,
) -> Results {
    std::thread::scope(|scope| {
        let orphans = scope.spawn(|| {
            orphans::find(
                suite,
                &cases.iter().map(|case| case.name.as_str()).collect(),
            )
        });
        let mut results = select::run_suite(
            pool,
            (suite, cases),
            plan.request.clone(),
            &plan.setup,
            output,
            "Checking",
            &terminal::case_line,
        )
        .results;
        let orphans = orphans.join().unwrap_or_else(|_| {
            results.errors.push(panics::latest());
            Vec::new()
        });
        results.orphans = orphans
            .iter()
            .filter_map(|orphan| orphan.files().next())
            .map(|path| paths::shown(path))
            .collect();
        results
            .warnings
            .extend(renames::compare(&orphans, &newcomers(suite, &results)));
        results
    })
}

/// The frames that have no golden yet.
fn newcomers(suite: &Suite, results: &Results) -> Vec<Newcomer> {
    let mut newcomers = Vec::new();
    for case in &results.cases {
        for pending in case
            .pending
            .iter()
            .filter(|pending| pending.replaces.is_none())
        {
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

pub(super) fn print(results: &Results, args: &RunArgs, selected: &Selected, output: Output) {
    if args.timings {
        output.text(&terminal::timings(results));
    }
    output.text(&terminal::summary(results));
    let report = |name: &str| {
        selected
            .suites
            .iter()
            .map(|(suite, _)| paths::shown(&suite.reports.join(name)))
            .collect::<Vec<_>>()
            .join(", ")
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
fn review_commands(changed: &[&CaseResult], selected: &Selected) -> String {
    let files: HashSet<&str> = changed.iter().map(|case| case.file.as_str()).collect();
    let here = Suite::root_of(&paths::absolute(Path::new(".")));
    let mut commands = Vec::new();
    for (suite, cases) in &selected.suites {
        if cases
            .iter()
            .any(|case| files.contains(paths::shown(&case.path).as_str()))
        {
            let root = if suite.root == here {
                String::new()
            } else {
                format!(" {}", shell_path(&paths::shown(&suite.root)))
            };
            commands.push(format!("rendercheck review{root}"));
        }
    }
    commands.join(", then ")
}

fn next_steps(results: &Results, args: &RunArgs, selected: &Selected) -> Vec<String> {
    let (blessable, broken): (Vec<&CaseResult>, Vec<&CaseResult>) =
        results.red().partition(|case| case.is_blessable());
    let given: String = args
        .selection
        .paths
        .iter()
        .map(|path| format!(" {}", shell_path(&path.to_string_lossy())))
        .collect();
    let image = args
        .image
        .as_ref()
        .map(|image| format!(" --image {}", shell_path(&image.to_string_lossy())))
        .unwrap_or_default();
    let mut steps = Vec::new();
    if let Some(case) = broken
        .iter()
        .find(|case| case.evidence.is_some() && case.used_an_adapter())
    {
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
        steps.push(format!(
            "to see how it was drawn: rendercheck inspect {}{flags}",
            shell_path(&case.file)
        ));
    } else if let Some(case) = broken.first() {
        steps.push(format!(
            "once it is fixed: rendercheck run {}{image}",
            shell_path(&case.file)
        ));
    }
    match blessable[..] {
        [] => {}
        [case] => steps.push(format!(
            "if the frame is right: rendercheck bless {}{image}",
            shell_path(&case.file)
        )),
        _ => steps.push(format!(
            "to accept the {} one by one: {}; all at once: rendercheck bless{given}",
            plural(blessable.len(), "change"),
            review_commands(&blessable, selected),
        )),
    }
    steps.extend(
        (!results.orphans.is_empty())
            .then(|| format!("to remove the orphans: rendercheck bless{given} --prune")),
    );
    steps
}

pub(super) fn audit(selection: &Selection, global: &Global, output: Output) -> u8 {
    let (selected, mut pool) = (select::select(selection), Pool::new(global.jobs));
    let mut results = selected.results.clone();
    let line = |outcome: &CaseResult| match outcome.weaknesses.len() {
        0 => terminal::case_line(outcome),
        count => terminal::status(
            BAD,
            "WEAK",
            &format!("{}: {}", outcome.name, plural(count, "finding")),
        ),
    };
    let mut noticed = 0;
    let mut changed = 0;
    for (suite, cases) in &selected.suites {
        let request = AuditRequest {
            tags: selected.tags.clone(),
        };
        let reply = select::run_suite(
            &mut pool,
            (suite, cases),
            request,
            &global.setup(),
            output,
            "Auditing",
            &line,
        );
        results.absorb(reply.results);
        for score in reply.details {
            noticed += score.noticed;
            changed += score.changed;
        }
    }
    selected.conclude(&mut results, &[]);
    output.text(
        &(terminal::summary(&results)
            + &terminal::status(
                NOTE,
                "Noticed",
                &format!("{noticed} of the {changed} faults that changed a picture"),
            )),
    );
    output.json(&results);
    results.exit_code()
}
