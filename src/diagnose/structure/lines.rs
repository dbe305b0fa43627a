//! Joined lines of differing pixels, in any direction, which the coverage of an edge does not explain.

use glam::Vec4;

use super::overlooked::Structure;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{Fidelity, FramePair, Gap, Point, Region, Visible, Vote, around, length};
use crate::picture::Frame;

/// Beside a line, pixels have changed by at most this share of what it has.
const MOST_BESIDE: f32 = 1.0 / 3.0;

/// Fewer joined pixels than this are no line.
const SHORTEST: usize = 3;

/// A line within rounding must be so long, and lie on a ground that has no more contrast than rounding has.
const SHORTEST_FAINT: usize = 4;

/// A pixel is no matter of coverage if it lies outside what is across the line by this share of its change.
const LEAST_OUTSIDE: f32 = 0.5;

/// A line has at least this share of such pixels. Over a texture, the others look like coverage by chance.
const LEAST_UNEXPLAINED: f32 = 1.0 / 3.0;

/// Pixels line up by chance where more than this share of those within `SURROUNDINGS` have changed as much.
const MOST_NOISE_AROUND: f32 = 0.1;
const SURROUNDINGS: i32 = 2;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let mut lines: Vec<Region> = Vec::new();
    for across in LineAxis::BOTH.map(LineAxis::across) {
        let ridges = open.only(pair, |point| is_on_ridge(pair, point, across));
        for is_brighter in [true, false] {
            let alike = ridges.only(pair, |point| has_brightened(pair, point) == is_brighter);
            let parts = alike.split(pair, Gap::None).into_iter();
            lines.extend(parts.filter(|part| is_line(pair, part, across)));
        }
    }

    // A slanted line is found both ways.
    let mut points: Vec<Point> = lines.into_iter().flat_map(|line| line.points).collect();
    points.sort_by_key(|point| (point.y, point.x));
    points.dedup();
    let structure = |region: Region| Structure {
        finding: Description::Line.finding(pair, &region),
        region,
    };
    let lines = pair.region(points).split(pair, Gap::None);
    lines.into_iter().map(structure).collect()
}

fn has_brightened(pair: &FramePair<'_>, point: Point) -> bool {
    pair.change(point).element_sum() > 0.0
}

/// Whether the difference is one or two pixels wide here.
fn is_on_ridge(pair: &FramePair<'_>, point: Point, across: Point) -> bool {
    let is_beside = |steps: i32| pair.distance(point + across * steps) <= MOST_BESIDE * pair.distance(point);
    let is_alike = |steps: i32| pair.change(point + across * steps).dot(pair.change(point)) > 0.0;
    match (is_beside(-1), is_beside(1)) {
        (true, true) => true,
        (true, false) => is_beside(2) && is_alike(1),
        (false, true) => is_beside(-2) && is_alike(-1),
        (false, false) => false,
    }
}

fn is_line(pair: &FramePair<'_>, part: &Region, across: Point) -> bool {
    let length = part.bounds.width.max(part.bounds.height) as usize;
    if length < SHORTEST {
        return false;
    }

    let levels = (part.weight / part.points.len() as f64) as f32;
    let rounding = Fidelity::Exact.slack();
    let lies_on_flat_ground = || {
        let is_flat = |point| [pair.reference, pair.image].iter().any(|frame| frame.contrast(point, 1) == 0.0);
        part.share(is_flat) >= LEAST_UNEXPLAINED
    };
    if levels <= rounding && (length < SHORTEST_FAINT || !lies_on_flat_ground()) {
        return false;
    }
    part.share(|point| !is_coverage(pair, point, across)) >= LEAST_UNEXPLAINED
        && noise_around(pair, part, levels) <= MOST_NOISE_AROUND
}

/// Whether each picture's pixel is a mixture of what the other has across the line.
fn is_coverage(pair: &FramePair<'_>, point: Point, across: Point) -> bool {
    let outside = |frame: &Frame, levels: Vec4| {
        let [a, b, c] = [point - across, point, point + across].map(|near| frame.seen(near));
        length(levels - levels.clamp(a.min(b).min(c), a.max(b).max(c)))
    };
    let arrived = outside(pair.reference, pair.after(point));
    let gone = outside(pair.image, pair.before(point));
    arrived.max(gone) < LEAST_OUTSIDE * pair.distance(point)
}

/// The share of the pixels around a line that have changed about as much as it has.
fn noise_around(pair: &FramePair<'_>, line: &Region, levels: f32) -> f32 {
    let mut noisy = Vote::default();
    for &point in &line.sample {
        for near in around(point, SURROUNDINGS).filter(|&near| !line.has(near)) {
            noisy.add(pair.distance(near) > MOST_BESIDE * levels, 1.0);
        }
    }
    noisy.share()
}
