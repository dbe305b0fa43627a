//! Picks cases by path, filter and shard. Tags are left to the workers, which read the cases.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::asked::discover_asked;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::suite::Suite;
use crate::case::suite::discover::{AskedFolder, CaseFile};
use crate::cli::options::{Global, Selection};
use crate::judge::GivenFrame;
use crate::results::Results;
use crate::task::Tags;

pub(crate) struct Selected {
    pub suites: Vec<SelectedSuite>,
    /// Each also becomes one of `suites`, once it is listed.
    pub folders: Vec<AskedFolder>,
    /// Holds what went wrong or was filtered out so far.
    pub results: Results,
    /// The roots of suites that were asked for and gave no case.
    pub idle_roots: Vec<PathBuf>,
    pub tags: Tags,
    /// No frame of some folder has any of its goldens, which may well be a folder named by mistake.
    pub has_unrelated_goldens: bool,
    pub in_other_shards: Vec<LeftOutCase>,
    pub(super) filtered_out: Vec<LeftOutCase>,
    /// Of the cases that the filters left, in all shards together.
    pub(super) matched_names: Vec<String>,
    /// Those of the command line.
    pub(super) paths: Vec<PathBuf>,
    /// Whether it has `--images`.
    pub(super) is_of_named_folder: bool,
    filters: Vec<String>,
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
    /// The folders of frames are not listed yet: a run must withdraw its last results before their renderers run.
    pub(crate) fn find(selection: &Selection, global: &Global) -> Self {
        let found = discover_asked(selection, global);
        let mut selected = Self {
            suites: Vec::new(),
            folders: found.folders,
            results: Results {
                errors: found.problems,
                warnings: found.warnings,
                shard: selection.shard,
                ..Results::default()
            },
            idle_roots: found.idle_roots,
            tags: Tags(selection.tag.clone()),
            has_unrelated_goldens: false,
            in_other_shards: Vec::new(),
            filtered_out: Vec::new(),
            matched_names: Vec::new(),
            paths: selection
                .paths
                .iter()
                .map(|path| paths::absolute(path))
                .collect(),
            is_of_named_folder: selection.folder.images.is_some(),
            filters: selection.filter.clone(),
            idle_filters: selection.filter.clone(),
        };
        for (suite, cases) in found.suites {
            selected.add_suite(suite, cases);
        }
        selected
    }

    pub(super) fn add_suite(&mut self, suite: Suite, found: Vec<CaseFile>) {
        let shard = self.results.shard;
        let mut cases = Vec::new();
        for case in found {
            self.idle_filters
                .retain(|filter| !matches(&case.name, filter));

            if !passes_filters(&case.name, &self.filters) {
                self.filtered_out.push(LeftOutCase::new(&suite, case));
                continue;
            }
            self.matched_names.push(case.name.clone());

            if shard.is_none_or(|shard| shard.holds(&case.name)) {
                cases.push(case);
            } else {
                self.in_other_shards.push(LeftOutCase::new(&suite, case));
            }
        }
        self.results.variant = suite.flags.variant.as_ref().map(ToString::to_string);
        self.suites.push(SelectedSuite { suite, cases });

        self.results.filtered_out = self.filtered_out.len();
        if shard.is_some() {
            // By this `merge` knows that its shards divided the same cases between them.
            let identity = format!("{:?}{:?}", self.matched_names, self.tags.0);
            self.results.selection = Some(paths::digest(identity.as_bytes()));
        }
    }

    /// Those of the cases and of the folders, listed or not.
    pub(crate) fn all_suites(&self) -> impl Iterator<Item = &Suite> {
        let of_folders = self.folders.iter().map(|asked| &asked.suite);
        self.suites
            .iter()
            .map(|selected| &selected.suite)
            .chain(of_folders)
    }

    /// Every case that was found below this root, whether or not it is to be run.
    pub(super) fn found_in(&self, root: &Path) -> impl Iterator<Item = &CaseFile> {
        let suites = self
            .suites
            .iter()
            .filter(move |selected| selected.suite.root == root);
        let left_out = self.filtered_out.iter().chain(&self.in_other_shards);
        let left_out = left_out
            .filter(move |case| case.suite_root == root)
            .map(|case| &case.file);
        suites.flat_map(|selected| &selected.cases).chain(left_out)
    }

    /// `--image` stands in for one case's frame.
    pub(crate) fn given_frame(&self, image: Option<&Path>) -> Result<Option<GivenFrame>> {
        let Some(image) = image else {
            return Ok(None);
        };
        if self.matched_names.len() > 1 {
            return Err(problem!(
                "--image needs exactly one case, but {} match",
                self.matched_names.len()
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
    let filter = filter.trim_end_matches(".toml").trim_end_matches(".png");

    let mut rest = name;
    for part in filter.split('*') {
        let Some((_, after)) = rest.split_once(part) else {
            return false;
        };
        rest = after;
    }
    true
}
