//! Whether one picture is a blur of the other.

use glam::Vec4;

use crate::diagnose::cause::SharpnessChange;
use crate::diagnose::measure::{
    FramePair, LUMA, Point, Region, SIDES, Visible, Vote, correlation, length, spread,
};
use crate::picture::Frame;

const SAMPLES: usize = 300;

/// The distances between the taps of the blurs that are tried, which are 5 × 5.
const STRIDES: [i32; 4] = [1, 2, 3, 5];
const WIDE: [f32; 5] = [1.0 / 16.0, 0.25, 0.375, 0.25, 1.0 / 16.0];
const NARROW: [f32; 5] = [0.0, 0.25, 0.5, 0.25, 0.0];

/// Some share of a blur must remove this much of the difference, by squares.
const LEAST_REMOVED: f32 = 0.72;

/// A blur only spreads what there is, so its changes are less one-sided than this.
const MOST_ONE_SIDED: f32 = 0.45;

/// Shading is bent at these distances, and is smooth if it changes by less than so many levels a pixel.
const BEND_REACHES: [i32; 3] = [2, 4, 8];
const STEEPEST_SHADING: f32 = 14.0;

/// A bend of fewer levels is rounding.
const LEAST_BEND: f32 = 1.5;

/// Soft shading has changed its blur if this share of the difference goes with its bends...
const LEAST_AGREEING: f32 = 0.75;
/// ...and this share lies where it is smooth and bent.
const LEAST_ON_BENDS: f32 = 0.5;

/// A picture has lost its detail if less than this share of it is left, by squares...
const MOST_DETAIL_LEFT: f32 = 0.4;
/// ...while after a blur the two correlate this well.
const LEAST_LIKENESS: f32 = 0.7;

/// Detail that came is not grain if it correlates this well with the detail that there was.
const LEAST_ALONG_DETAIL: f32 = 0.2;

/// By trying blurs on each picture.
pub(super) fn by_blurring(pair: &FramePair<'_>, region: &Region) -> Option<SharpnessChange> {
    if region.one_sidedness(pair) > MOST_ONE_SIDED || region.only_trades_colors(pair) {
        return None;
    }
    // A blur changes the neighbours of an edge's pixels too, which anti-aliasing does not.
    let mut points = spread(&region.sample, SAMPLES);
    for (index, point) in points.clone().into_iter().enumerate() {
        points.push(point + SIDES[index % SIDES.len()]);
    }

    let blurrier = removed_by_blur(pair.reference, pair.image, &points);
    let sharper = removed_by_blur(pair.image, pair.reference, &points);
    if blurrier.max(sharper) < LEAST_REMOVED {
        None
    } else if blurrier > sharper {
        Some(SharpnessChange::Blurrier)
    } else {
        Some(SharpnessChange::Sharper)
    }
}

fn removed_by_blur(sharp: &Frame, soft: &Frame, points: &[Point]) -> f32 {
    let blurs = [(NARROW, 1)]
        .into_iter()
        .chain(STRIDES.map(|stride| (WIDE, stride)));
    let mut most = 0.0f32;
    for (kernel, stride) in blurs {
        let mut agreement = 0.0f32;
        let mut predicted_power = f32::MIN_POSITIVE;
        let mut power = f32::MIN_POSITIVE;
        for &point in points {
            let predicted = blurred(sharp, point, kernel, stride) - sharp.seen(point);
            let change = soft.seen(point) - sharp.seen(point);
            agreement += predicted.dot(change);
            predicted_power += predicted.length_squared();
            power += change.length_squared();
        }
        most = most.max(agreement.max(0.0) / predicted_power * agreement / power);
    }
    most
}

fn blurred(frame: &Frame, center: Point, kernel: [f32; 5], stride: i32) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for (dy, down) in (-2..).zip(kernel) {
        for (dx, across) in (-2..).zip(kernel) {
            sum += frame.seen(center + Point::new(dx, dy) * stride) * (across * down);
        }
    }
    sum
}

/// For a filter that also shifts what it blurs, so that no blur predicts it pixel by pixel.
pub(super) fn by_detail(pair: &FramePair<'_>, region: &Region) -> Option<SharpnessChange> {
    let points = &region.sample;
    let detail = |frame: &Frame, point: Point| frame.seen(point) - blurred(frame, point, NARROW, 1);
    let [before, after] = [pair.reference, pair.image].map(|frame| {
        let squares = points
            .iter()
            .map(|&point| detail(frame, point).length_squared());
        squares.sum::<f32>()
    });
    let likeness = correlation_at(points, |point| {
        [pair.soft_reference.seen(point), pair.soft_image.seen(point)]
    });
    if likeness < LEAST_LIKENESS {
        return None;
    }
    if after < MOST_DETAIL_LEFT * before {
        return Some(SharpnessChange::Blurrier);
    }

    let along_detail = correlation_at(points, |point| {
        [detail(pair.reference, point), pair.change(point)]
    });
    if before < MOST_DETAIL_LEFT * after && along_detail >= LEAST_ALONG_DETAIL {
        return Some(SharpnessChange::Sharper);
    }
    None
}

fn correlation_at(points: &[Point], both: impl Fn(Point) -> [Vec4; 2]) -> f32 {
    let brightnesses = points
        .iter()
        .map(|&point| both(point).map(|levels| levels.dot(LUMA)));
    correlation(brightnesses.map(Into::into))
}

/// For a shadow or a glow, beside which sharp things stay sharp: more blur fills in every bend.
pub(super) fn by_bends(pair: &FramePair<'_>, region: &Region) -> Option<SharpnessChange> {
    let mut on_bends = Vote::default();
    let mut filled = Vote::default();
    for point in spread(&region.sample, SAMPLES) {
        let bend = bend_at(pair, point);
        on_bends.add(bend.is_some(), pair.distance(point));
        if let Some(bend) = bend {
            filled.add(bend.dot(pair.change(point)) > 0.0, pair.distance(point));
        }
    }

    if on_bends.share() < LEAST_ON_BENDS {
        None
    } else if filled.share() >= LEAST_AGREEING {
        Some(SharpnessChange::Blurrier)
    } else if filled.share() <= 1.0 - LEAST_AGREEING {
        Some(SharpnessChange::Sharper)
    } else {
        None
    }
}

/// The second difference of the two pictures' mean, at the nearest reach that shows one.
fn bend_at(pair: &FramePair<'_>, point: Point) -> Option<Vec4> {
    let mean = |point: Point| pair.before(point).midpoint(pair.after(point));
    for reach in BEND_REACHES {
        let steps = SIDES.map(|side| mean(point + side * reach) - mean(point));
        if steps
            .iter()
            .any(|step| length(*step) > STEEPEST_SHADING * reach as f32)
        {
            return None;
        }
        let bend: Vec4 = steps.into_iter().sum();
        if length(bend) >= LEAST_BEND {
            return Some(bend);
        }
    }
    None
}
