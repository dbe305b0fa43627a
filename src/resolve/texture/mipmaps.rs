//! Box-filtered mipmaps.

use std::sync::Arc;

use glam::Vec4;

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Size};
use crate::scene::ColorFormat;

/// Adds ever smaller levels, down to a single texel.
pub(super) fn complete(levels: &mut Vec<Arc<Frame>>, format: ColorFormat) {
    while let Some(last) = levels.last()
        && last.size().area() > 1
    {
        let next = halved(last, format);
        levels.push(Arc::new(next));
    }
}

fn halved(level: &Frame, format: ColorFormat) -> Frame {
    let width = (level.size().width / 2).max(1);
    let height = (level.size().height / 2).max(1);
    let size = Size::new(width, height);
    Frame::from_fn(size, |texel| mean_under(texel, size, level, format))
}

/// The mean of what `texel`, in a level of `size`, covers of the `larger` level.
fn mean_under(texel: Pixel, size: Size, larger: &Frame, format: ColorFormat) -> Rgba {
    let mut mean = Vec4::ZERO;
    for row in shares(texel.y, larger.size().height, size.height) {
        for column in shares(texel.x, larger.size().width, size.width) {
            let stored = larger[Pixel::new(column.texel, row.texel)];
            let decoded = format.decode(color::levels(stored) / 255.0);
            mean += decoded * (column.weight * row.weight);
        }
    }
    color::from_levels(format.encode(mean) * 255.0)
}

/// How much one texel of the larger level counts, along one side.
struct TexelShare {
    texel: u32,
    weight: f32,
}

/// The texels that the new texel `at` covers. Along an odd side, it takes in parts of three.
fn shares(at: u32, old_side: u32, new_side: u32) -> impl Iterator<Item = TexelShare> {
    // In these units a new texel is `old_side` long and an old one `new_side`, so all edges are whole.
    let start = at * old_side;
    let end = (at + 1) * old_side;

    let covered = start / new_side..end.div_ceil(new_side);
    covered.map(move |texel| {
        let overlap = end.min((texel + 1) * new_side) - start.max(texel * new_side);
        TexelShare {
            texel,
            weight: overlap as f32 / old_side as f32,
        }
    })
}
