//! The signs of a JPEG that was saved again in a lossless format.
//!
//! JPEG rounds the weak frequencies of each 8 × 8 block to nothing. On its own grid a picture that
//! has been through it therefore has many more empty frequencies than on any other. Grain has not.

use std::f32::consts::PI;

use crate::diagnose::measure::{LUMA, Point, Visible, Weighted, points_in, spread, spread_over};
use crate::picture::Frame;
use crate::picture::geometry::Size;

const BLOCK: usize = 8;

/// So many blocks are looked at, on each grid. It takes at least so many to tell.
const SAMPLES: usize = 64;
const LEAST_BLOCKS: usize = 6;

/// A block with less contrast has no frequencies to lose.
const LEAST_CONTRAST: f32 = 12.0;

/// A frequency is empty below this, which rounding the pixels to whole levels does not reach.
const EMPTY: f32 = 1.0;

/// The best grid must have this share of its frequencies more empty than the usual grid, beyond what the reference has.
const LEAST_EXCESS: f32 = 0.1;

pub(crate) fn looks_compressed(image: &Frame, reference: &Frame) -> bool {
    excess_on_best_grid(image) - excess_on_best_grid(reference) >= LEAST_EXCESS
}

fn excess_on_best_grid(frame: &Frame) -> f32 {
    let side = BLOCK as u32;
    let Size { width, height } = frame.size();
    let cells = Size::new(
        (width / side).saturating_sub(1),
        (height / side).saturating_sub(1),
    );
    let cells = spread_over(cells.rect(), SAMPLES * 64);
    let mut detailed: Vec<Point> = cells.iter().map(|cell| cell * BLOCK as i32).collect();
    detailed.retain(|&corner| frame.contrast(corner + BLOCK as i32, 2) >= LEAST_CONTRAST);
    if detailed.len() < LEAST_BLOCKS {
        return 0.0;
    }

    let detailed = spread(&detailed, SAMPLES);
    let waves = waves();
    let mut emptiness = Weighted::evenly(points_in(Size::new(side, side).rect()).map(|phase| {
        let blocks = detailed
            .iter()
            .map(|&corner| empty_share(frame, corner + phase, &waves));
        blocks.sum::<f32>() / detailed.len() as f32
    }));
    emptiness.quantile(1.0) - emptiness.median()
}

type Block = [[f32; BLOCK]; BLOCK];

/// The cosines of JPEG's transform, each of length 1.
fn waves() -> Block {
    std::array::from_fn(|frequency| {
        let scale = if frequency == 0 { 1.0 } else { 2.0 } / BLOCK as f32;
        std::array::from_fn(|at| {
            scale.sqrt() * ((at as f32 + 0.5) * frequency as f32 * PI / BLOCK as f32).cos()
        })
    })
}

fn empty_share(frame: &Frame, corner: Point, waves: &Block) -> f32 {
    let pixels: Block = std::array::from_fn(|y| {
        std::array::from_fn(|x| {
            frame
                .seen(corner + Point::new(x as i32, y as i32))
                .dot(LUMA)
        })
    });
    let frequencies = along_rows(&along_rows(&pixels, waves), waves);
    let empty = frequencies
        .as_flattened()
        .iter()
        .filter(|amount| amount.abs() < EMPTY);
    empty.count() as f32 / (BLOCK * BLOCK) as f32
}

/// Transforms each row, and gives the result transposed.
fn along_rows(block: &Block, waves: &Block) -> Block {
    waves.map(|wave| {
        block.map(|row| {
            row.iter()
                .zip(wave)
                .map(|(value, weight)| value * weight)
                .sum()
        })
    })
}
