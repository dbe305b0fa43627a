//! Picks the cases that a command is about, and runs them with progress shown.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Global, OutputFormat, Overrides, Selection};
use super::output::Output;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::plural;
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, CaseFile};
use crate::judge::GivenFrame;
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, GOOD, NOTE};
use crate::results::Setting;
use crate::results::{AdapterInfo, CaseResult, Results};
use crate::task::{Setup, SuiteTask, Tags};
use crate::worker::Pool;
use crate::worker::{Request, SuiteReply};

pub(super) struct Selected {
    pub suites: Vec<(Suite, Vec<CaseFile>)>,
    /// Holds what went wrong or was filtered out so far.
    pub results: Results,
    /// The roots of suites that were asked for and gave no case.
    pub idle_roots: Vec<PathBuf>,
    pub tags: Tags,
    /// How many cases the filters left, in all shards together.
    matched: usize,
    /// The filters that match no case.
    idle_filters: Vec<String>,
    /// The cases that the filters left out, with their suite's root.
    filtered: Vec<(PathBuf, CaseFile)>,
    /// The cases of other shards, with their suite's root.
    pub elsewhere: Vec<(PathBuf, CaseFile)>,
}

/// What the command line is held against, of a case that may not have been run.
#[derive(Default)]
struct Header {
    tags: Vec<String>,
    parameters: Vec<String>,
    /// It did not load, or failed in some other way.
    is_broken: bool,
}

impl Header {
    fn of(outcome: &CaseResult) -> Self {
        Self {
            tags: outcome.tags.clone(),
            parameters: outcome.parameters.clone(),
            is_broken: outcome.error.is_some(),
        }
    }

    fn read(root: &Path, case: &CaseFile) -> Result<Self> {
        let loaded = crate::case::Case::load(Suite::open(root)?.into(), &case.path, &[])?;
        Ok(Self {
            tags: loaded.about.tags.iter().map(|tag| tag.0.clone()).collect(),
            parameters: loaded.parameter_names().map(str::to_owned).collect(),
            is_broken: false,
        })
    }
}

fn matches(name: &str, filter: &str) -> bool {
    let filter = filter.replace('\\', "/");
    filter
        .trim_end_matches(".toml")
        .split('*')
        .try_fold(name, |rest, part| {
            rest.split_once(part).map(|(_, after)| after)
        })
        .is_some()
}

pub(super) fn select(selection: &Selection) -> Selected {
    let discover::Discovered {
        mut suites,
        problems,
        warnings,
        idle_roots,
    } = discover::discover(&selection.paths);
    let mut results = Results {
        errors: problems,
        warnings,
        shard: selection.shard,
        ..Results::default()
    };
    let mut idle_filters = selection.filter.clone();
    idle_filters.retain(|filter| {
        !suites
            .iter()
            .flat_map(|(_, cases)| cases)
            .any(|case| matches(&case.name, filter))
    });
    let mut names = Vec::new();
    let mut filtered = Vec::new();
    let mut elsewhere = Vec::new();
    for (suite, cases) in &mut suites {
        let is_left_out = |case: &mut CaseFile| {
            !selection.filter.is_empty()
                && !selection
                    .filter
                    .iter()
                    .any(|filter| matches(&case.name, filter))
        };
        filtered.extend(
            cases
                .extract_if(.., is_left_out)
                .map(|case| (suite.root.clone(), case)),
        );
        names.extend(cases.iter().map(|case| case.name.clone()));
        let others = cases.extract_if(.., |case| {
            selection
                .shard
                .is_some_and(|shard| !shard.holds(&case.name))
        });
        elsewhere.extend(others.map(|case| (suite.root.clone(), case)));
    }
    results.filtered_out = filtered.len();
    results.selection = selection
        .shard
        .map(|_| paths::digest(format!("{names:?}{:?}", selection.tag).as_bytes()));
    Selected {
        suites,
        results,
        idle_roots,
        tags: Tags(selection.tag.clone()),
        matched: names.len(),
        idle_filters,
        filtered,
        elsewhere,
    }
}

impl Selected {
    /// `--image` stands in for one case's frame.
    pub(super) fn image(&self, image: Option<&PathBuf>) -> Result<Option<GivenFrame>> {
        match image {
            Some(_) if self.matched > 1 => Err(problem!(
                "--image needs exactly one case, but {} match",
                self.matched
            )),
            _ => Ok(image.map(|path| GivenFrame::File(paths::absolute(path)))),
        }
    }

    /// What is wrong with the command line, now that the cases have been read. A shard may be empty.
    fn verify(&self, results: &Results, named: &[Setting]) -> Vec<Problem> {
        let mut cases: Vec<Header> = results.cases.iter().map(Header::of).collect();
        // Other shards' cases are read only if this one's leave something unaccounted for.
        if cases.is_empty()
            || !unknown_parameters(&cases, named).is_empty()
            || !idle_tags(&cases, &self.tags).is_empty()
        {
            let others = self
                .elsewhere
                .iter()
                .map(|(root, case)| Header::read(root, case).unwrap_or_default());
            cases.extend(others.filter(|case| self.tags.select(&case.tags)));
        }
        if cases.is_empty() && !results.errors.is_empty() {
            return Vec::new();
        }
        let filters = self.idle_filters.iter().map(|filter| ("--filter", filter));
        let mut tags = if self.matched > 0 {
            idle_tags(&cases, &self.tags)
        } else {
            Vec::new()
        };
        if !tags.is_empty() && !cases.is_empty() {
            // A tag is no mistake if it is only the filters that leave its cases out.
            let filtered: Vec<Header> = self
                .filtered
                .iter()
                .filter_map(|(root, case)| Header::read(root, case).ok())
                .collect();
            tags.retain(|tag| !filtered.iter().any(|case| case.tags.contains(tag)));
        }
        let tags = tags.into_iter().map(|tag| ("--tag", tag));
        let idle = |(flag, word): (&str, &String)| {
            problem!("no case matched `{flag} {word}`").help("correct it, or leave it out")
        };
        let mut problems: Vec<Problem> = filters.chain(tags).map(idle).collect();
        if cases.is_empty() && problems.is_empty() {
            problems.push(
                problem!("no case matched")
                    .help("cases are .toml files; `rendercheck init` makes a first suite"),
            );
        }
        problems.extend(unknown_parameters(&cases, named));
        problems
    }

    /// Adds what can be said of a command only once its cases have been run.
    /// `named` are the parameters that it sets or sweeps.
    pub(super) fn conclude(&self, results: &mut Results, named: &[Setting]) {
        results.errors.extend(self.verify(results, named));
        results.warn_if_all_skipped();
    }
}

fn idle_tags<'a>(cases: &[Header], tags: &'a Tags) -> Vec<&'a String> {
    tags.0
        .iter()
        .filter(|tag| !cases.iter().any(|case| case.tags.contains(tag)))
        .collect()
}

fn unknown_parameters(cases: &[Header], named: &[Setting]) -> Vec<Problem> {
    if cases.iter().all(|case| case.is_broken) {
        return Vec::new();
    }
    let known: BTreeSet<&String> = cases.iter().flat_map(|case| &case.parameters).collect();
    let unknown = named
        .iter()
        .filter(|setting| !known.contains(&setting.name));
    unknown
        .map(|setting| {
            Problem::unknown("parameter", &setting.name, &known).context("on the command line")
        })
        .collect()
}

pub(super) fn lock(reports: &Path) -> Option<std::fs::File> {
    ReportFolder::new(reports).lock(|| {
        Output::error(&terminal::status(
            NOTE,
            "Blocking",
            "waiting for another rendercheck in this suite",
        ))
    })
}

/// Runs one suite's cases, printing `line` for each as it ends.
pub(super) fn run_suite<T: SuiteTask + Into<Request>>(
    pool: &mut Pool,
    (suite, cases): (&Suite, &[CaseFile]),
    task: T,
    setup: &Setup,
    output: Output,
    verb: &str,
    line: &dyn Fn(&CaseResult) -> String,
) -> SuiteReply<T::Detail> {
    output.text(&terminal::status(
        GOOD,
        verb,
        &format!(
            "{} in {}",
            plural(cases.len(), "case"),
            paths::shown(&suite.root)
        ),
    ));
    let bar = if output.0 == OutputFormat::Text {
        ProgressBar::new(cases.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    bar.set_style(
        ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:30}] {pos}/{len}")
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> "),
    );
    bar.set_prefix(verb.to_owned());
    // Lines go out in bursts: a write for each would cost more than drawing the case.
    let (mut waiting, mut written, mut named) =
        (String::new(), None::<Instant>, AdapterInfo::none());
    let results = pool.check(task, suite, cases, setup, &mut |outcome, adapter| {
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

/// The one case that a command is about.
pub(super) struct OneCase {
    pub suite: Suite,
    pub file: CaseFile,
    pub setup: Setup,
}

pub(super) fn one_case(path: &Path, overrides: &Overrides, global: &Global) -> Result<OneCase> {
    let (suite, file) = discover::one_case(path)?;
    // Checked before anything is written.
    if !overrides.set.is_empty() {
        let header = Header::read(&suite.root, &file)?;
        if let Some(problem) = unknown_parameters(&[header], &overrides.set)
            .into_iter()
            .next()
        {
            return Err(problem);
        }
    }
    Ok(OneCase {
        suite,
        file,
        setup: global.setup_with(overrides),
    })
}
