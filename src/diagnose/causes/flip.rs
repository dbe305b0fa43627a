//! The frame, or a part of it, is upside down, mirrored, or both.

use super::{Explanation, FrameExplanation};
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, FlipAxis};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Point, Region, Vote, point_of, points_across, spread};
use crate::picture::geometry::Rect;

/// The frame's flip must remove this share of the difference: a seam or a small shift may come with it.
const LEAST_OF_FRAME: f32 = 0.6;

/// A part has had more chances to fit.
const LEAST_OF_PART: f32 = 0.85;

/// A narrower part that is flipped is an edge that moved.
const NARROWEST_PART: u32 = 6;

/// A flip keeps every colour, so its changes are less one-sided than this.
const MOST_ONE_SIDED: f32 = 0.5;

/// The flip is also checked on about this many pixels that did not change.
const SAMPLES: usize = 64_000;

/// A shift is tried on so many points, and is the likelier unless it removes this much less.
const SHIFT_SAMPLES: usize = 200;
const AS_GOOD: f32 = 0.15;

/// A later axis must remove this much more than an earlier one.
const MARGIN: f32 = 0.02;

/// A sprite over a still background must be found mirrored on this share of the difference, in both pictures.
const LEAST_OF_SPRITE: f32 = 0.9;

const AXES: [FlipAxis; 3] = [FlipAxis::Y, FlipAxis::X, FlipAxis::Xy];

const ADVICE_IF_MIRRORED: Advice<'_> = Advice {
    usually: "a negative scale, a sprite's flip flag, or left and right UVs exchanged",
    experiment: "use 1 − u for that texture, or undo the flip where it is set",
};

const ADVICE: Advice<'_> = Advice {
    usually: "a convention that differs between back ends: OpenGL's rows, render targets and UVs start at the bottom, and Vulkan's clip space has y down",
    experiment: "reverse the rows at read-back, or use 1 − v for that texture; flip in one place only",
};

pub(crate) fn explain_frame(pair: &FramePair<'_>) -> Option<FrameExplanation> {
    let frame = pair.image.rect();
    let (axis, removed) = best_axis(|axis| removed_by(pair, &pair.changed, frame, axis));
    if removed < LEAST_OF_FRAME {
        return None;
    }
    let predicted = pair
        .reference
        .flipped(axis != FlipAxis::Y, axis != FlipAxis::X);
    Some(FrameExplanation {
        finding: finding(axis, None),
        removed,
        predicted,
        redraws_edges: false,
    })
}

/// A flip changes both of two opposite pixels or neither, so the changed area is centred on its axis.
pub(super) fn explain_part(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    if region.narrowest() < NARROWEST_PART
        || region.is_thin()
        || region.one_sidedness(pair) > MOST_ONE_SIDED
    {
        return None;
    }
    let (axis, removed) = best_axis(|axis| {
        let as_a_block = removed_by(pair, region, region.bounds, axis);
        as_a_block.max(removed_as_sprite(pair, region, axis))
    });
    if removed < LEAST_OF_PART || removed_by_a_shift(pair, region, axis) >= removed - AS_GOOD {
        return None;
    }
    Some(Explanation::new(
        removed,
        finding(axis, Some(region.bounds)),
    ))
}

/// A symmetric shape that moved is also flipped, about the middle of its way.
fn removed_by_a_shift(pair: &FramePair<'_>, region: &Region, axis: FlipAxis) -> f32 {
    let (way, reach) = match axis {
        FlipAxis::X => (Point::X, region.bounds.width as i32),
        FlipAxis::Y => (Point::Y, region.bounds.height as i32),
        FlipAxis::Xy => return 0.0,
    };
    let points = spread(&region.sample, SHIFT_SAMPLES);
    let removed_by_shift = |by: Point| {
        let as_a_block = pair.removed(&points, |point| pair.before(point - by));
        as_a_block.max(found_again(pair, &points, |point| [point - by, point + by]))
    };
    (-reach..=reach)
        .map(|by| removed_by_shift(way * by))
        .fold(0.0, f32::max)
}

fn best_axis(removed_by: impl Fn(FlipAxis) -> f32) -> (FlipAxis, f32) {
    let mut best = (AXES[0], f32::MIN);
    for axis in AXES {
        let removed = removed_by(axis);
        if removed > best.1 + MARGIN {
            best = (axis, removed);
        }
    }
    best
}

fn opposite(point: Point, area: Rect, axis: FlipAxis) -> Point {
    let ends = 2 * point_of(area.corner()) + area.size().as_vec2().as_ivec2() - 1;
    let turned = ends - point;
    match axis {
        FlipAxis::X => point.with_x(turned.x),
        FlipAxis::Y => point.with_y(turned.y),
        FlipAxis::Xy => turned,
    }
}

/// The lesser of what it removes where pixels changed, and all over the area.
fn removed_by(pair: &FramePair<'_>, region: &Region, area: Rect, axis: FlipAxis) -> f32 {
    let predict = |point| pair.before(opposite(point, area, axis));
    let is_known =
        |point: &Point| pair.is_compared(*point) && pair.is_compared(opposite(*point, area, axis));
    let mut changed = region.sample.clone();
    changed.retain(is_known);
    let where_changed = pair.removed(&changed, predict);
    if where_changed < LEAST_OF_FRAME {
        return where_changed;
    }

    let mut all_over: Vec<Point> = points_across(area, SAMPLES).filter(is_known).collect();
    all_over.extend(changed);
    where_changed.min(pair.removed(&all_over, predict))
}

/// The background does not flip, and what the sprite uncovers cannot be predicted.
fn removed_as_sprite(pair: &FramePair<'_>, region: &Region, axis: FlipAxis) -> f32 {
    let found = found_again(pair, &region.sample, |point| {
        [opposite(point, region.bounds, axis); 2]
    });
    if found < LEAST_OF_SPRITE { 0.0 } else { found }
}

/// The share of the difference whose colour came from the first of `ends`, or went to the second.
fn found_again(pair: &FramePair<'_>, points: &[Point], ends: impl Fn(Point) -> [Point; 2]) -> f32 {
    let mut found = Vote::default();
    for &point in points {
        let [source, destination] = ends(point);
        let has_arrived = pair.is_telling_match(pair.after(point), pair.before(source));
        let has_left = pair.is_telling_match(pair.before(point), pair.after(destination));
        found.add(has_arrived || has_left, pair.distance(point));
    }
    found.share()
}

fn finding(axis: FlipAxis, part: Option<Rect>) -> Finding {
    let words = match axis {
        FlipAxis::Y => "upside down",
        FlipAxis::X => "mirrored",
        FlipAxis::Xy => "turned by 180°",
    };
    let summary = match part {
        Some(part) => format!("the part {part} is {words}"),
        None => words.to_owned(),
    };
    Finding::new(Cause::Flip { axis }, summary)
        .advising(if axis == FlipAxis::X {
            ADVICE_IF_MIRRORED
        } else {
            ADVICE
        })
        .at(part)
}
