//! A sprite that moved by whole pixels over a still background.
//!
//! What it uncovers cannot be predicted, but its own colours must be found at its new place.

use crate::diagnose::measure::{FramePair, Point, Region, spread};

/// It must be seen to leave, and to arrive, on this share of the difference each, and together on this.
const LEAST_EACH_WAY: f32 = 0.3;
const LEAST_EITHER_WAY: f32 = 0.9;

/// Shifts are ranked on so many points.
const ROUGH_SAMPLES: usize = 100;

/// The best of the shifts, with the share of the region's difference that is the sprite's leaving or arriving.
pub(super) fn best(
    pair: &FramePair<'_>,
    region: &Region,
    shifts: impl Iterator<Item = Point>,
) -> Option<(Point, f32)> {
    let points = spread(&region.sample, ROUGH_SAMPLES);
    let misses = |by: &Point| {
        let is_missed =
            |point: &&Point| !has_arrived(pair, **point, *by) && !has_left(pair, **point, *by);
        points.iter().filter(is_missed).count()
    };
    let by = shifts.min_by_key(misses)?;
    Some((by, removed(pair, region, by)?))
}

fn removed(pair: &FramePair<'_>, region: &Region, by: Point) -> Option<f32> {
    let arrived = region.weight_share(pair, |point| has_arrived(pair, point, by));
    let left = region.weight_share(pair, |point| has_left(pair, point, by));
    let either = either_way(pair, region, by);
    (arrived.min(left) >= LEAST_EACH_WAY && either >= LEAST_EITHER_WAY).then_some(either)
}

/// Whether the region is where it was, or where it is now.
pub(super) fn is_one_end(pair: &FramePair<'_>, region: &Region, by: Point) -> bool {
    either_way(pair, region, by) >= LEAST_EITHER_WAY
}

fn either_way(pair: &FramePair<'_>, region: &Region, by: Point) -> f32 {
    region.weight_share(pair, |point| {
        has_arrived(pair, point, by) || has_left(pair, point, by)
    })
}

fn has_arrived(pair: &FramePair<'_>, point: Point, by: Point) -> bool {
    pair.is_telling_match(pair.after(point), pair.before(point - by))
}

fn has_left(pair: &FramePair<'_>, point: Point, by: Point) -> bool {
    pair.is_telling_match(pair.before(point), pair.after(point + by))
}
