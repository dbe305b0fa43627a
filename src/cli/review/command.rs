//! Opens the run that is to be reviewed, in the terminal or in a browser.

use std::path::Path;

use super::follow::LatestRun;
use super::state::ReviewState;
use super::{ReviewArgs, prompt, server};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::suite::Suite;
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::golden::accept::Terms;
use crate::golden::saved;
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, WARN};
use crate::results::Results;

/// For this port the system picks a free one.
const ANY_PORT: u16 = 0;

pub(crate) fn review(args: &ReviewArgs, global: &Global, printer: Printer) -> Result<Exit> {
    if printer.prints_json() {
        return Err(problem!("`review` asks questions, so it has no JSON form")
            .help("`bless --from REPORTS` accepts without asking"));
    }

    let state = open(args, global)?;
    print_what_is_not_offered(&state.results);

    if args.serve {
        let reopen = || open(args, global);
        server::serve(
            LatestRun::new(state, &reopen),
            args.port.unwrap_or(ANY_PORT),
            printer,
        )
    } else {
        prompt::review(state, printer)
    }
}

fn open(args: &ReviewArgs, global: &Global) -> Result<ReviewState> {
    let folder = args.suite.as_deref().unwrap_or(Path::new("."));
    let root = Suite::root_of(&paths::absolute(folder));
    let suite = Suite::open(&root)?;

    let reports = match &args.from {
        Some(from) => paths::absolute(from),
        None => suite.reports.clone(),
    };
    let results = ReportFolder::new(&reports).read_checked()?;

    let terms = Terms {
        reason: args.reason.clone(),
        adapter: global.adapter,
        ..Terms::default()
    };
    saved::check_variant(global.suite_flags()?.variant.as_ref(), &results)?;
    saved::check_suite(&suite, &results, &terms)?;
    Ok(ReviewState::new(
        suite,
        args.folder.frames()?,
        reports,
        results,
        terms,
    ))
}

/// The run's warnings, and the failures of other suites.
fn print_what_is_not_offered(results: &Results) {
    for warning in &results.warnings {
        Printer::error(&terminal::status(WARN, "Note", warning));
    }
    for case in &results.cases {
        if case.guest {
            Printer::error(&terminal::case_line(case));
        }
    }
}
