//! Whether what looks like coverage is more likely another letter.
//!
//! Small lettering is all edges, so any change of it lies on them. But another rasteriser would have
//! been at edges all over the frame, and not just in one patch.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::diagnose::measure::{FramePair, Region, around};

/// The patch holds this share of the frame's difference, in no more than this share of its area.
const LEAST_OF_DIFFERENCE: f64 = 0.3;
const MOST_OF_FRAME: f32 = 0.08;

/// It has so many pixels, is so many across, and fills this share of its bounds.
const LEAST_PIXELS: usize = 12;
const NARROWEST: u32 = 5;
const LEAST_FILL: f32 = 0.2;

/// Some of its pixels changed by this share of the contrast.
const LEAST_DEPTH: f32 = 0.28;

/// With more of it hard in one picture and smooth in the other, it is smoothing all the same.
const MOST_HARDENED: f32 = 0.7;

/// Smooth edges have so many colours within two pixels. On them, no rasteriser turns a whole pixel over...
const COLORS_OF_SMOOTH_EDGES: usize = 4;
/// ...which is a change by this share of the contrast, and this much one way.
const WHOLE: f32 = 0.9;

pub(super) fn is_redrawn(pair: &FramePair<'_>, region: &Region, survey: &Survey) -> bool {
    let is_lone = region.weight >= LEAST_OF_DIFFERENCE * pair.changed.weight
        && region.bounds.area() as f32 <= MOST_OF_FRAME * pair.image.size().area() as f32;
    is_lone && (is_patch(region, survey) || is_bit_of_a_stroke(pair, region, survey))
}

fn is_patch(region: &Region, survey: &Survey) -> bool {
    let pixels = region.points.len();
    let is_filled = pixels as f32 >= LEAST_FILL * region.bounds.area() as f32;
    let is_deep = survey.depth >= LEAST_DEPTH && survey.hardened < MOST_HARDENED;
    pixels >= LEAST_PIXELS && region.narrowest() >= NARROWEST && is_filled && is_deep
}

/// Such as the gap that tells an i from an l.
fn is_bit_of_a_stroke(pair: &FramePair<'_>, region: &Region, survey: &Survey) -> bool {
    let colors: BTreeSet<_> = around(region.points[0], 2)
        .map(|near| pair.stored_before(near))
        .collect();
    let is_whole = survey.depth >= WHOLE && region.one_sidedness(pair) >= WHOLE;
    let is_all = region.points.len() == pair.changed.points.len() && region.points.len() > 1;
    is_all && is_whole && colors.len() >= COLORS_OF_SMOOTH_EDGES
}
