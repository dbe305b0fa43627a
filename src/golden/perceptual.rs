//! NVIDIA's FLIP metric.

use flip_rs::{DEFAULT_PPD, FlipError, MAGMA, RgbImage, ldr_flip};
use glam::Vec3;

use crate::base::problem::{Result, problem};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Size};

/// A greater error counts as visible, unless the case gives a limit of its own.
pub(super) const DEFAULT_LIMIT: f32 = 0.1;

/// FLIP spreads an error over the pixels around it. One within this many pixels of a difference is
/// put down to that difference.
const SPREAD: i64 = 2;

const BLACK: u8 = 0;
const WHITE: u8 = 255;
const OPAQUE: u8 = 255;

/// Each pixel's error, from 0 to 1.
pub(super) struct FlipErrors {
    size: Size,
    errors: Vec<f32>,
}

impl FlipErrors {
    /// Whether a viewer would see a difference at this pixel.
    pub(super) fn is_visible(&self, pixel: Pixel, limit: f32) -> bool {
        let mut around = pixel.rect().grown(SPREAD, self.size).pixels();
        around.any(|near| self.errors[self.size.index(near)] > limit)
    }

    pub(super) fn max(&self) -> f32 {
        self.errors.iter().copied().fold(0.0, f32::max)
    }

    pub(super) fn heat_map(&self) -> Frame {
        let pixels = self.errors.iter().copied().map(heat_color).collect();
        Frame::new(self.size, pixels)
    }
}

fn heat_color(error: f32) -> Rgba {
    let index = (error.clamp(0.0, 1.0) * 255.0) as usize;
    let opaque = Vec3::from(MAGMA[index]).extend(1.0);
    color::from_levels(opaque * 255.0)
}

pub(super) fn errors(frame: &Frame, golden: &Frame) -> Result<FlipErrors> {
    let errors = worst_errors(frame, golden)
        .map_err(|error| problem!("FLIP cannot compare these frames: {error}"))?;
    Ok(FlipErrors {
        size: frame.size(),
        errors,
    })
}

/// FLIP knows no alpha, so a pixel has the worse of its errors over black and over white.
fn worst_errors(frame: &Frame, golden: &Frame) -> Result<Vec<f32>, FlipError> {
    let mut errors = errors_over(BLACK, frame, golden)?;
    if is_opaque(frame) && is_opaque(golden) {
        return Ok(errors);
    }

    let over_white = errors_over(WHITE, frame, golden)?;
    for (error, other) in errors.iter_mut().zip(over_white) {
        *error = error.max(other);
    }
    Ok(errors)
}

fn is_opaque(frame: &Frame) -> bool {
    frame.pixels().iter().all(|&[.., alpha]| alpha == OPAQUE)
}

fn errors_over(backdrop: u8, frame: &Frame, golden: &Frame) -> Result<Vec<f32>, FlipError> {
    let reference = flattened(golden, backdrop)?;
    let test = flattened(frame, backdrop)?;
    let errors = ldr_flip(&reference, &test, DEFAULT_PPD)?;
    Ok(errors.into_pixels())
}

/// The frame as it looks over a grey of this level.
fn flattened(frame: &Frame, backdrop: u8) -> Result<RgbImage<u8>, FlipError> {
    let pixels = frame.pixels().iter();
    let levels = pixels.flat_map(|&pixel| blended(pixel, backdrop)).collect();
    let size = frame.size();
    RgbImage::new(size.width as usize, size.height as usize, levels)
}

fn blended([red, green, blue, alpha]: Rgba, backdrop: u8) -> [u8; 3] {
    let behind = u32::from(backdrop) * u32::from(OPAQUE - alpha);
    [red, green, blue].map(|level| {
        let in_front = u32::from(level) * u32::from(alpha);
        // Adding half of the divisor rounds to the nearest level.
        ((in_front + behind + 127) / 255) as u8
    })
}
