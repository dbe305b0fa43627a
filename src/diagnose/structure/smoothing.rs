//! Slanted edges that were smooth, and are now stairs.
//!
//! The reverse is only another coverage of the same edges, as between WebGL and a canvas.
//! Level and upright edges do not count: whether they are blended depends on where they were snapped to.

use super::overlooked::Structure;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{Fidelity, FramePair, Gap, Point, Region, Visible, around, length};

/// Fewer pixels of stairs are the corners that any two rasterisers differ in.
const LEAST_STAIRS: usize = 24;

/// Dither on a fill is no stairs: the reference has an edge of so many levels there.
const LEAST_EDGE: f32 = 10.0;

/// They are this share of the pixels that differ around them.
const LEAST_SHARE: f32 = 0.3;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let beyond_rounding = open.only(pair, |point| pair.distance(point) > Fidelity::Exact.slack());
    let mut structures = Vec::new();
    for region in beyond_rounding.split(pair, Gap::Letters) {
        if has_lost_smoothing(pair, &region) {
            let finding = Description::Jagged.finding(pair, &region);
            structures.push(Structure { region, finding });
        }
    }
    structures
}

fn has_lost_smoothing(pair: &FramePair<'_>, region: &Region) -> bool {
    let share = region.share(|point| is_new_stair(pair, point));
    share >= LEAST_SHARE && share * region.points.len() as f32 >= LEAST_STAIRS as f32
}

/// Whether just two colours meet around the point, not in a straight line, and the reference has neither there.
fn is_new_stair(pair: &FramePair<'_>, point: Point) -> bool {
    let hard = pair.image;
    let own = hard.seen(point);
    let mut others = around(point, 1)
        .map(|near| hard.seen(near))
        .filter(|&color| color != own);
    let Some(other) = others.next() else {
        return false;
    };
    let is_straight = |way: Point| {
        around(point, 1).all(|near| hard.seen(near) == hard.seen(point + (near - point) * way))
    };
    others.all(|color| color == other)
        && pair.reference.contrast(point, 1) >= LEAST_EDGE
        && !is_straight(Point::X)
        && !is_straight(Point::Y)
        && length(pair.before(point) - other) > Fidelity::Exact.slack()
}
