//! Whether a difference is noise all over, as unstructured as rounding but too large for it.

use super::survey::Survey;
use crate::diagnose::measure::{FramePair, Point, Region, Visible, correlation};

/// Fewer pixels could be a small thing with fine detail.
const LEAST_PIXELS: usize = 200;

/// It goes both ways alike.
const MOST_ONE_SIDED: f32 = 0.15;

/// It pays no heed to the picture: its size correlates less than this with the contrast that was there.
const MOST_ALONG_EDGES: f32 = 0.25;

/// The image keeps this share of the reference's contrast. With less, fine detail was blurred away.
const LEAST_CONTRAST_KEPT: f32 = 0.8;

pub(super) fn is_grain(pair: &FramePair<'_>, region: &Region, survey: &Survey) -> bool {
    if region.points.len() < LEAST_PIXELS
        || !region.is_area()
        || !survey.vanishes_in_a_blur()
        || region.one_sidedness(pair) > MOST_ONE_SIDED
    {
        return false;
    }

    let [before, after] = [pair.reference, pair.image].map(|frame| {
        let contrasts = region.sample.iter().map(|&point| frame.contrast(point, 1));
        contrasts.sum::<f32>()
    });
    let size_and_contrast =
        |&point: &Point| (pair.distance(point), pair.reference.contrast(point, 1));
    after >= LEAST_CONTRAST_KEPT * before
        && correlation(region.sample.iter().map(size_and_contrast)) < MOST_ALONG_EDGES
}
