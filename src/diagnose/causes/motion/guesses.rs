//! Places for a fit to start from. It finds its own way only over the last pixel or two.

use std::f32::consts::PI;

use glam::Vec2;

use super::transform::{Model, Motion};
use crate::diagnose::measure::{
    EdgeMap, FramePair, Point, Region, Visible, around, edge_strength, length, most_common,
    pixel_at, point_of, points_across, spread, stored, visible,
};
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};

/// Every whole-pixel shift up to this is tried.
const NEAR: i32 = 3;

/// Longer shifts are looked for on a grid with at most this many cells a side.
const MOST_CELLS: u32 = 192;
const FAR_SHIFTS: usize = 5;

/// The ways between so many of the weightiest parts are tried too.
const PARTS: usize = 4;

/// Edges and ink are measured on about this many pixels.
const SAMPLES: usize = 30_000;

/// The ground is the commonest colour of about this many.
const GROUND_SAMPLES: usize = 1000;

/// Scales and turns are tried in steps that move the rim by this many pixels...
const STEP_AT_RIM: f32 = 2.0;
/// ...or, far from no change at all, by this share of the way come so far.
const STEP_GROWTH: f32 = 0.06;

const LARGEST_SCALE: f32 = 3.0;

/// What people type, which the growing steps could miss.
const ROUND_SCALES: [f32; 6] = [1.1, 1.2, 1.25, 1.5, 2.0, 3.0];
const ROUND_DEGREES: [f32; 9] = [5.0, 10.0, 15.0, 20.0, 30.0, 45.0, 60.0, 90.0, 180.0];

/// The shortest first.
pub(super) fn shifts(pair: &FramePair<'_>, region: &Region) -> Vec<Motion> {
    let mut shifts: Vec<Point> = around(Point::ZERO, NEAR).collect();
    shifts.extend(far_shifts(pair, region));
    shifts.extend(between_parts(pair, region));
    shifts.sort_by_key(|shift| shift.length_squared());
    let shifts = shifts.iter().map(|shift| Motion::shift(shift.as_vec2()));
    shifts.collect()
}

/// What moved far left one part and arrived in another, whatever lies behind either.
fn between_parts(pair: &FramePair<'_>, region: &Region) -> Vec<Point> {
    let parts = region.parts(pair).iter().take(PARTS);
    let corners: Vec<Point> = parts.map(|part| point_of(part.bounds.corner())).collect();
    let mut shifts = Vec::new();
    for from in &corners {
        shifts.extend(corners.iter().filter(|to| *to != from).map(|to| to - from));
    }
    shifts
}

/// Only the edges that changed are compared, or all that stayed would vote for no move.
fn far_shifts(pair: &FramePair<'_>, region: &Region) -> Vec<Point> {
    let bounds = region.bounds;
    let cell = bounds.width.max(bounds.height).div_ceil(MOST_CELLS);
    let size = Size::new(bounds.width.div_ceil(cell), bounds.height.div_ceil(cell));
    let points = spread(&region.points, SAMPLES);
    let cell = cell as i32;

    let [after, before] = [pair.image, pair.reference].map(|frame| {
        let mut map = EdgeMap::empty(size);
        for &point in &points {
            let strength = edge_strength(frame, point).max(edge_strength(frame, point - 1));
            map.add((point - point_of(bounds.corner())) / cell, strength);
        }
        map
    });

    let mut shifts = Vec::new();
    for coarse in after.shifts_from(&before, FAR_SHIFTS) {
        let reach = cell.div_euclid(2) + 1;
        shifts.extend(around(coarse * cell, reach.min(NEAR * 2)));
    }
    shifts
}

/// `shift` is the best plain shift.
pub(super) fn scales(pair: &FramePair<'_>, area: Rect, shift: Motion) -> Vec<Motion> {
    let mut guesses = vec![
        Motion::STILL.as_model(Model::Scale),
        shift.as_model(Model::Scale),
    ];

    let mut factors: Vec<f32> = steps(area, LARGEST_SCALE.ln()).map(f32::exp).collect();
    factors.extend(ROUND_SCALES);
    for factor in factors {
        for pivot in pivots(pair, area) {
            for factor in [factor, factor.recip()] {
                guesses.push(Motion::scale(Vec2::splat(factor), pivot, pivot));
            }
        }
    }

    if let Some([before, after]) = inks(pair, area) {
        let factor = after.spread / before.spread;
        let even = Vec2::splat(after.spread.length() / before.spread.length());
        for factor in [even, factor] {
            guesses.push(Motion::scale(factor, before.center, after.center));
        }
    }
    guesses
}

/// `shift` is the best plain shift.
pub(super) fn turns(pair: &FramePair<'_>, area: Rect, shift: Motion) -> Vec<Motion> {
    let mut guesses = vec![
        Motion::STILL.as_model(Model::Turn),
        shift.as_model(Model::Turn),
    ];

    let mut anchors: Vec<[Vec2; 2]> = pivots(pair, area).map(|pivot| [pivot; 2]).into();
    if let Some([before, after]) = inks(pair, area) {
        anchors.push([before.center, after.center]);
    }
    let angles = steps(area, PI).chain(ROUND_DEGREES.map(f32::to_radians));
    for angle in angles {
        for &[from, to] in &anchors {
            guesses.push(Motion::turn(angle, from, to));
            guesses.push(Motion::turn(-angle, from, to));
        }
    }
    guesses
}

/// Angles, or logarithms of scales, up to `last`.
fn steps(area: Rect, last: f32) -> impl Iterator<Item = f32> {
    let least = STEP_AT_RIM / (area.size().as_vec2().length() / 2.0);
    let next = move |at: &f32| Some(at + least.max(at * STEP_GROWTH));
    std::iter::successors(Some(least), next).take_while(move |&at| at <= last)
}

/// The middle and the left corners of the area, and the frame's origin.
fn pivots(pair: &FramePair<'_>, area: Rect) -> [Vec2; 4] {
    let corner = point_of(area.corner()).as_vec2() - 0.5;
    let size = area.size().as_vec2();
    let origin = point_of(pair.image.rect().corner()).as_vec2() - 0.5;
    [
        corner + size / 2.0,
        corner,
        corner + size.with_x(0.0),
        origin,
    ]
}

/// Where all that differs from the ground lies.
struct Ink {
    center: Vec2,
    /// The standard deviation along each axis.
    spread: Vec2,
}

/// Of the reference, and of the image.
fn inks(pair: &FramePair<'_>, area: Rect) -> Option<[Ink; 2]> {
    let points: Vec<Point> = points_across(area, SAMPLES).collect();
    let unchanged = points.iter().filter(|&&point| !pair.differs(point));
    let colors = unchanged.step_by(points.len() / GROUND_SAMPLES + 1);
    let (ground, _) = most_common(colors.map(|&point| stored(pair.before(point))))?;

    let ink_of = |frame: &Frame| {
        let mut mass = 0.0;
        let mut sum = glam::DVec2::ZERO;
        let mut squares = glam::DVec2::ZERO;
        for &point in points
            .iter()
            .filter(|&&point| pixel_at(frame, point) != ground)
        {
            let ink = f64::from(length(frame.seen(point) - visible(ground)));
            mass += ink;
            sum += point.as_dvec2() * ink;
            squares += point.as_dvec2() * point.as_dvec2() * ink;
        }
        let center = sum / mass;
        let spread = (squares / mass - center * center).powf(0.5).as_vec2();
        if !spread.is_finite() || spread.min_element() <= 0.0 {
            return None;
        }
        let center = center.as_vec2();
        Some(Ink { center, spread })
    };
    Some([ink_of(pair.reference)?, ink_of(pair.image)?])
}

/// Where a fit made pixel by pixel starts: it cannot leave the cell between four pixels that it is in.
pub(super) fn beside(motion: Motion) -> Vec<Motion> {
    const INTO_THE_CELL: f32 = 0.3;

    let mut guesses = vec![motion];
    for step in around(Point::ZERO, 1) {
        let by = motion.displacement(Point::ZERO).round() + step.as_vec2() * INTO_THE_CELL;
        guesses.push(Motion::shift(by));
    }
    guesses
}
