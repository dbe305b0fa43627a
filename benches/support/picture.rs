//! Seeded pictures to compare and to triage.

use fastrand::Rng;
use image::{Rgba, RgbaImage};

const BACKGROUND: Rgba<u8> = Rgba([40, 48, 64, 255]);

/// A picture has one shape for this many of its pixels.
const PIXELS_PER_SHAPE: u32 = 500;

/// The outlines that the shapes take in turn.
const OUTLINES: [Outline; 3] = [Outline::Box, Outline::Disc, Outline::Disc];

#[derive(Clone, Copy)]
enum Outline {
    Box,
    Disc,
}

/// Overlapping shaded discs and boxes, with edges in every direction.
pub(crate) fn random_picture(width: u32, height: u32, seed: u64) -> RgbaImage {
    let mut random = Rng::with_seed(seed);
    let mut picture = RgbaImage::from_pixel(width, height, BACKGROUND);

    let shapes = width * height / PIXELS_PER_SHAPE;
    for number in 0..shapes as usize {
        let outline = OUTLINES[number % OUTLINES.len()];
        paint_random_shape(&mut picture, outline, &mut random);
    }
    picture
}

fn paint_random_shape(picture: &mut RgbaImage, outline: Outline, random: &mut Rng) {
    let center_x = random.u32(..picture.width());
    let center_y = random.u32(..picture.height());
    let radius = random.u32(3..24);
    let red = random.u8(20..200);
    let green = random.u8(20..200);
    let blue = random.u8(20..200);

    let left = center_x.saturating_sub(radius);
    let top = center_y.saturating_sub(radius);
    let right = (center_x + radius).min(picture.width());
    let bottom = (center_y + radius).min(picture.height());

    for y in top..bottom {
        let shade = (y + radius - center_y) as u8;
        for x in left..right {
            let distance_squared = x.abs_diff(center_x).pow(2) + y.abs_diff(center_y).pow(2);
            let is_inside = match outline {
                Outline::Box => true,
                Outline::Disc => distance_squared < radius * radius,
            };
            if is_inside {
                picture[(x, y)] = Rgba([red, green + shade, blue, 255]);
            }
        }
    }
}
