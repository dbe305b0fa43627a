//! Resizes a part of a frame as image editors, browsers and screens do.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use glam::DVec2;

use super::placement::extent;
use crate::picture::Frame;
use crate::picture::geometry::Size;

pub(super) const SMOOTH: ResizeAlg = ResizeAlg::Convolution(FilterType::Bilinear);
pub(super) const UNFILTERED: ResizeAlg = ResizeAlg::Nearest;

/// What a picture may have been resized with.
pub(super) const USUAL: [ResizeAlg; 6] = [
    SMOOTH,
    ResizeAlg::Interpolation(FilterType::Bilinear),
    ResizeAlg::Convolution(FilterType::Box),
    ResizeAlg::Convolution(FilterType::CatmullRom),
    ResizeAlg::Convolution(FilterType::Lanczos3),
    UNFILTERED,
];

/// The part between two corners, as a frame of `size`, which is not empty.
pub(super) fn resized(frame: &Frame, [from, to]: [DVec2; 2], size: Size, way: ResizeAlg) -> Frame {
    let whole = extent(frame.size());
    let from = from.clamp(DVec2::ZERO, whole - 1e-3);
    let part = (to.min(whole) - from - 1e-9).max(DVec2::splat(1e-4));
    let options = ResizeOptions::new()
        .resize_alg(way)
        // Weighing by alpha takes a copy of the whole frame.
        .use_alpha(way != UNFILTERED && !frame.is_opaque())
        .crop(from.x, from.y, part.x, part.y);

    let Size { width, height } = frame.size();
    let source = ImageRef::new(width, height, frame.bytes(), PixelType::U8x4)
        .expect("a frame's pixels fill it");
    let mut pixels = vec![[0; 4]; size.area()];
    let mut result = Image::from_slice_u8(
        size.width,
        size.height,
        pixels.as_flattened_mut(),
        PixelType::U8x4,
    )
    .expect("the pixels fill that size");
    Resizer::new()
        .resize(&source, &mut result, &options)
        .expect("the part lies inside the frame, and the pixels are of one type");
    Frame::new(size, pixels)
}
