//! Whether a region of a compressed picture is only the ripples that edges leave in their blocks.

use crate::diagnose::measure::{FramePair, Region, Weighted};

/// Ripples cancel in a blur. Nearly all of a region of them then stays within so many levels.
const MOST_LEFT: f32 = 11.0;
const NEARLY_ALL: f32 = 0.95;

/// A fainter change is real if it has so many pixels, and they changed this much one way.
const LEAST_PIXELS_OF_FAINT: usize = 100;
const LEAST_ONE_SIDED: f32 = 0.85;

pub(crate) fn is_ripples(pair: &FramePair<'_>, region: &Region) -> bool {
    let is_faint_change = region.points.len() >= LEAST_PIXELS_OF_FAINT
        && region.one_sidedness(pair) >= LEAST_ONE_SIDED;
    if !pair.is_noisy() || is_faint_change {
        return false;
    }
    let left = region
        .sample
        .iter()
        .map(|&point| pair.size(pair.soft_change(point)));
    Weighted::evenly(left).quantile(NEARLY_ALL) <= MOST_LEFT
}
