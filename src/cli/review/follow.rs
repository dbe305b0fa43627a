//! Keeps a served review on the latest run in its reports folder.

use super::state::ReviewState;
use crate::base::problem::Result;
use crate::base::stamp::FileStamp;
use crate::report::folder::ReportFolder;

pub(super) struct LatestRun<'a> {
    pub state: ReviewState,
    /// From 0.
    pub number: u64,
    /// Why the folder's results cannot be reviewed, as while a run is under way. `state` is then out of date.
    pub hindrance: Option<String>,
    /// Of the results when they were last read.
    stamp: Option<FileStamp>,
    open: &'a dyn Fn() -> Result<ReviewState>,
}

impl<'a> LatestRun<'a> {
    pub(super) fn new(state: ReviewState, open: &'a dyn Fn() -> Result<ReviewState>) -> Self {
        Self {
            stamp: ReportFolder::new(&state.reports).stamp(),
            state,
            number: 0,
            hindrance: None,
            open,
        }
    }

    /// Returns whether there is a new run.
    pub(super) fn follow(&mut self) -> bool {
        let stamp = ReportFolder::new(&self.state.reports).stamp();
        if stamp == self.stamp {
            return false;
        }
        self.stamp = stamp;

        match (self.open)() {
            Ok(mut state) => {
                state.inherit_rejections(&self.state);
                self.state = state;
                self.number += 1;
                self.hindrance = None;
            }
            Err(problem) => self.hindrance = Some(problem.message),
        }
        self.hindrance.is_none()
    }
}
