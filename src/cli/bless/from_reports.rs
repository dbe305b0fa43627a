//! `bless --from`: accepts the frames that an earlier run kept, and draws nothing.

use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::Suite;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::selection::{Selected, SelectedSuite, case_names};
use crate::golden::accept::{Refusal, Terms};
use crate::golden::renames::Newcomer;
use crate::golden::saved;
use crate::report::folder::ReportFolder;
use crate::report::terminal;
use crate::results::{CaseResult, Results, Status};
use crate::task::Tags;
use crate::worker::SuiteReply;

pub(super) struct EarlierRun {
    reports: PathBuf,
    results: Results,
}

impl EarlierRun {
    /// Gives `selected` the cases of its folders of frames.
    pub(super) fn read(reports: &Path, selected: &mut Selected, global: &Global) -> Result<Self> {
        let results = ReportFolder::new(reports).read_checked()?;
        saved::check_variant(global.suite_flags()?.variant.as_ref(), &results)?;
        selected.list_reported_folders(&results);
        Ok(Self {
            reports: reports.to_owned(),
            results,
        })
    }

    /// Replies as a bless that drew the cases would. Only with `prunes` does the golden of a vanished frame go.
    pub(super) fn accept(
        &self,
        selected: &SelectedSuite,
        tags: &Tags,
        terms: &Terms,
        prunes: bool,
    ) -> Result<SuiteReply<Vec<Newcomer>>> {
        let suite = &selected.suite;
        saved::check_suite(suite, &self.results, terms)?;

        let names = case_names(&selected.cases);
        let mut cases = self.results.cases.clone();
        cases.retain(|case| !case.guest && case.folder.is_some() == suite.frames.is_some());
        cases.retain(|case| names.contains(case.name.as_str()) && tags.select(&case.tags));

        let mut details = Vec::new();
        for case in &mut cases {
            if case.vanished && !prunes {
                case.leave_vanished();
            }
            details.push(accept_case(suite, &self.reports, case, terms));
        }

        let results = Results {
            adapter: self.results.adapter.clone(),
            cases,
            ..Results::default()
        };
        Ok(SuiteReply { results, details })
    }

    /// A guest's failure cannot be accepted here, and is added to keep the bless red.
    pub(super) fn conclude(
        &self,
        selected: &Selected,
        results: &mut Results,
        printer: Printer,
    ) -> Result<()> {
        for case in &self.results.cases {
            if case.guest && selected.tags.select(&case.tags) {
                printer.text(&terminal::case_line(case));
                results.cases.push(case.clone());
            }
        }

        let has_asked = !selected.folders.is_empty()
            || selected.suites.iter().any(|suite| !suite.cases.is_empty());
        if results.cases.is_empty() && results.errors.is_empty() && has_asked {
            let shown = paths::shown(&self.reports);
            return Err(problem!("the run in {shown} has none of these cases")
                .help("name the report of a run that checked them"));
        }
        Ok(())
    }
}

/// Turns the run's result into that of a bless, and returns the goldens that are new.
fn accept_case(
    suite: &Suite,
    reports: &Path,
    case: &mut CaseResult,
    terms: &Terms,
) -> Vec<Newcomer> {
    if case.pending.is_empty() {
        // A run keeps no frame for a golden that failed under `--set` or `--bug`.
        if case.status == Status::Fail && case.fails_golden() && !case.vanished {
            warn_of(Refusal::Overridden, case);
        }
        return Vec::new();
    }

    let mut newcomers = Vec::new();
    match saved::accept(suite, reports, case, terms) {
        Ok(accepted) => {
            case.status = Status::Pass;
            case.blessed = accepted.blessed;
            newcomers = accepted.newcomers;
        }
        Err(Refusal::Error(problem)) => case.set_error(problem),
        Err(refusal) => warn_of(refusal, case),
    }

    case.evidence = None;
    case.findings.clear();
    case.pending.clear();
    case.drop_golden_checks();
    newcomers
}

fn warn_of(refusal: Refusal, case: &mut CaseResult) {
    case.warnings.push(Problem::from(refusal).message);
}
