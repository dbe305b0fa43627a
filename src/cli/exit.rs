//! How a command ends.

use std::process::ExitCode;

use crate::results::{CaseResult, Results, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Exit(u8);

impl Exit {
    /// Every check held, or there was none to make.
    pub(crate) const SUCCESS: Self = Self(0);
    /// A check failed.
    pub(crate) const FAILED: Self = Self(1);
    /// Something could not be checked.
    pub(crate) const ERROR: Self = Self(2);
    /// The same under `--bisect`: by this code, `git bisect run` skips a commit instead of blaming it.
    pub(crate) const BISECT_SKIP: Self = Self(125);

    pub(crate) fn code(self) -> u8 {
        self.0
    }

    /// Nor is a commit known to be good or bad if it has skipped every case, or lacks only a golden or a frame.
    pub(crate) fn of_bisect_run(results: &Results) -> Self {
        match Self::of_run(results) {
            Self::SUCCESS if !results.is_all_skipped() => Self::SUCCESS,
            Self::FAILED if !results.red().all(CaseResult::had_nothing_to_compare) => Self::FAILED,
            _ => Self::BISECT_SKIP,
        }
    }

    pub(crate) fn of_run(results: &Results) -> Self {
        Self(results.exit_code())
    }

    pub(crate) fn of_status(status: Status) -> Self {
        Self(status.exit_code())
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit.0)
    }
}
