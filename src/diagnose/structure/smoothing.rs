//! Slanted edges that are stairs in one picture, and smooth in the other.
//!
//! Level and upright edges do not count: whether they are blended depends on where they were snapped to.

use super::overlooked::Structure;
use crate::diagnose::cause::SharpnessChange;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{Fidelity, FramePair, Gap, Point, Region, Visible, around, length};
use crate::picture::Frame;

/// Fewer pixels of stairs are the corners that any two rasterisers differ in.
const LEAST_STAIRS: usize = 24;

/// They are this share of the pixels that differ around them.
const LEAST_SHARE: f32 = 0.3;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let beyond_rounding = open.only(pair, |point| pair.distance(point) > Fidelity::Exact.slack());
    let mut structures = Vec::new();
    for region in beyond_rounding.split(pair, Gap::Letters) {
        if let Some(change) = change_in(pair, &region) {
            let finding = Description::Smoothing(change).finding(pair, &region);
            structures.push(Structure { region, finding });
        }
    }
    structures
}

fn change_in(pair: &FramePair<'_>, region: &Region) -> Option<SharpnessChange> {
    let has_stairs = |hard: &Frame, smooth: &Frame| {
        let share = region.share(|point| is_smoothed_stair(hard, smooth, point));
        share >= LEAST_SHARE && share * region.points.len() as f32 >= LEAST_STAIRS as f32
    };
    if region.points.len() < LEAST_STAIRS {
        None
    } else if has_stairs(pair.image, pair.reference) {
        Some(SharpnessChange::Sharper)
    } else if has_stairs(pair.reference, pair.image) {
        Some(SharpnessChange::Blurrier)
    } else {
        None
    }
}

/// Whether just two colours meet around the point in `hard`, not in a straight line, and `smooth` has neither there.
fn is_smoothed_stair(hard: &Frame, smooth: &Frame, point: Point) -> bool {
    let own = hard.seen(point);
    let mut others = around(point, 1).map(|near| hard.seen(near)).filter(|&color| color != own);
    let Some(other) = others.next() else {
        return false;
    };
    let is_straight = |way: Point| {
        around(point, 1).all(|near| hard.seen(near) == hard.seen(point + (near - point) * way))
    };
    others.all(|color| color == other)
        && !is_straight(Point::X)
        && !is_straight(Point::Y)
        && length(smooth.seen(point) - other) > Fidelity::Exact.slack()
}
