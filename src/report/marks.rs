//! The picture of a difference.

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::Rect;

/// A difference of up to this many levels may be rounding, and has a colour of its own.
pub(super) const MOST_FAINT_LEVELS: u8 = 2;
/// A difference of this many levels is as red as any.
const REDDEST_LEVELS: u8 = 96;

const BLUE: Rgba = [70, 130, 255, 255];
/// The grey of a pixel that is equal in both pictures, and black or transparent.
const DARKEST_GREY: u8 = 8;

/// Blue for a level or two, then yellow turning to red; equal pixels are a dim grey.
pub(super) fn mark(pixel: Rgba, levels: u8) -> Rgba {
    match levels {
        0 => dimmed(pixel),
        1..=MOST_FAINT_LEVELS => BLUE,
        _ => {
            let green = 230 - 2 * levels.min(REDDEST_LEVELS);
            [255, green, 40, 255]
        }
    }
}

/// A quarter as bright as the pixel is over black, so that the marks stand out.
fn dimmed(pixel: Rgba) -> Rgba {
    let [red, green, blue, alpha] = pixel.map(u32::from);
    let four_times_brightness = red + 2 * green + blue;
    let quarter = four_times_brightness * alpha / (4 * 4 * 255);
    let grey = quarter as u8 + DARKEST_GREY;
    [grey, grey, grey, 255]
}

/// With nothing to hold the frame against, the area that failed is marked instead.
pub(crate) fn difference(frame: &Frame, other: Option<&Frame>, failed: Option<Rect>) -> Frame {
    match other {
        Some(other) if frame.has_high_range() || other.has_high_range() => {
            difference(&frame.tone_mapped(), Some(&other.tone_mapped()), failed)
        }
        // An equal picture would mark nothing, which says less than the area does.
        Some(other) if failed.is_none() || other != frame => against(frame, other),
        _ => with_area_marked(frame, failed),
    }
}

fn against(frame: &Frame, other: &Frame) -> Frame {
    Frame::from_fn(frame.size(), |pixel| {
        let levels = if other.rect().contains(pixel) {
            color::distance(frame[pixel], other[pixel])
        } else {
            u8::MAX
        };
        mark(frame[pixel], levels)
    })
}

fn with_area_marked(frame: &Frame, area: Option<Rect>) -> Frame {
    Frame::from_fn(frame.size(), |pixel| {
        let is_inside = area.is_some_and(|area| area.contains(pixel));
        let levels = if is_inside { u8::MAX } else { 0 };
        mark(frame[pixel], levels)
    })
}
