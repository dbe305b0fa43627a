//! The picture of a difference.

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect};

/// Blue for a level or two, then yellow turning to red; equal pixels are a dim grey.
pub(super) fn mark(pixel: Rgba, levels: u8) -> Rgba {
    match levels {
        0 => {
            let grey = ((u32::from(pixel[0]) + 2 * u32::from(pixel[1]) + u32::from(pixel[2]))
                * u32::from(pixel[3])
                / 4080) as u8
                + 8;
            [grey, grey, grey, 255]
        }
        1..=2 => [70, 130, 255, 255],
        _ => [255, 230 - (u32::from(levels.min(96)) * 2) as u8, 40, 255],
    }
}

/// With nothing to hold the frame against, the area that failed is marked instead.
pub(crate) fn difference(frame: &Frame, other: Option<&Frame>, failed: Option<Rect>) -> Frame {
    let other = other.filter(|other| *other != frame || failed.is_none());
    let levels = |pixel: Pixel| match other {
        Some(other) if other.rect().contains(pixel) => color::distance(frame[pixel], other[pixel]),
        Some(_) => 255,
        None => u8::from(failed.is_some_and(|rect| rect.contains(pixel))) * 255,
    };
    Frame::from_fn(frame.size(), |pixel| mark(frame[pixel], levels(pixel)))
}
