//! Tells the noise of lossy compression and resampling from a real difference.

use glam::Vec4;

use super::pair::{FramePair, LUMA, Metric, contrast, spread};
use crate::base::words::rounded;
use crate::picture::geometry::{Rect, Tally};

/// Beyond this many levels of typical error, a faint seam or a small offset can hide.
pub(super) const TOO_DEGRADED: f64 = 14.0;

const STRIP: u32 = 32;

/// The median error of the pixels that still differ.
pub(super) fn level(rest: &FramePair<'_>) -> f64 {
    let mut errors: Vec<u8> = spread(&rest.differing, 4000)
        .iter()
        .map(|&pixel| {
            rest.metric
                .distance(rest.image[pixel], rest.reference[pixel])
        })
        .collect();
    errors.sort_unstable();
    rounded(
        errors
            .get(errors.len() / 2)
            .map_or(0.0, |&median| median.into()),
        0,
    )
}

/// Both kinds of noise keep the mean of a block; a real difference moves it.
pub(super) fn beyond_noise(rest: &FramePair<'_>) -> Option<Rect> {
    let whole = rest.image.rect();
    let allowed = 6.0 + level(rest).min(TOO_DEGRADED) as f32 / 2.0;
    // Larger blocks show fainter changes, and strips show a thin line that came or went.
    let shapes = [
        (8, 8, allowed),
        (16, 16, 0.6 * allowed),
        (STRIP, 1, 2.0 * allowed),
        (1, STRIP, 2.0 * allowed),
    ];
    let moved = shapes.into_iter().flat_map(|(width, height, allowed)| {
        let corners = (0..whole.height)
            .step_by(height as usize)
            .flat_map(move |y| {
                (0..whole.width)
                    .step_by(width as usize)
                    .map(move |x| (x, y))
            });
        corners
            .map(move |(x, y)| Rect::new(x, y, width, height).intersection(whole))
            .filter(move |block| {
                let mean = block.pixels().map(|pixel| rest.change(pixel)).sum::<Vec4>()
                    / (width * height) as f32;
                let change = Metric::NOISY.length(mean);
                // Along a straight edge, noise errs the same way throughout.
                let ringing = || {
                    block
                        .pixels()
                        .map(|pixel| f32::from(contrast(rest.reference, pixel, 2)))
                        .sum::<f32>()
                        / STRIP as f32
                };
                change > allowed && (width == height || change > allowed + 0.3 * ringing())
            })
    });
    Tally::of(moved.flat_map(Rect::pixels)).map(|tally| tally.bounds.moved(rest.origin))
}

/// A JPEG that was saved again as PNG: small errors of both signs spill into flat areas, and no block's mean moves.
pub(super) fn looks_compressed(pair: &FramePair<'_>) -> bool {
    let ringing = |pixel| {
        contrast(pair.reference, pixel, 1) <= 2
            && contrast(pair.reference, pixel, 12) > 16
            && pair.change(pixel).abs().max_element() < 24.0
    };
    let brighter = pair.share(|pixel| pair.change(pixel).dot(LUMA) > 0.0);
    let sample = spread(&pair.differing, 200);
    let distinct: std::collections::BTreeSet<_> = sample
        .iter()
        .map(|&pixel| pair.change(pixel).as_ivec4().to_array())
        .collect();
    // Compression touches every edge in the picture; a blur in one place does not.
    let is_everywhere = || {
        let all = pair
            .image
            .rect()
            .pixels()
            .step_by((pair.image.size().area() / 20_000) | 1);
        let edges: Vec<_> = all
            .filter(|&pixel| contrast(pair.reference, pixel, 1) > 32)
            .collect();
        edges
            .iter()
            .filter(|&&pixel| pair.bounds.contains(pixel))
            .count()
            * 10
            >= edges.len() * 9
    };
    pair.differing.len() >= 200
        && (0.25..0.75).contains(&brighter)
        && distinct.len() >= 12
        && sample.iter().filter(|&&pixel| ringing(pixel)).count() * 5 > sample.len()
        && is_everywhere()
}
