//! Picks the cases that a command is about, and runs them with progress shown.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Format, Global, Overrides, Selection};
use super::output::Output;
use crate::outcome::{Outcome, Results};
use crate::paths;
use crate::problem::{Problem, Result, problem};
use crate::render::adapter::AdapterInfo;
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, GOOD, NOTE};
use crate::runner::pool::Pool;
use crate::runner::protocol::{Options, Task};
use crate::suite::Suite;
use crate::suite::discover::{self, CaseFile};
use crate::words::plural;

pub(super) struct Selected {
    pub suites: Vec<(Suite, Vec<CaseFile>)>,
    /// Holds what went wrong or was filtered out so far.
    pub results: Results,
    /// How many cases the filters left, in all shards together.
    matched: usize,
    /// The cases of other shards, with their suite's root.
    elsewhere: Vec<(PathBuf, CaseFile)>,
}

fn matches(name: &str, filter: &str) -> bool {
    let filter = filter.replace('\\', "/");
    filter
        .trim_end_matches(".toml")
        .split('*')
        .try_fold(name, |rest, part| rest.split_once(part).map(|(_, after)| after))
        .is_some()
}

pub(super) fn select(selection: &Selection) -> Selected {
    let discover::Found { mut suites, problems } = discover::discover(&selection.paths);
    let (mut results, mut names) =
        (Results { errors: problems, shard: selection.shard, ..Results::default() }, Vec::new());
    let mut elsewhere = Vec::new();
    for (suite, cases) in &mut suites {
        let found = cases.len();
        cases.retain(|case| {
            selection.filter.is_empty() || selection.filter.iter().any(|filter| matches(&case.name, filter))
        });
        results.filtered_out += found - cases.len();
        names.extend(cases.iter().map(|case| case.name.clone()));
        let others = cases.extract_if(.., |case| selection.shard.is_some_and(|shard| !shard.holds(&case.name)));
        elsewhere.extend(others.map(|case| (suite.root.clone(), case)));
    }
    results.selection = selection.shard.map(|_| paths::digest(format!("{names:?}{:?}", selection.tag).as_bytes()));
    Selected { suites, results, matched: names.len(), elsewhere }
}

impl Selected {
    /// `--image` stands in for one case's frame.
    pub(super) fn image(&self, image: Option<&PathBuf>) -> Result<Option<PathBuf>> {
        match image {
            Some(_) if self.matched > 1 => Err(problem!("--image needs exactly one case, but {} match", self.matched)),
            _ => Ok(image.map(|path| paths::absolute(path))),
        }
    }

    /// What is wrong with the command line, now that the cases have been read. A shard may be empty.
    pub(super) fn verify(&self, results: &Results, options: &Options) -> Vec<Problem> {
        let mut cases: Vec<Outcome> = Vec::new();
        if results.cases.is_empty() || !unknown_parameters(results.cases.iter(), options).is_empty() {
            let tagged =
                |case: &Outcome| options.tags.is_empty() || case.tags.iter().any(|tag| options.tags.contains(tag));
            cases.extend(
                self.elsewhere.iter().map(|(root, case)| header(root, case).unwrap_or_default()).filter(tagged),
            );
        }
        if results.cases.is_empty() && cases.is_empty() {
            let help = if results.filtered_out > 0 {
                "check --filter and --tag"
            } else {
                "cases are .toml files; `rendercheck init` makes a first suite"
            };
            return results.errors.is_empty().then(|| problem!("no case matched").help(help)).into_iter().collect();
        }
        unknown_parameters(results.cases.iter().chain(&cases), options)
    }
}

/// A case's tags and parameters, without running it.
fn header(root: &Path, case: &CaseFile) -> Result<Outcome> {
    let loaded = crate::case::Case::load(Suite::open(root)?.into(), &case.path, &[])?;
    let tags = loaded.about.tags.iter().map(|tag| tag.0.clone()).collect();
    Ok(Outcome { tags, parameters: loaded.parameter_names().map(str::to_owned).collect(), ..Outcome::default() })
}

fn unknown_parameters<'a>(mut cases: impl Iterator<Item = &'a Outcome> + Clone, options: &Options) -> Vec<Problem> {
    let known: BTreeSet<&String> = cases.clone().flat_map(|case| &case.parameters).collect();
    let unread = cases.all(|case| case.error.is_some());
    let unknown =
        options.settings.iter().chain(&options.sweeps).filter(|setting| !known.contains(&setting.name) && !unread);
    unknown.map(|setting| Problem::unknown("parameter", &setting.name, &known).context("on the command line")).collect()
}

pub(super) fn lock(suite: &Suite) -> Option<std::fs::File> {
    ReportFolder::new(&suite.reports)
        .lock(|| Output::error(&terminal::status(NOTE, "Blocking", "waiting for another rendercheck in this suite")))
}

/// Runs one suite's cases, printing `line` for each as it ends.
pub(super) fn run_suite(
    pool: &mut Pool,
    (suite, cases): (&Suite, &[CaseFile]),
    options: &Options,
    output: Output,
    verb: &str,
    line: &dyn Fn(&Outcome) -> String,
) -> Results {
    output.text(&terminal::status(
        GOOD,
        verb,
        &format!("{} in {}", plural(cases.len(), "case"), paths::shown(&suite.root)),
    ));
    let bar = if output.0 == Format::Text { ProgressBar::new(cases.len() as u64) } else { ProgressBar::hidden() };
    bar.set_style(
        ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:30}] {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> "),
    );
    bar.set_prefix(verb.to_owned());
    // Lines go out in bursts: a write for each would cost more than drawing the case.
    let (mut waiting, mut written, mut named) = (String::new(), None::<Instant>, AdapterInfo::none());
    let results = pool.run(suite, cases, options, &mut |adapter, outcome| {
        if *adapter != named {
            named = adapter.clone();
            waiting += &terminal::adapter(adapter);
        }
        waiting.extend(outcome.map(line));
        bar.inc(1);
        if written.is_none_or(|written| written.elapsed() > Duration::from_millis(50)) {
            bar.suspend(|| output.text(&std::mem::take(&mut waiting)));
            written = Some(Instant::now());
        }
    });
    bar.finish_and_clear();
    output.text(&waiting);
    results
}

/// Runs a task on the one case that `path` names.
pub(super) fn run_one(
    path: &Path,
    overrides: &Overrides,
    global: &Global,
    task: impl FnOnce(&Suite, &CaseFile) -> Task,
) -> Result<(Outcome, AdapterInfo)> {
    let (suite, case) = discover::one_case(path)?;
    let options =
        Options { settings: overrides.set.clone(), bug: overrides.bug, ..global.options(task(&suite, &case)) };
    if !options.settings.is_empty() {
        // Checked before anything is written.
        unknown_parameters([header(&suite.root, &case)?].iter(), &options).into_iter().next().map_or(Ok(()), Err)?;
    }
    Pool::run_one(&suite, &case, &options)
}
