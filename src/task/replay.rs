//! Draws a frame of an unpacked bundle again.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{CaseTask, Setup};
use crate::base::problem::Result;
use crate::case::FrameSpec;
use crate::case::adapter::AdapterChoice;
use crate::disk::{self, FileKind};
use crate::judge::FrameSource;
use crate::picture::encode;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ReplayRequest {
    pub output: PathBuf,
    pub spec: FrameSpec,
    /// The adapter that drew it at the time, unless the user asks for another.
    pub recorded_on: Option<AdapterChoice>,
}

impl CaseTask for ReplayRequest {
    type Reply = ();

    fn perform(&self, frames: &mut FrameSource<'_>, _: &Setup) -> Result<()> {
        // A bundle may be anyone's, and name a frame that its case does not have.
        frames.case.asked_frame(Some(self.spec.frame))?;
        let drawn = frames.get(&self.spec)?;
        disk::write(
            &self.output,
            &encode::quick_png(&drawn.frame),
            FileKind::Picture,
        )
    }

    fn preferred_adapter(&self) -> Option<AdapterChoice> {
        self.recorded_on
    }
}
