//! Finds the filters, tags and parameters on the command line that no case answers to.

use std::collections::BTreeSet;
use std::path::Path;

use super::Selected;
use crate::base::problem::{Problem, Result, problem};
use crate::case::Case;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::results::{CaseResult, Results, Setting};
use crate::task::Tags;

/// What the command line is held against, of a case that may not have been run.
#[derive(Default)]
pub(super) struct CaseOutline {
    tags: Vec<String>,
    parameters: Vec<String>,
    /// It did not load, or failed in some other way.
    is_broken: bool,
}

impl CaseOutline {
    fn of(result: &CaseResult) -> Self {
        Self {
            tags: result.tags.clone(),
            parameters: result.parameters.clone(),
            is_broken: result.error.is_some(),
        }
    }

    pub(super) fn read(suite_root: &Path, file: &CaseFile) -> Result<Self> {
        let suite = Suite::open(suite_root)?;
        let case = Case::load(suite.into(), file, &[])?;
        Ok(Self {
            tags: case.about.tags.iter().map(|tag| tag.0.clone()).collect(),
            parameters: case.parameter_names().map(str::to_owned).collect(),
            is_broken: false,
        })
    }
}

impl Selected {
    /// Adds what can be said of a command only once its cases have been run.
    /// `named` are the parameters that it sets or sweeps.
    pub(crate) fn conclude(&self, results: &mut Results, named: &[Setting]) {
        let mistakes = self.mistakes(results, named);
        results.errors.extend(mistakes);
        if results.errors.is_empty() {
            results.warnings.extend(self.idle_overrides());
        }
        results.warn_if_all_skipped();
    }

    fn mistakes(&self, results: &Results, named: &[Setting]) -> Vec<Problem> {
        let cases = self.outlines(results, named);
        // Those errors say why there is no case.
        if cases.is_empty() && !results.errors.is_empty() {
            return Vec::new();
        }

        let mut problems = Vec::new();
        for filter in &self.idle_filters {
            problems.push(matches_nothing("--filter", filter));
        }
        for tag in self.mistaken_tags(&cases) {
            problems.push(matches_nothing("--tag", tag));
        }
        if cases.is_empty() && problems.is_empty() {
            let help = "cases are .toml files, or pictures with --images and --goldens; `rendercheck init` makes a first suite";
            problems.push(problem!("no case matched").help(help));
        }
        problems.extend(unknown_parameters(&cases, named));
        problems
    }

    /// Of the cases that were run, and of other shards' if these leave something unaccounted for.
    fn outlines(&self, results: &Results, named: &[Setting]) -> Vec<CaseOutline> {
        let mut cases: Vec<CaseOutline> = results.cases.iter().map(CaseOutline::of).collect();
        let accounts_for_all = !cases.is_empty()
            && unknown_parameters(&cases, named).is_empty()
            && idle_tags(&cases, &self.tags).is_empty();
        if accounts_for_all {
            return cases;
        }

        for other in &self.in_other_shards {
            // If it does not load, its own shard says so.
            let outline = CaseOutline::read(&other.suite_root, &other.file).unwrap_or_default();
            if self.tags.select(&outline.tags) {
                cases.push(outline);
            }
        }
        cases
    }

    fn mistaken_tags(&self, cases: &[CaseOutline]) -> Vec<&String> {
        if self.matched_names.is_empty() {
            return Vec::new();
        }
        let mut tags = idle_tags(cases, &self.tags);
        if tags.is_empty() || cases.is_empty() {
            return tags;
        }

        // A tag is no mistake if it is only the filters that leave its cases out.
        for case in &self.filtered_out {
            if let Ok(outline) = CaseOutline::read(&case.suite_root, &case.file) {
                tags.retain(|tag| !outline.tags.contains(tag));
            }
        }
        tags
    }
}

fn matches_nothing(flag: &str, value: &str) -> Problem {
    problem!("no case matched `{flag} {value}`").help("correct it, or leave it out")
}

/// The tags that none of the cases has.
fn idle_tags<'a>(cases: &[CaseOutline], tags: &'a Tags) -> Vec<&'a String> {
    let mut idle = Vec::new();
    for tag in &tags.0 {
        if !cases.iter().any(|case| case.tags.contains(tag)) {
            idle.push(tag);
        }
    }
    idle
}

pub(super) fn unknown_parameters(cases: &[CaseOutline], named: &[Setting]) -> Vec<Problem> {
    // A case that did not load may well have them.
    if cases.iter().all(|case| case.is_broken) {
        return Vec::new();
    }

    let known: BTreeSet<&String> = cases.iter().flat_map(|case| &case.parameters).collect();
    let mut problems = Vec::new();
    for setting in named {
        if !known.contains(&setting.name) {
            let problem = Problem::unknown("parameter", &setting.name, &known);
            problems.push(problem.context("on the command line"));
        }
    }
    problems
}
