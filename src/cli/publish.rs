//! What a run leaves behind: results, the page, and the files for CI.
//!
//! The last run's are withdrawn before anything else, so one that never ends leaves nothing green.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::args::{ForCi, OutputFormat};
use super::output::Output;
use super::select::{self, Selected};
use crate::base::problem::{Problem, Result};
use crate::base::words::shell_path;
use crate::base::{paths, timing};
use crate::case::suite::Suite;
use crate::disk::{self, FileKind};
use crate::report::ci;
use crate::report::folder::ReportFolder;
use crate::results::{CaseResult, Results};

/// The reports folders of a run, locked for as long as it lasts.
pub(super) struct Publisher {
    folders: BTreeMap<PathBuf, Option<File>>,
}

impl Publisher {
    /// Withdraws the last results, and refuses a run that would have to replace a file of the user's.
    pub(super) fn open(selected: &Selected, ci: &ForCi) -> Result<Self> {
        let unfinished = Results::unfinished(selected.results.shard);
        let ci_is_writable = withdraw_ci(ci, &unfinished);
        let active = selected
            .suites
            .iter()
            .map(|(suite, _)| suite.reports.clone());
        let idle = selected
            .idle_roots
            .iter()
            .map(|root| Suite::reports_of(root));
        let all = active.chain(idle.filter(|folder| ReportFolder::new(folder).has_results()));
        // In one order, so that two runs cannot each wait for the other.
        let mut folders: BTreeMap<PathBuf, Option<File>> =
            all.map(|folder| (folder, None)).collect();
        let mut locked = Vec::new();
        for (folder, lock) in &mut folders {
            if !locked.contains(&paths::real(folder)) {
                *lock = select::lock(folder);
                locked.push(paths::real(folder));
            }
            ReportFolder::new(folder).withdraw(&unfinished);
        }
        ci_is_writable?;
        for (suite, _) in &selected.suites {
            ReportFolder::new(&suite.reports).check()?;
        }
        Ok(Self { folders })
    }

    /// Writes each folder's report. `whole` is the run, whose cases are those of `parts`, in order.
    pub(super) fn publish(&self, whole: &mut Results, parts: &[Part<'_>]) {
        let mut problems = Vec::new();
        if let [only] = self.folders.keys().collect::<Vec<_>>()[..] {
            whole.suite = parts
                .first()
                .and_then(|part| part.suite.place_in_repository());
            problems.extend(write_report(only, whole).err());
        } else {
            for folder in self.folders.keys() {
                problems.extend(write_report(folder, &mut share_of(folder, whole, parts)).err());
            }
            whole.timings.events = Vec::new();
        }
        whole.errors.extend(problems);
    }
}

/// One suite's share of a run.
pub(super) struct Part<'a> {
    pub suite: &'a Suite,
    pub cases: std::ops::Range<usize>,
    pub orphans: Vec<String>,
}

impl<'a> Part<'a> {
    /// Adds a suite's results to those of the whole run.
    pub(super) fn absorbed(suite: &'a Suite, results: Results, whole: &mut Results) -> Self {
        let first = whole.cases.len();
        let orphans = results.orphans.clone();
        whole.absorb(results);
        Self {
            suite,
            cases: first..whole.cases.len(),
            orphans,
        }
    }
}

/// A folder's own cases, and the failures that whoever reads only this folder must not miss:
/// those of a suite inside its own, and in a shard those of every other suite.
fn share_of(folder: &Path, whole: &Results, parts: &[Part<'_>]) -> Results {
    let (own, others): (Vec<&Part<'_>>, Vec<&Part<'_>>) =
        parts.iter().partition(|part| part.suite.reports == folder);
    let mut share = whole.without_cases();
    share.suite = own
        .first()
        .and_then(|part| part.suite.place_in_repository());
    for part in &own {
        share
            .cases
            .extend_from_slice(&whole.cases[part.cases.clone()]);
        share.orphans.extend_from_slice(&part.orphans);
    }
    for part in others {
        let is_inside = own
            .iter()
            .any(|outer| part.suite.root.starts_with(&outer.suite.root));
        if is_inside || whole.shard.is_some() {
            let red = whole.cases[part.cases.clone()]
                .iter()
                .filter(|case| case.status.is_red());
            share
                .cases
                .extend(red.map(|case| as_guest(case, part.suite)));
        }
    }
    share
}

/// Named by its file, which no case of this suite can be. Its pictures stay in its own suite's report.
fn as_guest(case: &CaseResult, suite: &Suite) -> CaseResult {
    let mut guest = CaseResult {
        name: case.file.clone(),
        guest: true,
        evidence: None,
        pending: Vec::new(),
        ..case.clone()
    };
    let [root, reports] = [&suite.root, &suite.reports].map(|path| shell_path(&paths::shown(path)));
    guest.warnings.push(format!(
        "it belongs to another suite, whose own report has its frame: rendercheck review {root} --from {reports}"
    ));
    guest
}

fn write_report(folder: &Path, results: &mut Results) -> Result<()> {
    let folder = ReportFolder::new(folder);
    let has_trace = !results.timings.events.is_empty();
    let traced = if has_trace {
        folder.write("trace.json", results.timings.trace().to_string().as_bytes())
    } else {
        Ok(())
    };
    results.timings.events = Vec::new();
    timing::turn(has_trace);
    let scope = timing::scope("report");
    let written = folder.write_results(results);
    drop(scope);
    results.timings.absorb(timing::Timings {
        events: Vec::new(),
        ..timing::take()
    });
    traced.and(written)
}

pub(super) fn withdraw_ci(ci: &ForCi, unfinished: &Results) -> Result<()> {
    // A stream keeps nothing of an earlier run, and must get one document only.
    if let Some(path) = ci.junit.as_deref().filter(|path| !disk::is_stream(path)) {
        disk::check(path, FileKind::Junit)?;
        if write_junit(path, unfinished).is_err() {
            drop(disk::remove(
                path,
                FileKind::Junit,
                path.parent().unwrap_or(path),
            ));
        }
    }
    ci.summary
        .as_deref()
        .map_or(Ok(()), |path| disk::check(path, FileKind::Summary))
}

fn write_junit(path: &Path, results: &Results) -> Result<()> {
    disk::write(path, ci::junit(results)?.as_bytes(), FileKind::Junit)
}

/// Writes what CI services read. What cannot be written becomes an error of the run.
pub(super) fn for_ci(results: &mut Results, args: &ForCi, output: Output) {
    let github = args.github || std::env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true");
    if github && output.0 == OutputFormat::Json {
        Output::error(&ci::annotations(results));
    } else if github {
        Output::raw(ci::annotations(results).as_bytes());
    }
    let job_summary = if github {
        std::env::var_os("GITHUB_STEP_SUMMARY").map(PathBuf::from)
    } else {
        None
    };
    let append = |path: &PathBuf| {
        disk::append(path, ci::summary(results).as_bytes(), FileKind::Summary).err()
    };
    let problems: Vec<Problem> = args
        .summary
        .iter()
        .chain(&job_summary)
        .filter_map(append)
        .collect();
    results.errors.extend(problems);
    if let Some(path) = &args.junit {
        let written = write_junit(path, results);
        results.errors.extend(written.err());
    }
}
