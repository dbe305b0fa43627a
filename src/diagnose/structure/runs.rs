//! Runs of pixels that went over to the other side of an edge: a notch, or a small thing that moved.
//!
//! The step of a shallow edge moves by such a run too, but then one colour lies before it and the other after.

use super::overlooked::Structure;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::describe::{Description, has_flipped};
use crate::diagnose::measure::{FramePair, Point, Region, length};

/// Fewer pixels in a row are stray ones.
const SHORTEST: usize = 3;

/// A run's two ends are alike if they differ by less than this share of its change.
const MOST_BETWEEN_ENDS: f32 = 0.3;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let flipped = open.only(pair, |point| has_flipped(pair, point));
    let mut structures = Vec::new();
    for way in LineAxis::BOTH.map(LineAxis::across) {
        let goes_on = |point: &Point| {
            flipped.has(*point) && flipped.has(*point - way)
                && pair.change(*point).dot(pair.change(*point - way)) > 0.0
        };
        for &start in flipped.points.iter().filter(|point| !goes_on(point)) {
            let mut run = vec![start];
            run.extend((1..).map(|steps| start + way * steps).take_while(goes_on));
            if run.len() >= SHORTEST && has_like_ends(pair, &run, way) {
                let region = pair.region(run);
                let finding = Description::Line.finding(pair, &region);
                structures.push(Structure { region, finding });
            }
        }
    }
    structures
}

fn has_like_ends(pair: &FramePair<'_>, run: &[Point], way: Point) -> bool {
    let ends = [run[0] - way, run[run.len() - 1] + way];
    // A step that leaves the frame has no end there.
    if pair.is_compared(ends[0]) != pair.is_compared(ends[1]) {
        return false;
    }
    let most = MOST_BETWEEN_ENDS * pair.distance(run[0]);
    length(pair.after(ends[0]) - pair.after(ends[1])) < most
        && length(pair.before(ends[0]) - pair.before(ends[1])) < most
}
