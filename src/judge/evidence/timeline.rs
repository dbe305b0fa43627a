//! A failed case's frames and sweep points in one row, each with pictures of its own.

use std::sync::Arc;

use super::Explanation;
use super::candidates::Effort;
use super::explanation::{origin_of_target, panels_of};
use crate::base::problem::Result;
use crate::case::Case;
use crate::judge::moments::Moment;
use crate::judge::panels::{Panel, Panels};
use crate::judge::{CaseFrame, FrameSource, Judgement, Playback};
use crate::render::Stored;
use crate::results::Check;
use crate::scene::{BatchWeight, View};

/// To each side of the diagnosed moment, References are drawn until their scenes weigh this many pixels.
const MOST_REDRAWN_PIXELS: usize = 32 << 20;

pub(crate) struct Timeline<'j> {
    pub stops: Vec<Stop<'j>>,
    /// The place of the one that the explanation is of.
    pub opening: usize,
    /// What the case has beyond these, in words. Empty if they are all.
    pub left_out: String,
    explanation: &'j Explanation,
}

pub(crate) struct Stop<'j> {
    pub label: String,
    moment: &'j Moment,
    /// Only those of what the panels show have a place in them.
    pub failures: Vec<Check>,
    /// Its column and row in the sweep's plot, if it is a point of that.
    pub cell: Option<[usize; 2]>,
}

impl<'j> Timeline<'j> {
    /// The frames that are shown come first, or at the place of their point. Every other point has one frame.
    pub(crate) fn of(
        case: &Case,
        judgement: &'j Judgement<'_>,
        explanation: &'j Explanation,
    ) -> Self {
        let mut timeline = Self {
            stops: Vec::new(),
            opening: 0,
            left_out: left_out(case, judgement),
            explanation,
        };
        if judgement.swept.is_none() {
            timeline.add_frames(case, &judgement.written, None);
            if judgement.points.total > 0 {
                timeline.label_as_written();
            }
        }
        for point in &judgement.points.points {
            match &judgement.swept {
                Some(playback) if judgement.points.simplest == Some(point.number) => {
                    timeline.add_frames(case, playback, Some(point.cell));
                }
                _ => timeline.add(case, &point.moment, Some(point.cell)),
            }
        }
        timeline
    }

    fn add_frames(&mut self, case: &Case, playback: &'j Playback<'_>, cell: Option<[usize; 2]>) {
        self.opening = self.stops.len() + playback.kept.leading.len().saturating_sub(1);
        for moment in playback.kept.all() {
            self.add(case, moment, cell);
        }
    }

    fn add(&mut self, case: &Case, moment: &'j Moment, cell: Option<[usize; 2]>) {
        let label = case.describe(&moment.spec);
        let mut failures = moment.failures.clone();
        for check in &mut failures {
            let judged = check.target.take().and_then(|target| target.view);
            if judged != self.explanation.target {
                check.verdict.rect = None;
            }
        }
        self.stops.push(Stop {
            label,
            moment,
            failures,
            cell,
        });
    }

    fn label_as_written(&mut self) {
        for stop in &mut self.stops {
            let comma = if stop.label.is_empty() { "" } else { ", " };
            stop.label = format!("as written{comma}{}", stop.label);
        }
    }

    /// They are made as they are asked for, since those of all stops could fill the memory.
    pub(crate) fn panels_at(&self, place: usize, frames: &mut FrameSource<'_>) -> Result<Panels> {
        if place == self.opening {
            return Ok(self.explanation.panels.clone());
        }
        frames.report_alive();
        let moment = self.stops[place].moment;
        let shown = CaseFrame {
            spec: moment.spec.clone(),
            plan: frames.plan(&moment.spec)?,
            frame: moment.frame.clone(),
        };
        if let Some(view) = self.explanation.target
            && let Some(after) = panel_of_target(view, frames, &shown)
        {
            return Ok(Panels {
                before: None,
                after,
                reference: None,
                focus: None,
                regions: Vec::new(),
            });
        }
        panels_of(frames, &shown, self.effort(&shown, place))
    }

    fn effort(&self, shown: &CaseFrame, place: usize) -> Effort {
        let mut weight = BatchWeight::default();
        weight.add(&shown.plan.scene);
        let between = place.abs_diff(self.opening) - 1;
        if !self.explanation.is_diagnosed || between * weight.drawn_pixels() > MOST_REDRAWN_PIXELS {
            return Effort::Stored;
        }
        // A user's program may be slow to start, and is not run again for a picture that few will look at.
        match shown.drawn_scene() {
            Some(_) => Effort::Drawn,
            None => Effort::Rasterised,
        }
    }
}

/// `None` if that moment has no such part of the target.
fn panel_of_target(view: View, frames: &mut FrameSource<'_>, shown: &CaseFrame) -> Option<Panel> {
    let scene = shown.drawn_scene()?;
    if !scene.written_views().contains(&view) {
        return None;
    }
    let plane = frames.read_one(scene, Stored::Plane(view)).ok()?;
    let origin = origin_of_target(scene.resources.name_of(view.target), frames, shown);
    Some(Panel::new(origin, Arc::new(plane.to_frame())))
}

fn left_out(case: &Case, judgement: &Judgement<'_>) -> String {
    let mut parts = Vec::new();
    let points = &judgement.points;
    if (points.points.len() as u64) < points.total {
        parts.push(format!(
            "{} of the {} points",
            points.points.len(),
            points.total
        ));
    }
    let frames = judgement.shown().kept.all().count();
    if frames < case.frame_count() as usize {
        parts.push(format!("{frames} of the {} frames", case.frame_count()));
    }

    let mut sentences = Vec::new();
    if !parts.is_empty() {
        sentences.push(format!("The player has {}.", parts.join(" and ")));
    }
    if points.total > 0 && case.frame_count() > 1 {
        sentences.push(
            "The other points each show their first frame that fails, or else their last."
                .to_owned(),
        );
    }
    sentences.join(" ")
}
