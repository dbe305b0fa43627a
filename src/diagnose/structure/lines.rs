//! Joined lines of differing pixels, in any direction, which the coverage of an edge does not explain.

use glam::Vec4;

use super::overlooked::Structure;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{
    Fidelity, FramePair, Gap, Point, Region, Visible, Vote, around, length,
};
use crate::picture::Frame;

/// Beside a line, pixels have changed by at most this share of what it has.
const MOST_BESIDE: f32 = 1.0 / 3.0;

/// Fewer joined pixels than this are no line. One that is within rounding, or slanted, takes a pixel more.
const SHORTEST: usize = 3;
const SHORTEST_DOUBTFUL: usize = 4;

/// Rasterisers differ along the stem of a letter, so a line of fewer pixels does not count where it is slight:
/// beside an edge of so many levels, by less than one share of them, and beyond them by less than another.
const SHORTEST_ALONG_EDGE: usize = 13;
const LEAST_EDGE: f32 = 48.0;
const SLIGHT_CHANGE: f32 = 0.6;
const SLIGHT_EXCESS: f32 = 0.27;

/// Coverage moves an edge by up to a pixel. Rounding moves the bands of a gentle ramp much further.
const EDGE_REACH: i32 = 1;
const BAND_REACH: i32 = 8;

/// A pixel is no matter of coverage if it lies outside what is across the line by this share of its change.
const LEAST_OUTSIDE: f32 = 0.5;

/// A line has at least this share of such pixels. Over a texture, the others look like coverage by chance.
const LEAST_UNEXPLAINED: f32 = 1.0 / 3.0;

/// More than this share of its pixels have changed about as much as the line has on average.
const LEAST_ALIKE: f32 = 0.5;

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

    let structure = |region: Region| Structure {
        finding: Description::Line.finding(pair, &region),
        region,
    };
    // A slanted line is found both ways.
    let lines = Region::union(pair, &lines).split(pair, Gap::None);
    lines.into_iter().map(structure).collect()
}

fn has_brightened(pair: &FramePair<'_>, point: Point) -> bool {
    pair.change(point).element_sum() > 0.0
}

/// Whether the difference is one or two pixels wide here.
fn is_on_ridge(pair: &FramePair<'_>, point: Point, across: Point) -> bool {
    let is_beside =
        |steps: i32| pair.distance(point + across * steps) <= MOST_BESIDE * pair.distance(point);
    let is_alike = |steps: i32| pair.change(point + across * steps).dot(pair.change(point)) > 0.0;
    match (is_beside(-1), is_beside(1)) {
        (true, true) => true,
        (true, false) => is_beside(2) && is_alike(1),
        (false, true) => is_beside(-2) && is_alike(-1),
        (false, false) => false,
    }
}

fn is_line(pair: &FramePair<'_>, part: &Region, across: Point) -> bool {
    let extent = part.bounds.size().as_vec2();
    let length = extent.dot((Point::ONE - across).as_vec2()) as usize;
    let levels = (part.weight / part.points.len() as f64) as f32;
    let is_faint = levels <= Fidelity::Exact.slack();
    let is_slanted = part.points.len() < part.bounds.area();
    if length < SHORTEST || (length < SHORTEST_DOUBTFUL && (is_faint || is_slanted)) {
        return false;
    }

    let reach = if is_faint { BAND_REACH } else { EDGE_REACH };
    let is_unexplained = |point| {
        let is_short = length < SHORTEST_ALONG_EDGE;
        let is_part_of_edge = is_short && is_slight_beside_edge(pair, point);
        let is_step_of_edge =
            is_short && is_slanted && is_coverage(pair, point, across.perp(), reach);
        !is_part_of_edge && !is_step_of_edge && !is_coverage(pair, point, across, reach)
    };
    // A stray pixel does not make a line of the rounding that it touches.
    let is_alike = |point| pair.distance(point) > MOST_BESIDE * levels;
    part.share(is_alike) > LEAST_ALIKE
        && part.share(is_unexplained) >= LEAST_UNEXPLAINED
        && (!is_faint || part.share(|point| lies_on_fill(pair, point)) >= LEAST_UNEXPLAINED)
        && noise_around(pair, part, levels) <= MOST_NOISE_AROUND
}

fn lies_on_fill(pair: &FramePair<'_>, point: Point) -> bool {
    pair.least_contrast(point, 1) == 0.0
}

fn is_slight_beside_edge(pair: &FramePair<'_>, point: Point) -> bool {
    let edge = pair.least_contrast(point, 1);
    edge >= LEAST_EDGE
        && pair.distance(point) < SLIGHT_CHANGE * edge
        && pair.foreignness(point).levels() < SLIGHT_EXCESS * edge
}

/// Whether each picture's pixel is a mixture of what the other has within `reach` across the line.
fn is_coverage(pair: &FramePair<'_>, point: Point, across: Point, reach: i32) -> bool {
    let outside = |frame: &Frame, levels: Vec4| {
        let colors = (-reach..=reach).map(|steps| frame.seen(point + across * steps));
        let low = colors.clone().fold(Vec4::MAX, Vec4::min);
        let high = colors.fold(Vec4::MIN, Vec4::max);
        length(levels - levels.clamp(low, high))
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
