//! Box-filtered mipmaps.

use std::sync::Arc;

use glam::{DVec4, Vec4};

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Size};
use crate::picture::plane::Plane;
use crate::picture::texel::Texel;
use crate::scene::{Extent, Format, Surface};

/// Adds ever smaller levels, down to a single texel.
pub(super) fn complete(levels: &mut Vec<Arc<Frame>>, format: Format) {
    while let Some(last) = levels.last()
        && last.size().area() > 1
    {
        let next = halved(last, format);
        levels.push(Arc::new(next));
    }
}

fn halved(level: &Frame, format: Format) -> Frame {
    let width = (level.size().width / 2).max(1);
    let height = (level.size().height / 2).max(1);
    let size = Size::new(width, height);
    Frame::from_fn(size, |texel| mean_under(texel, size, level, format))
}

/// The mean of what `texel`, in a level of `size`, covers of the `larger` level.
fn mean_under(texel: Pixel, size: Size, larger: &Frame, format: Format) -> Rgba {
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

/// Adds the planes of every further mip level of `extent` to those of the first.
pub(super) fn complete_planes(planes: &mut Vec<Plane>, surface: Surface, extent: Extent) {
    let mut larger = 0..planes.len();
    for mip in 1..extent.mips {
        let size = surface.at_mip(mip).size;
        let layers = extent.layers_at(mip);
        for layer in 0..layers {
            // Only a volume has fewer layers than before. Otherwise a layer covers just itself.
            let slices = shares(layer, larger.len() as u32, layers);
            let slices: Vec<(&Plane, f32)> = slices
                .map(|slice| (&planes[larger.start + slice.texel as usize], slice.weight))
                .collect();
            let texels = size
                .rect()
                .pixels()
                .map(|texel| mean_of_slices(texel, size, &slices));
            let plane = Plane::of_texels(size, surface.format, texels);
            planes.push(plane);
        }
        larger = larger.end..planes.len();
    }
}

/// Each of the larger planes has a weight.
fn mean_of_slices(texel: Pixel, size: Size, slices: &[(&Plane, f32)]) -> Texel {
    let format = slices[0].0.format;
    let mut mean = Vec4::ZERO;
    for (larger, weight) in slices {
        for row in shares(texel.y, larger.size.height, size.height) {
            for column in shares(texel.x, larger.size.width, size.width) {
                let stored = DVec4::from(larger.texel(Pixel::new(column.texel, row.texel)));
                mean += format.decode(stored.as_vec4()) * (column.weight * row.weight * weight);
            }
        }
    }
    format.encode(mean).as_dvec4().to_array()
}
