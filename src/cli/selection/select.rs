//! Picks cases by path, filter and shard. Tags are left to the workers, which read the cases.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, CaseFile};
use crate::cli::options::Selection;
use crate::judge::GivenFrame;
use crate::results::Results;
use crate::task::Tags;

pub(crate) struct Selected {
    pub suites: Vec<SelectedSuite>,
    /// Holds what went wrong or was filtered out so far.
    pub results: Results,
    /// The roots of suites that were asked for and gave no case.
    pub idle_roots: Vec<PathBuf>,
    pub tags: Tags,
    pub in_other_shards: Vec<LeftOutCase>,
    pub(super) filtered_out: Vec<LeftOutCase>,
    /// How many cases the filters left, in all shards together.
    pub(super) matched: usize,
    /// The filters that match no case.
    pub(super) idle_filters: Vec<String>,
}

pub(crate) struct SelectedSuite {
    pub suite: Suite,
    pub cases: Vec<CaseFile>,
}

/// A case that was found, and is not to be run.
pub(crate) struct LeftOutCase {
    pub suite_root: PathBuf,
    pub file: CaseFile,
}

impl Selected {
    pub(crate) fn find(selection: &Selection) -> Self {
        let found = discover::discover(&selection.paths);
        let mut selected = Self {
            suites: Vec::new(),
            results: Results {
                errors: found.problems,
                warnings: found.warnings,
                shard: selection.shard,
                ..Results::default()
            },
            idle_roots: found.idle_roots,
            tags: Tags(selection.tag.clone()),
            in_other_shards: Vec::new(),
            filtered_out: Vec::new(),
            matched: 0,
            idle_filters: selection.filter.clone(),
        };

        let mut matched_names = Vec::new();
        for (suite, cases) in found.suites {
            selected.add_suite(suite, cases, selection, &mut matched_names);
        }

        selected.matched = matched_names.len();
        selected.results.filtered_out = selected.filtered_out.len();
        if selection.shard.is_some() {
            // By this `merge` knows that its shards divided the same cases between them.
            let identity = format!("{matched_names:?}{:?}", selection.tag);
            selected.results.selection = Some(paths::digest(identity.as_bytes()));
        }
        selected
    }

    fn add_suite(
        &mut self,
        suite: Suite,
        found: Vec<CaseFile>,
        selection: &Selection,
        matched_names: &mut Vec<String>,
    ) {
        let mut cases = Vec::new();
        for case in found {
            self.idle_filters
                .retain(|filter| !matches(&case.name, filter));

            if !passes_filters(&case.name, &selection.filter) {
                self.filtered_out.push(LeftOutCase::new(&suite, case));
                continue;
            }
            matched_names.push(case.name.clone());

            if selection.shard.is_none_or(|shard| shard.holds(&case.name)) {
                cases.push(case);
            } else {
                self.in_other_shards.push(LeftOutCase::new(&suite, case));
            }
        }
        self.suites.push(SelectedSuite { suite, cases });
    }

    /// `--image` stands in for one case's frame.
    pub(crate) fn given_frame(&self, image: Option<&Path>) -> Result<Option<GivenFrame>> {
        let Some(image) = image else {
            return Ok(None);
        };
        if self.matched > 1 {
            return Err(problem!(
                "--image needs exactly one case, but {} match",
                self.matched
            ));
        }
        Ok(Some(GivenFrame::File(paths::absolute(image))))
    }
}

impl LeftOutCase {
    fn new(suite: &Suite, file: CaseFile) -> Self {
        Self {
            suite_root: suite.root.clone(),
            file,
        }
    }
}

pub(crate) fn case_names(cases: &[CaseFile]) -> HashSet<&str> {
    cases.iter().map(|case| case.name.as_str()).collect()
}

fn passes_filters(name: &str, filters: &[String]) -> bool {
    filters.is_empty() || filters.iter().any(|filter| matches(name, filter))
}

/// Whether the name holds the filter's text, in which `*` matches anything.
fn matches(name: &str, filter: &str) -> bool {
    // A filter may be written as the path of a case's file, on any system.
    let filter = filter.replace('\\', "/");
    let filter = filter.trim_end_matches(".toml");

    let mut rest = name;
    for part in filter.split('*') {
        let Some((_, after)) = rest.split_once(part) else {
            return false;
        };
        rest = after;
    }
    true
}
