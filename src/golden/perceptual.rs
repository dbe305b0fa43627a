//! NVIDIA's FLIP metric.

use flip_rs::{DEFAULT_PPD, RgbImage, ldr_flip};

use crate::base::problem::{Result, problem};
use crate::picture::Frame;

pub(super) const DEFAULT_LIMIT: f32 = 0.1;

/// Each pixel's error from 0 to 1. FLIP knows no alpha, so it is the worse of the errors over
/// black and over white.
pub(super) fn errors(frame: &Frame, golden: &Frame) -> Result<Vec<f32>> {
    let over = |backdrop: u32| {
        let flat = |frame: &Frame| {
            let mixed = |value: u8, alpha: u8| {
                ((u32::from(value) * u32::from(alpha) + backdrop * u32::from(255 - alpha) + 127)
                    / 255) as u8
            };
            let rgb: Vec<u8> = frame
                .pixels()
                .iter()
                .flat_map(|&[r, g, b, a]| [r, g, b].map(|value| mixed(value, a)))
                .collect();
            RgbImage::new(
                frame.size().width as usize,
                frame.size().height as usize,
                rgb,
            )
        };
        ldr_flip(&flat(golden)?, &flat(frame)?, DEFAULT_PPD).map(flip_rs::ErrorMap::into_pixels)
    };
    let failed = |error| problem!("FLIP cannot compare these frames: {error}");
    let on_black = over(0).map_err(failed)?;
    if frame
        .pixels()
        .iter()
        .chain(golden.pixels())
        .all(|pixel| pixel[3] == 255)
    {
        return Ok(on_black);
    }
    Ok(on_black
        .iter()
        .zip(over(255).map_err(failed)?)
        .map(|(a, b)| a.max(b))
        .collect())
}

pub(super) fn heat_map(size: crate::picture::geometry::Size, errors: &[f32]) -> Frame {
    let color = |error: &f32| {
        crate::picture::color::from_levels(
            glam::Vec3::from(flip_rs::MAGMA[(error.clamp(0.0, 1.0) * 255.0) as usize]).extend(1.0)
                * 255.0,
        )
    };
    Frame::new(size, errors.iter().map(color).collect())
}
