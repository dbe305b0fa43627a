//! Tells the noise of lossy compression and resampling from a real difference.

use glam::Vec4;

use super::pair::{LUMA, Pair, contrast, spread};
use crate::geometry::{Rect, Tally};
use crate::words::rounded;

/// Beyond this many levels of typical error, a faint seam or a small offset can hide.
pub(super) const TOO_DEGRADED: f64 = 14.0;

/// The median error of the pixels that still differ.
pub(super) fn level(rest: &Pair<'_>) -> f64 {
    let mut errors: Vec<u8> = spread(&rest.differing, 4000)
        .iter()
        .map(|&pixel| rest.metric.distance(rest.image[pixel], rest.reference[pixel]))
        .collect();
    errors.sort_unstable();
    rounded(errors.get(errors.len() / 2).map_or(0.0, |&median| median.into()), 0)
}

/// Both kinds of noise keep the mean of a block; a real difference moves it.
pub(super) fn beyond_noise(rest: &Pair<'_>) -> Option<Rect> {
    let whole = rest.image.rect();
    let blocks = (0..whole.height)
        .step_by(8)
        .flat_map(|y| (0..whole.width).step_by(8).map(move |x| Rect::new(x, y, 8, 8).intersection(whole)));
    let allowed = 6.0 + level(rest).min(TOO_DEGRADED) as f32 / 2.0;
    let moved = blocks.filter(|block| {
        let mean = block.pixels().map(|pixel| rest.change(pixel)).sum::<Vec4>() / 64.0;
        mean.dot(LUMA).abs() > allowed || mean.abs().max_element() > 4.0 * allowed
    });
    Tally::of(moved.flat_map(Rect::pixels)).map(|tally| tally.bounds.moved(rest.origin))
}

/// A JPEG that was saved again as PNG: small errors of both signs spill into flat areas, and no block's mean moves.
pub(super) fn looks_compressed(pair: &Pair<'_>) -> bool {
    let ringing = |pixel| {
        contrast(pair.reference, pixel, 1) <= 2
            && contrast(pair.reference, pixel, 12) > 16
            && pair.change(pixel).abs().max_element() < 24.0
    };
    let brighter = pair.share(|pixel| pair.change(pixel).dot(LUMA) > 0.0);
    let sample = spread(&pair.differing, 200);
    let distinct: std::collections::BTreeSet<_> =
        sample.iter().map(|&pixel| pair.change(pixel).as_ivec4().to_array()).collect();
    // Compression touches every edge in the picture; a blur in one place does not.
    let is_everywhere = || {
        let all = pair.image.rect().pixels().step_by((pair.image.size().area() / 20_000) | 1);
        let edges: Vec<_> = all.filter(|&pixel| contrast(pair.reference, pixel, 1) > 32).collect();
        edges.iter().filter(|&&pixel| pair.bounds.contains(pixel)).count() * 10 >= edges.len() * 9
    };
    pair.differing.len() >= 200
        && (0.25..0.75).contains(&brighter)
        && distinct.len() >= 12
        && sample.iter().filter(|&&pixel| ringing(pixel)).count() * 5 > sample.len()
        && is_everywhere()
}
