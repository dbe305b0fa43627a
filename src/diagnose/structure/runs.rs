//! Straight runs of pixels that went over to the other side of an edge: a notch, or a side that moved.
//!
//! The step of a shallow edge moves by such a run too, but then one colour lies before it and the other after.

use super::overlooked::Structure;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{FramePair, Gap, Point, Region, length};

/// So many pixels in a row, each of which changed by this share of the contrast around it, are not stray ones.
#[derive(Clone, Copy)]
struct RunKind {
    shortest: usize,
    share_of_contrast: f32,
}

/// An edge that moved by a whole pixel, and by half of one. Snapping may cost it one sample in four.
const KINDS: [RunKind; 2] = [
    RunKind {
        shortest: 3,
        share_of_contrast: 0.7,
    },
    RunKind {
        shortest: 12,
        share_of_contrast: 0.4,
    },
];

/// An edge has at least so many levels of change. Less is left to `lines`.
const LEAST_LEVELS: f32 = 10.0;

/// A run's two ends are alike if they differ by less than this share of its change.
const MOST_BETWEEN_ENDS: f32 = 0.3;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let mut points = Vec::new();
    for kind in KINDS {
        let crossed = open.only(pair, |point| kind.has_crossed(pair, point));
        for way in LineAxis::BOTH.map(LineAxis::across) {
            let runs = runs_in(pair, &crossed, way).into_iter();
            let telling =
                runs.filter(|run| run.len() >= kind.shortest && has_like_ends(pair, run, way));
            points.extend(telling.flatten());
        }
    }

    let structure = |region: Region| Structure {
        finding: Description::Line.finding(pair, &region),
        region,
    };
    let runs = Region::gathered(pair, points).split(pair, Gap::None);
    runs.into_iter().map(structure).collect()
}

impl RunKind {
    fn has_crossed(self, pair: &FramePair<'_>, point: Point) -> bool {
        let levels = pair.distance(point);
        levels >= LEAST_LEVELS && levels >= self.share_of_contrast * pair.most_contrast(point, 1)
    }
}

/// Each has changed the same way throughout.
fn runs_in(pair: &FramePair<'_>, region: &Region, way: Point) -> Vec<Vec<Point>> {
    let goes_on = |&point: &Point| {
        let last = point - way;
        region.has(point) && region.has(last) && pair.change(point).dot(pair.change(last)) > 0.0
    };
    let mut runs = Vec::new();
    for &start in region.points.iter().filter(|point| !goes_on(point)) {
        let mut run = vec![start];
        run.extend((1..).map(|steps| start + way * steps).take_while(goes_on));
        runs.push(run);
    }
    runs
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
