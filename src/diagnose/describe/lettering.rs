//! Whether what looks like coverage is more likely another letter.
//!
//! Small lettering is all edges, so any change of it lies on them. But another rasteriser would have
//! been at edges all over the frame, and not just in one patch.

use super::survey::Survey;
use crate::diagnose::measure::{FramePair, Region};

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

pub(super) fn is_lone_patch(pair: &FramePair<'_>, region: &Region, survey: &Survey) -> bool {
    let area = region.bounds.area() as f32;
    let is_lone = region.weight >= LEAST_OF_DIFFERENCE * pair.changed.weight
        && area <= MOST_OF_FRAME * pair.image.size().area() as f32;
    let pixels = region.points.len();
    let is_patch = pixels >= LEAST_PIXELS
        && region.narrowest() >= NARROWEST
        && pixels as f32 >= LEAST_FILL * area;
    is_lone && is_patch && survey.depth >= LEAST_DEPTH && survey.hardened < MOST_HARDENED
}
