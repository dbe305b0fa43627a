//! Lists a frame's draws, with one pixel's history or an overlay of them all.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{CaseTask, Setup, render};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::disk::{self, FileKind};
use crate::judge::{FrameSource, inspect};
use crate::picture::geometry::Pixel;
use crate::picture::{Frame, encode};
use crate::report::overlay;
use crate::results::Inspection;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InspectRequest {
    /// With none, the overlay is written.
    pub pixel: Option<Pixel>,
    /// The last by default.
    pub frame: Option<u32>,
    /// In the reports folder by default.
    pub overlay: Option<PathBuf>,
}

impl CaseTask for InspectRequest {
    type Reply = Inspection;

    fn perform(&self, frames: &mut FrameSource<'_>, setup: &Setup) -> Result<Inspection> {
        let case = frames.case;
        let shown = render::asked_frame(frames, self.frame, setup)?;
        let Some(scene) = shown.drawn_scene() else {
            return Err(problem!(
                "this case's frame is drawn elsewhere, so there are no draws to inspect"
            ));
        };
        let mut inspection = Inspection {
            draws: inspect::summaries(case, scene),
            overlay: None,
            pixel: None,
        };
        match self.pixel {
            Some(at) => inspection.pixel = Some(inspect::pixel_history(scene, &shown.frame, at)?),
            None => {
                inspection.overlay =
                    Some(self.write_overlay(case, &overlay::draw(scene, &shown.frame))?)
            }
        }
        Ok(inspection)
    }
}

impl InspectRequest {
    /// Returns its path, to be shown.
    fn write_overlay(&self, case: &Case, picture: &Frame) -> Result<String> {
        let (path, kind) = match &self.overlay {
            Some(path) => (path.clone(), render::kind_of_named_picture(case, path)),
            None => (
                case.suite()
                    .reports
                    .join(format!("inspect/{}.png", case.name)),
                FileKind::Picture,
            ),
        };
        disk::write(&path, &encode::quick_png(picture), kind)?;
        Ok(paths::shown(&path))
    }
}
