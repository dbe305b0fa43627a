//! The findings that say how something moved.

use glam::Vec2;

use super::filter::FilterFit;
use super::transform::{Model, Motion};
use crate::base::words::{rounded, signed_pair};
use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::point_of;
use crate::picture::geometry::{Rect, Size};

/// An offset within this many pixels of a half is taken for one.
const NEAR_A_HALF: f64 = 0.06;

/// A shift of less than this many pixels along an axis is the error of the fit.
const NO_SHIFT: f32 = 0.02;

/// A scale that moves the far side by less than this many pixels is the error of the fit.
const NO_GROWTH: f32 = 0.15;

/// A frame is off by a whole number of pixels if it is this near to one, and that is at most `MOST_OFF`.
const NEAR_WHOLE: f64 = 0.1;
const MOST_OFF: f64 = 4.0;

/// A filter that removes this share pixel by pixel is the one that was used.
pub(super) const EXACT: f32 = 0.9;

pub(crate) fn offset_finding(dx: f64, dy: f64, part: Option<Rect>) -> Finding {
    let is_half = |offset: f64| (offset.abs() - 0.5).abs() < NEAR_A_HALF;
    let usually = if is_half(dx) || is_half(dy) {
        "a half-pixel correction left from Direct3D 9 or earlier, pixel centres taken for corners, \
        or something of odd size centred"
    } else if part.is_some() {
        "that element's position: a layout value that is not rounded, its anchor, or its own transform"
    } else {
        "the projection, the viewport's origin, or a camera position that is not snapped to pixels"
    };
    let undo = signed_pair(-dx, -dy);
    let experiment = &format!("add {undo} px to the positions; the difference should vanish");

    let summary = of_part(part, format!("moved by {} px", signed_pair(dx, dy)));
    Finding::new(Cause::Offset { dx, dy }, summary)
        .advising(Advice {
            usually,
            experiment,
        })
        .at(part)
}

/// `part` is `None` if the whole frame moved.
pub(super) fn finding(motion: Motion, fit: FilterFit, part: Option<Rect>, frame: Size) -> Finding {
    let finding = match motion.model {
        Model::Shift => shift_finding(motion, part),
        Model::Scale => scale_finding(motion, part, frame),
        Model::Turn => turn_finding(motion, part),
    };

    let shift = motion.back.translation;
    let is_whole = motion.model == Model::Shift && shift.abs_diff_eq(shift.round(), NO_SHIFT);
    if is_whole {
        finding.because(
            "hard edges snap to pixels, so the true offset may be up to half a pixel from this",
        )
    } else if fit.removed >= EXACT {
        finding.because(format!("edges are blended as {} would", fit.filter.name()))
    } else {
        finding.because("the edges were drawn again, so they are compared after a slight blur")
    }
}

fn of_part(part: Option<Rect>, what: String) -> String {
    match part {
        Some(rect) => format!("the part {rect} {what}"),
        None => what,
    }
}

fn shift_finding(motion: Motion, part: Option<Rect>) -> Finding {
    let [dx, dy] = (-motion.back.translation).to_array().map(|offset| {
        if (offset - offset.round()).abs() < NO_SHIFT {
            rounded(offset.into(), 0)
        } else {
            rounded(offset.into(), 3)
        }
    });
    offset_finding(dx, dy, part)
}

fn scale_finding(motion: Motion, part: Option<Rect>, frame: Size) -> Finding {
    let area = part.unwrap_or(frame.rect());
    let forward = motion.forward_from_corner();
    let factor = Vec2::new(forward.matrix2.x_axis.x, forward.matrix2.y_axis.y);
    let shift = forward.translation;

    // Along an axis that is not scaled, every point stays.
    let growth = (factor - 1.0) * area.size().as_vec2();
    let is_scaled = growth.abs().cmpge(Vec2::splat(NO_GROWTH));
    let corner = point_of(area.corner()).as_vec2();
    let pivot = Vec2::select(is_scaled, shift / (1.0 - factor), corner);
    let factor = Vec2::select(is_scaled, factor, Vec2::ONE);
    let pivot = pivot.as_dvec2().to_array().map(|at| rounded(at, 1));

    let cause = Cause::Scale {
        sx: rounded(factor.x.into(), 5),
        sy: rounded(factor.y.into(), 5),
        dx: rounded(shift.x.into(), 2),
        dy: rounded(shift.y.into(), 2),
        pivot: Some(pivot),
    };
    let [across, down] = match part {
        Some(_) => factor.to_array().map(spelt_factor),
        None => [
            spelt_range(factor.x, frame.width, "W"),
            spelt_range(factor.y, frame.height, "H"),
        ],
    };
    let summary = of_part(part, format!("scaled by {across} across and {down} down"));
    let advice = match part {
        Some(_) => Advice {
            usually: "that element's size, its font size, or its own transform",
            experiment: "scale it back about that point; the difference should vanish",
        },
        None => Advice {
            usually: "a projection or viewport whose range is off by one, or a size in points where pixels belong",
            experiment: "make the projection span exactly 0 to width and 0 to height",
        },
    };

    let [near, .., far] = motion
        .at_corners(area)
        .map(|error| signed_pair(error.x.into(), error.y.into()));
    let [x, y] = pivot;
    let evidence = format!(
        "the error grows from {near} px at the top left to {far} px at the bottom right, and ({x}, {y}) stays"
    );
    Finding::new(cause, summary)
        .advising(advice)
        .because(evidence)
        .at(part)
}

fn spelt_factor(factor: f32) -> String {
    rounded(factor.into(), 3).to_string()
}

/// As "W/(W − 1)" if the frame spans a few pixels too many or too few.
fn spelt_range(factor: f32, side: u32, letter: &str) -> String {
    let off = f64::from(side) / f64::from(factor) - f64::from(side);
    let whole = off.round();
    if whole == 0.0 || whole.abs() > MOST_OFF || (off - whole).abs() > NEAR_WHOLE {
        return rounded(factor.into(), 4).to_string();
    }
    let sign = if whole < 0.0 { '−' } else { '+' };
    format!("{letter}/({letter} {sign} {})", whole.abs())
}

fn turn_finding(motion: Motion, part: Option<Rect>) -> Finding {
    let (angle, pivot) = motion.angle_and_pivot();
    let degrees = rounded(angle.to_degrees().into(), 2);
    // Users count from the frame's corner, not from the first pixel's centre.
    let pivot = pivot + 0.5;
    let pivot = pivot.as_dvec2().to_array().map(|at| rounded(at, 1));

    let way = if degrees > 0.0 {
        "clockwise"
    } else {
        "anticlockwise"
    };
    let [x, y] = pivot;
    let turned = format!("turned {}° {way} about ({x}, {y})", degrees.abs());
    Finding::new(Cause::Rotation { degrees, pivot }, of_part(part, turned))
        .advising(Advice {
            usually: "an angle in the wrong unit or with the wrong sign, or a transform applied in another order",
            experiment: "turn it back about that point; the difference should vanish",
        })
        .at(part)
}
