//! What a test is told of a result.

use std::fmt;
use std::io::Write;

use crate::base::problem::Problem;
use crate::report::terminal;
use crate::results::{CaseResult, Results, Status};

/// A check that failed, or that could not be made. It prints as the command's report would.
pub struct Error {
    report: String,
    failure: bool,
}

impl Error {
    /// True if the frame was checked and is wrong; false if it could not be checked.
    pub fn is_failure(&self) -> bool {
        self.failure
    }

    pub(super) fn unchecked(problem: Problem) -> Self {
        Self {
            report: terminal::problem("error", &problem),
            failure: false,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        anstream::adapter::strip_str(&self.report).fmt(f)
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a test show the report.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// Past the test runner's capture, which would hide it whenever the test passes.
pub(super) fn note(text: &str) {
    drop(anstream::stderr().write_all(text.as_bytes()));
}

/// As [`require_green`], of a whole folder of frames.
pub(super) fn require_all_green(results: &Results) -> Result<(), Error> {
    let report = terminal::summary(results);
    if results.exit_code() != Status::Pass.exit_code() {
        let failure = results.exit_code() == Status::Fail.exit_code();
        return Err(Error { report, failure });
    }
    if !results.warnings.is_empty() || results.count(Status::Pass) < results.cases.len() {
        note(&report);
    }
    Ok(())
}

/// A red result is the error. Of any other, what needs saying is printed.
pub(super) fn require_green(result: &CaseResult) -> Result<(), Error> {
    match result.status {
        Status::Pass | Status::Skip => note(&terminal::remarks_of(result)),
        Status::Xfail => note(&terminal::case_line(result)),
        Status::Fail | Status::Error => {
            let mut report = terminal::details(result) + &terminal::remarks_of(result);
            if result.is_blessable() {
                report += "if the frame is right, run the test again with RENDERCHECK_BLESS=1\n";
            }
            return Err(Error {
                report,
                failure: result.status == Status::Fail,
            });
        }
    }
    Ok(())
}
