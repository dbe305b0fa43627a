//! Looks into a frame: its draws, one pixel's history, or its colours.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{CaseTask, Setup, render};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::disk::{self, FileKind};
use crate::judge::{FrameSource, inspect};
use crate::picture::contents::Line;
use crate::picture::geometry::Pixel;
use crate::picture::{Frame, encode};
use crate::report::overlay;
use crate::results::Inspection;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct InspectRequest {
    /// With neither of these two, the whole frame is meant.
    pub pixel: Option<Pixel>,
    pub lines: Vec<Line>,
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
        let scene = shown.drawn_scene();
        if scene.is_none() && self.overlay.is_some() {
            return Err(problem!(
                "this frame is drawn elsewhere, so there are no draws for an overlay"
            ));
        }

        let mut inspection = Inspection {
            draws: scene
                .map(|scene| inspect::summaries(case, scene))
                .unwrap_or_default(),
            overlay: None,
            pixel: None,
            size: shown.frame.size(),
            colors: None,
            lines: Vec::new(),
        };
        if let Some(at) = self.pixel {
            inspection.pixel = Some(inspect::pixel_history(frames, scene, &shown.frame, at)?);
        }
        for &line in &self.lines {
            inspection
                .lines
                .push(inspect::runs_along(&shown.frame, line)?);
        }

        if self.pixel.is_none() && self.lines.is_empty() {
            match scene {
                Some(scene) => {
                    inspection.overlay =
                        Some(self.write_overlay(case, &overlay::draw(scene, &shown.frame))?)
                }
                None => inspection.colors = Some(inspect::color_census(&shown.frame)),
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
