//! What is judged otherwise in a picture that was compressed or resampled.

use crate::diagnose::describe::Recoloring;
use crate::diagnose::measure::{FramePair, Region, Weighted};

/// A tint of the frame spans this share of it, and removes this share of a difference that has noise too.
const LEAST_SPREAD_OF_TINT: f32 = 0.8;
const LEAST_FOR_TINT: f32 = 0.6;

/// Ripples beside a long edge are lines too. In noise, the stronger part of a seam is off by this many levels.
const STRONGER_PART: f32 = 0.8;
const FAINTEST_SEAM_IN_NOISE: f32 = 14.0;

/// In noise a tint shows only where the picture is bright, which would be many regions.
pub(super) fn tint_of_frame(pair: &FramePair<'_>) -> Option<Recoloring> {
    let spread = pair.changed.bounds.area() as f32 / pair.image.size().area() as f32;
    if !pair.is_noisy() || spread < LEAST_SPREAD_OF_TINT {
        return None;
    }
    match Recoloring::best_formula(pair, &pair.changed.sample)? {
        (tint @ Recoloring::Multiplied(_), removed) if removed >= LEAST_FOR_TINT => Some(tint),
        _ => None,
    }
}

pub(super) fn is_faint_in_noise(pair: &FramePair<'_>, seams: &Region) -> bool {
    let changes = seams
        .sample
        .iter()
        .map(|&point| pair.size(pair.change(point)));
    pair.is_noisy() && Weighted::evenly(changes).quantile(STRONGER_PART) < FAINTEST_SEAM_IN_NOISE
}
