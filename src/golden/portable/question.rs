//! What a portable golden asks of a frame that differs from it, and the answer.

use std::collections::BTreeMap;

use super::{modelled, nudged};
use crate::base::problem::Result;
use crate::base::timing;
use crate::base::words::plural;
use crate::diagnose::Finding;
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::{Frame, color};
use crate::render::reference::PixelSet;
use crate::scene::Scene;

/// Draws a scene on the adapter that drew the frame, and gives an area of it.
pub(crate) type Redraw<'a> = &'a dyn Fn(&Scene, Rect) -> Result<Frame>;

/// Which of the differing pixels could be a driver's doing?
pub(crate) struct Question<'a> {
    /// What the golden was blessed from, and the frame drawn from.
    pub scene: &'a Scene,
    pub redraw: Option<Redraw<'a>>,
    pub frame: &'a Frame,
    pub golden: &'a Frame,
    /// Row by row.
    pub differing: Vec<Pixel>,
    /// The frame passes with `allowed_pixels` left that differ by more than this.
    pub allowed_levels: usize,
    pub allowed_pixels: usize,
}

impl Question<'_> {
    pub(super) fn levels_at(&self, pixel: Pixel) -> usize {
        usize::from(color::distance(self.frame[pixel], self.golden[pixel]))
    }

    /// Whether the frame fails with these pixels unforgiven, whatever becomes of the others.
    pub(super) fn fails_with(&self, unforgiven: impl Iterator<Item = Pixel>) -> bool {
        let mut beyond = unforgiven.filter(|&pixel| self.levels_at(pixel) > self.allowed_levels);
        beyond.nth(self.allowed_pixels).is_some()
    }

    pub(super) fn forgiving_nothing(&self, why: &str) -> Forgiveness {
        Forgiveness {
            unforgiven: self.differing.clone(),
            remark: Some(format!("nothing is put down to the driver: {why}")),
            ..Forgiveness::default()
        }
    }
}

#[derive(Default)]
pub(crate) struct Forgiveness {
    /// Row by row.
    pub unforgiven: Vec<Pixel>,
    /// How many pixels were forgiven, by reason.
    pub reasons: BTreeMap<String, usize>,
    /// Why a driver may be behind some that were not.
    pub remark: Option<String>,
    /// A shader's noise that nothing can bound, if some of them lie in any.
    pub noise: Option<Finding>,
}

impl Forgiveness {
    /// Ends a search, whose unforgiven pixels may be in any order.
    pub(super) fn with_untried(mut self, untried: &[Pixel], frame: &Frame) -> Self {
        if !untried.is_empty() && self.noise.is_none() {
            self.remark = Some(format!(
                "the frame was sure to fail with {} not yet tried; they count as differing, though a driver may explain some",
                plural(untried.len(), "pixel")
            ));
        }
        let both = PixelSet::of(frame.size(), self.unforgiven.iter().chain(untried).copied());
        self.unforgiven = both.within(frame.rect()).collect();
        self
    }
}

pub(crate) fn forgive(question: Question<'_>) -> Forgiveness {
    let _scope = timing::scope("portable");
    if !question.scene.is_beyond_reference() {
        return modelled::forgive(&question);
    }
    match question.redraw {
        Some(redraw) => nudged::forgive(&question, redraw),
        None => question.forgiving_nothing("there is no adapter to run its shaders on"),
    }
}
