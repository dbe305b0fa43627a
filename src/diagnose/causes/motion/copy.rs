//! A shift by whole pixels that leaves no difference. It needs no fit, which a border or a small size would bias.

use super::transform::Motion;
use crate::diagnose::measure::{FramePair, Point};

/// What came in from beyond the border may be anything, so this share of the points must have come from within.
const LEAST_KNOWN: f32 = 0.4;

/// The first of the shifts that gives the points exactly.
pub(super) fn exact(pair: &FramePair<'_>, points: &[Point], shifts: &[Motion]) -> Option<Motion> {
    let mut shifts = shifts.iter().copied();
    shifts.find(|&shift| is_copy(pair, points, shift))
}

fn is_copy(pair: &FramePair<'_>, points: &[Point], shift: Motion) -> bool {
    let mut known = 0;
    for &point in points {
        let source = shift.source(point).round().as_ivec2();
        if !pair.is_compared(source) {
            continue;
        }
        if pair.before(source) != pair.after(point) {
            return false;
        }
        known += 1;
    }
    known as f32 >= LEAST_KNOWN * points.len() as f32
}
