//! Writes a run's results and page into the reports folder of each of its suites.
//!
//! The last run's are withdrawn before anything else, so one that never ends leaves nothing green.

use std::collections::BTreeSet;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::problem::Result;
use crate::base::words::shell_path;
use crate::base::{paths, timing};
use crate::case::suite::Suite;
use crate::cli::ci_files;
use crate::cli::lock::lock_reports;
use crate::cli::options::ForCi;
use crate::cli::selection::Selected;
use crate::report::folder::ReportFolder;
use crate::results::{CaseResult, Results};

/// What `--timings` leaves in the reports folder.
pub(super) const TRACE: &str = "trace.json";

/// The reports folders of a run, locked for as long as it lasts.
pub(super) struct Publisher {
    folders: BTreeSet<PathBuf>,
    _locks: Vec<File>,
}

/// One suite's share of a run.
pub(super) struct SuiteShare<'a> {
    suite: &'a Suite,
    /// Places among the cases of the whole run.
    cases: Range<usize>,
    orphans: Vec<String>,
}

impl Publisher {
    /// Withdraws the last results, and refuses a run that would have to replace a file
    /// of the user's.
    pub(super) fn open(selected: &Selected, ci: &ForCi) -> Result<Self> {
        let unfinished = Results::unfinished(selected.results.shard);

        // An error here waits until the folders are withdrawn as well.
        let ci_withdrawn = ci_files::withdraw(ci, &unfinished);
        let folders = reports_folders(selected);
        let locks = lock_and_withdraw(&folders, &unfinished);
        ci_withdrawn?;

        for suite in selected.all_suites() {
            ReportFolder::new(&suite.reports).check()?;
        }
        Ok(Self {
            folders,
            _locks: locks,
        })
    }

    /// Writes each folder's report.
    /// `whole` is the run, whose cases are those of `shares`, in order.
    pub(super) fn publish(&self, whole: &mut Results, shares: &[SuiteShare<'_>]) {
        // Kept apart until the end, so that one folder's problem is not written into the next.
        let mut problems = Vec::new();
        for folder in &self.folders {
            let written = if self.folders.len() == 1 {
                whole.suite = shares.first().and_then(SuiteShare::place_in_repository);
                write_report(folder, whole)
            } else {
                write_report(folder, &mut results_for_folder(folder, whole, shares))
            };
            if let Err(problem) = written {
                problems.push(problem);
            }
        }

        whole.timings.events = Vec::new();
        whole.errors.extend(problems);
    }
}

impl<'a> SuiteShare<'a> {
    /// Adds a suite's results to those of the whole run.
    pub(super) fn add_to(whole: &mut Results, suite: &'a Suite, results: Results) -> Self {
        let first = whole.cases.len();
        let orphans = results.orphans.clone();
        whole.absorb(results);
        Self {
            suite,
            cases: first..whole.cases.len(),
            orphans,
        }
    }

    fn cases_in<'r>(&self, whole: &'r Results) -> &'r [CaseResult] {
        &whole.cases[self.cases.clone()]
    }

    fn is_inside(&self, outer: &Self) -> bool {
        self.suite.root.starts_with(&outer.suite.root)
    }

    fn place_in_repository(&self) -> Option<String> {
        self.suite.place_in_repository()
    }
}

/// Sorted, so that two runs cannot each wait for a lock that the other holds.
fn reports_folders(selected: &Selected) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::new();
    for suite in selected.all_suites() {
        folders.insert(suite.reports.clone());
    }
    // A suite that gives no case must not keep the results of when it did.
    for root in &selected.idle_roots {
        let folder = Suite::reports_of(root);
        if ReportFolder::new(&folder).has_results() {
            folders.insert(folder);
        }
    }
    folders
}

fn lock_and_withdraw(folders: &BTreeSet<PathBuf>, unfinished: &Results) -> Vec<File> {
    let mut locks = Vec::new();
    let mut locked = Vec::new();
    for folder in folders {
        // Two paths may lead to one folder, and the run would then wait for itself.
        if !locked.contains(&paths::real(folder)) {
            locks.extend(lock_reports(folder));
            // Looked up again, since locking may have created the folder.
            locked.push(paths::real(folder));
        }
        ReportFolder::new(folder).withdraw(unfinished);
    }
    locks
}

/// A folder's own cases, and the failures that whoever reads only this folder must not miss:
/// those of a suite inside its own, and in a shard those of every other suite.
fn results_for_folder(folder: &Path, whole: &Results, shares: &[SuiteShare<'_>]) -> Results {
    let (own, others): (Vec<_>, Vec<_>) = shares
        .iter()
        .partition(|share| share.suite.reports == folder);

    let mut results = whole.without_cases();
    results.suite = own.first().and_then(|share| share.place_in_repository());
    for share in &own {
        results.cases.extend_from_slice(share.cases_in(whole));
        results.orphans.extend_from_slice(&share.orphans);
    }

    for share in others {
        let is_nested = own.iter().any(|outer| share.is_inside(outer));
        if !is_nested && whole.shard.is_none() {
            continue;
        }
        for case in share.cases_in(whole) {
            if case.status.is_red() {
                results.cases.push(as_guest(case, share.suite));
            }
        }
    }
    results
}

/// Named by its file, which no case of this suite can be.
/// Its pictures stay in its own suite's report.
fn as_guest(case: &CaseResult, suite: &Suite) -> CaseResult {
    let mut guest = CaseResult {
        name: case.file.clone(),
        guest: true,
        evidence: None,
        pending: Vec::new(),
        ..case.clone()
    };

    let root = shell_path(&paths::shown(&suite.root));
    let reports = shell_path(&paths::shown(&suite.reports));
    guest.warnings.push(format!(
        "it belongs to another suite, whose own report has its frame: \
         rendercheck review {root} --from {reports}"
    ));
    guest
}

/// The results are written even if the trace cannot be.
fn write_report(folder: &Path, results: &mut Results) -> Result<()> {
    let folder = ReportFolder::new(folder);

    let has_trace = !results.timings.events.is_empty();
    let mut trace_written = Ok(());
    if has_trace {
        let trace = results.timings.trace().to_string();
        trace_written = folder.write(TRACE, trace.as_bytes());
    }
    results.timings.events = Vec::new();

    timing::turn(has_trace);
    let scope = timing::scope("report");
    let results_written = folder.write_results(results);
    drop(scope);

    // Writing the report counts in the totals, but is too late for the trace.
    let mut timings = timing::take();
    timings.events = Vec::new();
    results.timings.absorb(timings);

    trace_written.and(results_written)
}
