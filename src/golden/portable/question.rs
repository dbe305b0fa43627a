//! What a portable golden asks of a frame that differs from it, and the answer.

use std::collections::BTreeMap;

use super::modelled;
use crate::base::problem::Result;
use crate::base::timing;
use crate::picture::geometry::Pixel;
use crate::picture::{Frame, color};
use crate::scene::Scene;

/// Draws a scene on the adapter that drew the frame.
pub(crate) type Redraw<'a> = &'a dyn Fn(&Scene) -> Result<Frame>;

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
}

#[derive(Default)]
pub(crate) struct Forgiveness {
    /// Row by row.
    pub unforgiven: Vec<Pixel>,
    /// How many pixels were forgiven, by reason.
    pub reasons: BTreeMap<String, usize>,
    /// Why a driver may be behind some that were not.
    pub remark: Option<String>,
}

pub(crate) fn forgive(question: Question<'_>) -> Result<Forgiveness> {
    let _scope = timing::scope("portable");
    if !question.scene.has_own_shader() {
        return Ok(modelled::forgive(&question));
    }
    Ok(Forgiveness {
        unforgiven: question.differing,
        ..Forgiveness::default()
    })
}
