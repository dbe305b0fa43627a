//! `bless --from`: accepts the frames that an earlier run kept, and draws nothing.

use std::path::Path;

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::Suite;
use crate::cli::selection::{SelectedSuite, case_names};
use crate::golden::accept::{Refusal, Terms};
use crate::golden::renames::Newcomer;
use crate::golden::saved;
use crate::report::folder::ReportFolder;
use crate::results::{CaseResult, Results, Status};
use crate::task::Tags;
use crate::worker::SuiteReply;

/// Replies as a bless that drew the cases would.
pub(super) fn accept(
    selected: &SelectedSuite,
    reports: &Path,
    tags: &Tags,
    terms: &Terms,
) -> Result<SuiteReply<Vec<Newcomer>>> {
    let earlier = ReportFolder::new(reports).read_checked()?;
    saved::check_suite(&selected.suite, &earlier, terms)?;

    // A guest's failure cannot be accepted here, and stays to keep the bless red.
    let names = case_names(&selected.cases);
    let mut cases = earlier.cases;
    cases.retain(|case| case.guest || names.contains(case.name.as_str()));
    cases.retain(|case| tags.select(&case.tags));
    if cases.is_empty() && !names.is_empty() {
        let shown = paths::shown(reports);
        return Err(problem!("the run in {shown} has none of these cases")
            .help("name the report of a run that checked them"));
    }

    let mut details = Vec::new();
    for case in &mut cases {
        details.push(accept_case(&selected.suite, reports, case, terms));
    }

    let results = Results {
        adapter: earlier.adapter,
        cases,
        ..Results::default()
    };
    Ok(SuiteReply { results, details })
}

/// Turns the run's result into that of a bless, and returns the goldens that are new.
fn accept_case(
    suite: &Suite,
    reports: &Path,
    case: &mut CaseResult,
    terms: &Terms,
) -> Vec<Newcomer> {
    if case.guest {
        return Vec::new();
    }
    if case.pending.is_empty() {
        // A run keeps no frame for a golden that failed under `--set` or `--bug`.
        if case.status == Status::Fail && case.fails_golden() {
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
