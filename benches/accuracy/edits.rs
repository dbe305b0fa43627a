//! Edits a picture in a known way, so that the right finding is known by construction.

use fastrand::Rng;
use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

/// A seam or a blot keeps this many pixels from the left and right edges.
const MARGIN: u32 = 20;

const BLOT_ROW: u32 = 60;
const BLOT_RADIUS_SQUARED: u32 = 300;

#[derive(Clone, Copy)]
pub(crate) enum Edit {
    Offset,
    Seam,
    EncodedTwice,
    ChannelSwap,
    Unchanged,
    /// A disc of another colour, which no mechanism explains.
    Blot,
    Flip,
    Stride,
    Scale,
}

/// The numbers of every edit. Each edit uses its own.
pub(crate) struct Amounts {
    dx: f32,
    dy: f32,
    column: u32,
    extra_pixels: u32,
}

impl Amounts {
    pub(crate) fn random(width: u32, random: &mut Rng) -> Self {
        Self {
            dx: random_offset(random),
            dy: random_offset(random),
            column: random.u32(MARGIN..width - MARGIN),
            extra_pixels: random.u32(1..4),
        }
    }
}

/// From 0.2 to 1.2 pixels, either way.
fn random_offset(random: &mut Rng) -> f32 {
    let distance = 0.2 + random.f32();
    if random.bool() { distance } else { -distance }
}

impl Edit {
    pub(crate) fn apply(self, good: &RgbaImage, amounts: &Amounts) -> RgbaImage {
        match self {
            Self::Offset => moved(good, amounts.dx, amounts.dy),
            Self::Seam => with_seam(good, amounts.column),
            Self::EncodedTwice => encoded_twice(good),
            Self::ChannelSwap => with_red_and_blue_swapped(good),
            Self::Unchanged => good.clone(),
            Self::Blot => with_blot(good, amounts.column),
            Self::Flip => imageops::flip_vertical(good),
            Self::Stride => with_longer_stride(good, amounts.extra_pixels),
            Self::Scale => stretched_by_a_pixel(good),
        }
    }

    /// The fields that the first finding must have, or `None` if there must be no finding.
    pub(crate) fn right_finding(self, amounts: &Amounts) -> Option<Value> {
        let finding = match self {
            Self::Offset => json!({ "cause": "offset", "dx": amounts.dx, "dy": amounts.dy }),
            Self::Seam => json!({ "cause": "seam", "at": amounts.column }),
            Self::EncodedTwice => json!({ "cause": "srgb", "kind": "encoded-twice" }),
            Self::ChannelSwap => json!({ "cause": "channel-swap" }),
            Self::Unchanged => return None,
            Self::Blot => json!({ "cause": "added" }),
            Self::Flip => json!({ "cause": "flip", "axis": "y" }),
            Self::Stride => json!({ "cause": "stride", "extra_pixels": amounts.extra_pixels }),
            Self::Scale => json!({ "cause": "scale" }),
        };
        Some(finding)
    }
}

/// Filters between pixels, and repeats those at the edges.
fn sample(picture: &RgbaImage, x: f32, y: f32) -> Rgba<u8> {
    let x = x.clamp(0.0, (picture.width() - 1) as f32);
    let y = y.clamp(0.0, (picture.height() - 1) as f32);
    imageops::interpolate_bilinear(picture, x, y).unwrap_or(Rgba([0; 4]))
}

fn moved(good: &RgbaImage, dx: f32, dy: f32) -> RgbaImage {
    RgbaImage::from_fn(good.width(), good.height(), |x, y| {
        sample(good, x as f32 - dx, y as f32 - dy)
    })
}

fn stretched_by_a_pixel(good: &RgbaImage) -> RgbaImage {
    let scale_x = 1.0 - 1.0 / good.width() as f32;
    let scale_y = 1.0 - 1.0 / good.height() as f32;

    RgbaImage::from_fn(good.width(), good.height(), |x, y| {
        let source_x = (x as f32 + 0.5) * scale_x - 0.5;
        let source_y = (y as f32 + 0.5) * scale_y - 0.5;
        sample(good, source_x, source_y)
    })
}

/// Takes one column halfway to white.
fn with_seam(good: &RgbaImage, column: u32) -> RgbaImage {
    let mut bad = good.clone();
    for y in 0..bad.height() {
        for level in &mut bad[(column, y)].0 {
            *level = *level / 2 + 128;
        }
    }
    bad
}

pub(crate) fn encoded_twice(good: &RgbaImage) -> RgbaImage {
    let mut bad = good.clone();
    for Rgba([red, green, blue, _]) in bad.pixels_mut() {
        *red = encode_srgb(*red);
        *green = encode_srgb(*green);
        *blue = encode_srgb(*blue);
    }
    bad
}

/// The curve's straight part near black is left out, since no picture here is that dark.
fn encode_srgb(level: u8) -> u8 {
    let linear = f32::from(level) / 255.0;
    let encoded = 1.055 * linear.powf(1.0 / 2.4) - 0.055;
    (255.0 * encoded).round() as u8
}

pub(crate) fn with_red_and_blue_swapped(good: &RgbaImage) -> RgbaImage {
    let mut bad = good.clone();
    for pixel in bad.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        pixel.0 = [blue, green, red, alpha];
    }
    bad
}

fn with_blot(good: &RgbaImage, column: u32) -> RgbaImage {
    let color = Rgba([250, 30, column as u8, 255]);

    let mut bad = good.clone();
    for (x, y, pixel) in bad.enumerate_pixels_mut() {
        let distance_squared = x.abs_diff(column).pow(2) + y.abs_diff(BLOT_ROW).pow(2);
        if distance_squared < BLOT_RADIUS_SQUARED {
            *pixel = color;
        }
    }
    bad
}

/// Reads the picture as if each row were `extra_pixels` longer.
pub(crate) fn with_longer_stride(good: &RgbaImage, extra_pixels: u32) -> RgbaImage {
    let (width, height) = good.dimensions();

    RgbaImage::from_fn(width, height, |x, y| {
        let along_row = x + y * extra_pixels;
        let source_x = along_row % width;
        let source_y = (y + along_row / width).min(height - 1);
        good[(source_x, source_y)]
    })
}
