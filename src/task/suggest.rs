//! Suggests assertions for one of a case's frames.

use serde::{Deserialize, Serialize};

use super::{CaseTask, Setup, render};
use crate::base::problem::Result;
use crate::judge::{FrameSource, suggest};
use crate::results::Suggestions;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SuggestRequest {
    /// The last by default.
    pub frame: Option<u32>,
}

impl CaseTask for SuggestRequest {
    type Reply = Suggestions;

    fn perform(&self, frames: &mut FrameSource<'_>, setup: &Setup) -> Result<Suggestions> {
        let shown = render::asked_frame(frames, self.frame, setup)?;
        suggest::suggest(frames, &shown)
    }
}
