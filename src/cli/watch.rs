//! `run --watch`: runs again only the cases that a saved file affects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::args::RunArgs;
use super::output::Output;
use super::publish::{self, Part, Publisher};
use super::run;
use super::run::RunPlan;
use super::select::{self, Selected};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::GoldenId;
use crate::case::suite::discover::CaseFile;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, NOTE};
use crate::results::{CaseResult, Results};
use crate::worker::Pool;

/// Editors save in several steps; they are over after this long without another.
const QUIET: Duration = Duration::from_millis(100);

fn is_affected(suite: &Suite, case: &CaseFile, inputs: &[PathBuf], changed: &Path) -> bool {
    let golden = changed
        .strip_prefix(&suite.golden)
        .ok()
        .map(|_| paths::relative(&changed.with_extension(""), &suite.golden));
    let own_golden = golden.is_some_and(|name| GoldenId::parse(&case.name, &name).is_some());
    own_golden
        || changed == case.path
        || changed == suite.root.join(CONFIG_FILE)
        || inputs.iter().any(|input| input == changed)
}

/// The last outcome of each case file; `None` for one that a tag filter leaves out.
type Known = BTreeMap<PathBuf, Option<CaseResult>>;

fn due_cases(
    suite: &Suite,
    cases: &[CaseFile],
    known: &Known,
    changed: &[PathBuf],
    image: Option<&PathBuf>,
) -> Vec<CaseFile> {
    let is_due = |case: &&CaseFile| {
        let Some(outcome) = known.get(&case.path) else {
            return true;
        };
        let inputs: Vec<PathBuf> = outcome
            .iter()
            .flat_map(|outcome| outcome.inputs.iter().chain(image).cloned())
            .collect();
        changed
            .iter()
            .any(|path| is_affected(suite, case, &inputs, path))
    };
    cases.iter().filter(is_due).cloned().collect()
}

/// The work after one save. It prints what it ran, and its files tell of every case.
struct Round<'a> {
    args: &'a RunArgs,
    plan: &'a RunPlan,
    output: Output,
    selected: &'a Selected,
    /// For each suite.
    due: &'a [Vec<CaseFile>],
}

impl Round<'_> {
    fn run(&self, pool: &mut Pool, known: &mut Known) -> Result<()> {
        let Self {
            args,
            plan,
            output,
            selected,
            due,
        } = *self;
        let publisher = Publisher::open(selected, &args.ci)?;
        let mut fresh = selected.results.clone();
        let mut whole = selected.results.clone();
        let mut parts = Vec::new();
        for ((suite, cases), due) in selected.suites.iter().zip(due) {
            ReportFolder::new(&suite.reports)
                .clean(|name| known.is_empty() || due.iter().any(|case| case.name == name));
            let ran = if due.is_empty() {
                Results::default()
            } else {
                run::check(pool, suite, due, plan, output)
            };
            for case in due {
                known.insert(
                    case.path.clone(),
                    ran.cases
                        .iter()
                        .find(|outcome| outcome.name == case.name)
                        .cloned(),
                );
            }
            let cases = cases
                .iter()
                .filter_map(|case| known.get(&case.path)?.clone())
                .collect();
            parts.push(Part::absorbed(
                suite,
                Results {
                    cases,
                    ..ran.clone()
                },
                &mut whole,
            ));
            fresh.absorb(ran);
        }
        selected.conclude(&mut whole, &plan.named_parameters());
        publisher.publish(&mut whole, &parts);
        publish::for_ci(&mut whole, &args.ci, output);
        if known.is_empty() {
            return Err(whole
                .errors
                .pop()
                .unwrap_or_else(|| problem!("no case matched")));
        }
        let status = format!(
            "for changes, with {} red in all; Ctrl-C stops",
            whole.red().count() + whole.errors.len()
        );
        run::print(
            &Results {
                errors: whole.errors,
                warnings: whole.warnings,
                ..fresh
            },
            args,
            selected,
            output,
        );
        output.text(&terminal::status(NOTE, "Watching", &status));
        Ok(())
    }
}

pub(super) fn watch(args: &RunArgs, plan: &RunPlan, pool: &mut Pool, output: Output) -> Result<u8> {
    let (sender, events) = std::sync::mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        event
            .into_iter()
            .filter(|event| !event.kind.is_access())
            .flat_map(|event| event.paths)
            .for_each(|path| drop(sender.send(path)));
    })
    .map_err(|error| problem!("cannot watch for changes: {error}"))?;
    let image = args.image.as_deref().map(paths::absolute);
    let mut known = Known::new();
    let mut watched = BTreeSet::new();
    let mut changed = Vec::new();
    let mut last_found = None;
    let mut follow = |folder: &Path, mode| {
        if !watched.contains(folder) && watcher.watch(folder, mode).is_ok() {
            watched.insert(folder.to_owned());
        }
    };
    loop {
        let selected = select::select(&args.selection);
        for (suite, cases) in &selected.suites {
            follow(&suite.cases, RecursiveMode::Recursive);
            follow(&suite.golden, RecursiveMode::Recursive);
            for folder in cases
                .iter()
                .filter_map(|case| case.path.parent())
                .chain([&*suite.root])
            {
                follow(folder, RecursiveMode::NonRecursive);
            }
        }
        let due: Vec<Vec<CaseFile>> = selected
            .suites
            .iter()
            .map(|(suite, cases)| due_cases(suite, cases, &known, &changed, image.as_ref()))
            .collect();
        let case_count: usize = selected.suites.iter().map(|(_, cases)| cases.len()).sum();
        let found = Some((case_count, selected.results.errors.len()));
        if std::mem::replace(&mut last_found, found) != found
            || due.iter().any(|cases| !cases.is_empty())
        {
            Round {
                args,
                plan,
                output,
                selected: &selected,
                due: &due,
            }
            .run(pool, &mut known)?;
        }
        let inputs = known
            .values()
            .flatten()
            .flat_map(|case| &case.inputs)
            .chain(&image);
        for folder in inputs.filter_map(|input| input.parent()) {
            follow(folder, RecursiveMode::NonRecursive);
        }
        changed = events
            .recv()
            .into_iter()
            .chain(std::iter::from_fn(|| events.recv_timeout(QUIET).ok()))
            .collect();
        if changed.is_empty() {
            return Err(problem!("the file watcher stopped"));
        }
    }
}
