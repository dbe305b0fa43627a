//! Parts that moved, but have so little contrast that the difference is as faint as noise.

use super::overlooked::Structure;
use crate::diagnose::causes::motion;
use crate::diagnose::measure::{Fidelity, FramePair, Gap, Region};

/// A move is looked for in so many regions, the weightiest first.
const MOST_TRIED: usize = 6;

/// It must remove this share of a region's difference.
const LEAST_REMOVED: f32 = 0.8;

/// Leaves out the rounding that may lie all around.
pub(super) fn find_beyond_rounding(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let beyond_rounding = open.only(pair, |point| pair.distance(point) > Fidelity::Exact.slack());
    find(pair, &beyond_rounding)
}

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let regions = open.split(pair, Gap::Letters).into_iter();

    let mut structures = Vec::new();
    for region in regions
        .filter(|region| !region.is_outline())
        .take(MOST_TRIED)
    {
        if let Some(explanation) = motion::explain_shift(pair, &region)
            && explanation.removed >= LEAST_REMOVED
        {
            structures.push(Structure {
                finding: explanation.finding,
                region: explanation.covers.unwrap_or(region),
            });
        }
    }
    structures
}
