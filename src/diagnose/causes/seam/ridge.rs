//! Whether a changed pixel is part of a new thin line.

use glam::Vec4;

use crate::diagnose::measure::{FramePair, Point, Visible};
use crate::picture::Frame;

/// A seam's sides lie within this many pixels. Noise smears it over one more.
const REACH: i32 = 2;

/// Its sides may have changed by this share of what it has.
const MOST_BESIDE: f32 = 0.5;

/// It stands out if it lies beyond both sides by this share of its change.
const LEAST_PROMINENCE: f32 = 0.3;

/// A line that stood out by this share of the change before was there already.
const MOST_PROMINENCE_BEFORE: f32 = 0.5;

/// A line that only spread out takes from its sides what it gains. A new one keeps this share of its change.
const LEAST_NET_CHANGE: f32 = 0.5;

pub(super) fn reach(pair: &FramePair<'_>) -> i32 {
    REACH + i32::from(pair.is_noisy())
}

/// Whether the difference is thin here, when crossed in this direction.
#[inline]
pub(super) fn is_thin(pair: &FramePair<'_>, point: Point, across: Point) -> bool {
    let most = MOST_BESIDE * pair.distance(point);
    let step = across * reach(pair);
    pair.distance(point - step) < most && pair.distance(point + step) < most
}

/// An edge that moved also differs along a line, but takes the colour of one side.
pub(super) fn stands_out(pair: &FramePair<'_>, point: Point, across: Point) -> bool {
    let change = pair.change(point);
    let reach = reach(pair);
    let net: Vec4 = (-reach..=reach)
        .map(|by| pair.change(point + across * by))
        .sum();
    if net.dot(change) < LEAST_NET_CHANGE * change.length_squared() {
        return false;
    }

    let prominence_in = |frame| prominence(frame, point, across, reach, change);
    let foreignness = pair
        .reference
        .distance_from_mixtures(point, pair.after(point));
    // Rescaling dims a line, so one that has vanished leaves a new colour too.
    let has_vanished = pair.is_noisy()
        && prominence(pair.reference, point, across, reach, -change) > MOST_PROMINENCE_BEFORE;
    let is_new_color = foreignness > LEAST_PROMINENCE * pair.distance(point) && !has_vanished;
    (prominence_in(pair.image) > LEAST_PROMINENCE || is_new_color)
        && prominence_in(pair.reference) < MOST_PROMINENCE_BEFORE
}

/// How far the pixel lies beyond both its sides, in lengths of `change` and in its direction.
fn prominence(frame: &Frame, point: Point, across: Point, reach: i32, change: Vec4) -> f32 {
    let own = frame.seen(point);
    let [one_side, other_side] = [across, -across].map(|way| {
        let beyond = (1..=reach).map(|by| (own - frame.seen(point + way * by)).dot(change));
        beyond.fold(f32::MIN, f32::max)
    });
    one_side.min(other_side) / change.length_squared().max(1.0)
}
