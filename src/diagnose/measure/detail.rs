//! The reference's edges, which show whether it has moved.

use rayon::prelude::*;

use super::grid::{Point, points_in};
use super::pair::FramePair;
use super::sample::{anywhere, spread};
use super::visible::length;

/// A pixel that differs from the next by more than this many levels is detail, which shows a move.
const DETAIL: f32 = 6.0;

/// Detail is looked for on about this many pixels, and this many of those found are kept.
const SCANNED: usize = 400_000;
const SAMPLES: usize = 2000;

pub(crate) fn detail_of(pair: &FramePair<'_>) -> Vec<Point> {
    let frame = pair.reference.rect();
    let is_detail = |point: &Point| {
        let is_flat = |way: Point| pair.stored_before(*point + way) == pair.stored_before(*point);
        if is_flat(Point::X) && is_flat(Point::Y) {
            return false;
        }
        let own = pair.before(*point);
        let step = |way: Point| length(pair.before(*point + way) - own);
        step(Point::X).max(step(Point::Y)) > DETAIL && pair.is_compared(*point)
    };

    let scanned = if frame.area() <= SCANNED {
        points_in(frame).collect()
    } else {
        anywhere(frame.size(), SCANNED)
    };
    let detail: Vec<Point> = scanned.into_par_iter().filter(is_detail).collect();
    spread(&detail, SAMPLES)
}
