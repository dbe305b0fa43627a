//! How a command ends.

use std::process::ExitCode;

use crate::results::{Results, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Exit(u8);

impl Exit {
    /// Every check held, or there was none to make.
    pub(crate) const SUCCESS: Self = Self(0);
    /// A check failed.
    pub(crate) const FAILED: Self = Self(1);
    /// Something could not be checked.
    pub(crate) const ERROR: Self = Self(2);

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
