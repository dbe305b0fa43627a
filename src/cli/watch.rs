//! `run --watch`: runs again only the cases that a saved file affects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::{RecursiveMode, Watcher};

use super::args::Run;
use super::output::Output;
use super::{run, select};
use crate::outcome::{Outcome, Results};
use crate::paths;
use crate::problem::{Result, problem};
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, NOTE};
use crate::runner::pool::Pool;
use crate::runner::protocol::Options;
use crate::suite::discover::CaseFile;
use crate::suite::{CONFIG_FILE, Suite};

/// Editors save in several steps; they are over after this long without another.
const QUIET: Duration = Duration::from_millis(100);

fn is_affected(suite: &Suite, case: &CaseFile, inputs: &[PathBuf], changed: &Path) -> bool {
    let golden =
        changed.strip_prefix(&suite.golden).ok().map(|_| paths::relative(&changed.with_extension(""), &suite.golden));
    let own_golden = golden
        .is_some_and(|name| name.strip_prefix(&case.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('@')));
    own_golden
        || changed == case.path
        || changed == suite.root.join(CONFIG_FILE)
        || inputs.iter().any(|input| input == changed)
}

pub(super) fn watch(args: &Run, options: &Options, pool: &mut Pool, output: Output) -> Result<u8> {
    let (sender, events) = std::sync::mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        event
            .into_iter()
            .filter(|event| !event.kind.is_access())
            .flat_map(|event| event.paths)
            .for_each(|path| drop(sender.send(path)));
    })
    .map_err(|error| problem!("cannot watch for changes: {error}"))?;
    // By case file; `None` for one that a tag filter leaves out.
    let mut known: BTreeMap<PathBuf, Option<Outcome>> = BTreeMap::new();
    let (mut watched, mut changed, mut problems) = (BTreeSet::new(), Vec::<PathBuf>::new(), None);
    let mut follow = |folder: &Path, mode| {
        if !watched.contains(folder) && watcher.watch(folder, mode).is_ok() {
            watched.insert(folder.to_owned());
        }
    };
    loop {
        let selected = select::select(&args.selection);
        let mut shown = selected.results.clone();
        let mut ran = problems.replace(shown.errors.len()) != Some(shown.errors.len());
        for (suite, cases) in &selected.suites {
            [&suite.cases, &suite.golden].into_iter().for_each(|folder| follow(folder, RecursiveMode::Recursive));
            cases
                .iter()
                .filter_map(|case| case.path.parent())
                .chain([&*suite.root])
                .for_each(|folder| follow(folder, RecursiveMode::NonRecursive));
            let stale = |case: &&CaseFile| {
                let inputs = |outcome: &Option<Outcome>| {
                    outcome
                        .iter()
                        .flat_map(|outcome| outcome.inputs.iter().chain(&options.image).cloned())
                        .collect::<Vec<_>>()
                };
                known
                    .get(&case.path)
                    .map(inputs)
                    .is_none_or(|inputs| changed.iter().any(|path| is_affected(suite, case, &inputs, path)))
            };
            let due: Vec<CaseFile> = cases.iter().filter(stale).cloned().collect();
            if due.is_empty() {
                continue;
            }
            let _lock = select::lock(suite);
            ReportFolder::new(&suite.reports)
                .clean(|name| known.is_empty() || due.iter().any(|case| case.name == name));
            let part = run::check(pool, suite, &due, options, output);
            known.extend(
                due.iter().map(|case| {
                    (case.path.clone(), part.cases.iter().find(|outcome| outcome.name == case.name).cloned())
                }),
            );
            let inputs = part.cases.iter().flat_map(|case| &case.inputs).chain(&options.image);
            inputs.filter_map(|input| input.parent()).for_each(|folder| follow(folder, RecursiveMode::NonRecursive));
            run::write_report(
                suite,
                &mut Results {
                    cases: cases.iter().filter_map(|case| known.get(&case.path)?.clone()).collect(),
                    ..part.clone()
                },
            );
            shown.absorb(part);
            ran = true;
        }
        if known.is_empty() {
            return Err(shown.errors.pop().unwrap_or_else(|| problem!("no case matched")));
        }
        if ran {
            run::finish(&mut shown, args, &selected, output);
            let red = selected
                .suites
                .iter()
                .flat_map(|(_, cases)| cases)
                .filter_map(|case| known.get(&case.path)?.as_ref())
                .filter(|outcome| outcome.status.is_red());
            output.text(&terminal::status(
                NOTE,
                "Watching",
                &format!("for changes, with {} red in all; Ctrl-C stops", red.count()),
            ));
        }
        changed = events.recv().into_iter().chain(std::iter::from_fn(|| events.recv_timeout(QUIET).ok())).collect();
        if changed.is_empty() {
            return Err(problem!("the file watcher stopped"));
        }
    }
}
