//! Frames to PNG files.

use std::collections::BTreeMap;
use std::path::Path;

use png::{BitDepth, ColorType, Compression, EncodingError, Filter};

use super::color::{OPAQUE, Rgba};
use super::{Frame, decode, floats};

/// The keyword and text of the chunk by which a picture is known as rendercheck's own.
const SIGNATURE_KEYWORD: &str = "Software";
const SIGNATURE_TEXT: &str = "rendercheck";

/// Frames up to 512 × 512 get the slowest and best compression.
const MOST_PIXELS_FOR_HIGH_COMPRESSION: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
enum Signed {
    Yes,
    No,
}

/// For reports, where time matters more than size.
pub(crate) fn quick_png(frame: &Frame) -> Vec<u8> {
    quick(frame, Signed::Yes)
}

/// For a frame that is kept in version control: the smallest of the lossless layouts.
pub(crate) fn small_png(frame: &Frame) -> Vec<u8> {
    small(frame, Signed::No)
}

/// The same for a picture of our own making, which a later run may replace.
pub(crate) fn small_signed_png(frame: &Frame) -> Vec<u8> {
    small(frame, Signed::Yes)
}

fn quick(frame: &Frame, signed: Signed) -> Vec<u8> {
    let layout = PngLayout::true_color(frame);
    write(frame, &layout, Compression::Fast, Filter::Up, signed)
}

fn small(frame: &Frame, signed: Signed) -> Vec<u8> {
    let compression = if frame.size().area() > MOST_PIXELS_FOR_HIGH_COMPRESSION {
        Compression::Balanced
    } else {
        Compression::High
    };

    // Filters predict a value from its neighbours, which suits levels and not indices.
    if let Some(layout) = PngLayout::indexed(frame) {
        return write(frame, &layout, compression, Filter::NoFilter, signed);
    }

    let layout = PngLayout::true_color(frame);
    write(frame, &layout, compression, Filter::Adaptive, signed)
}

/// Whether the start of a file holds our signature.
pub(crate) fn is_signed(head: &[u8]) -> bool {
    let chunk = format!("tEXt{SIGNATURE_KEYWORD}\0{SIGNATURE_TEXT}");
    head.windows(chunk.len())
        .any(|bytes| bytes == chunk.as_bytes())
}

/// Earlier releases signed nothing. Their pictures are known by being, to the byte, what this encoder writes.
pub(crate) fn is_encoded_here(bytes: &[u8], path: &Path) -> bool {
    let Ok(frame) = decode::decode(bytes, path) else {
        return false;
    };
    quick(&frame, Signed::No) == bytes || small(&frame, Signed::No) == bytes
}

/// The frame's colours and each pixel's place among them, if there are at most 256.
pub(crate) fn palette(frame: &Frame) -> Option<(Vec<Rgba>, Vec<u8>)> {
    let mut colors = Vec::new();
    let mut places = BTreeMap::new();
    let mut indices = Vec::with_capacity(frame.size().area());

    // A run of one colour costs one look-up.
    for run in frame.pixels().chunk_by(|left, right| left == right) {
        let color = run[0];
        let place = *places.entry(color).or_insert(colors.len());
        if place == colors.len() {
            colors.push(color);
        }

        let index = u8::try_from(place).ok()?;
        indices.resize(indices.len() + run.len(), index);
    }
    Some((colors, indices))
}

/// A frame's pixels as a PNG stores them.
struct PngLayout {
    color: ColorType,
    depth: BitDepth,
    /// Empty unless the colour type is indexed.
    palette: Vec<Rgba>,
    data: Vec<u8>,
}

impl PngLayout {
    fn true_color(frame: &Frame) -> Self {
        // At 16 bits, so that nothing takes it for an ordinary picture and reads it without its floats.
        if let Some(floats) = frame.floats() {
            let values = floats.as_flattened().iter();
            let levels = values.map(|number| (number * f32::from(u16::MAX)).round() as u16);
            let data = levels.flat_map(u16::to_be_bytes).collect();
            return Self::without_palette(ColorType::Rgba, BitDepth::Sixteen, data);
        }

        if let Some(deep) = frame.deep() {
            let values = deep.as_flattened().iter();
            let data = values.flat_map(|value| value.to_be_bytes()).collect();
            return Self::without_palette(ColorType::Rgba, BitDepth::Sixteen, data);
        }

        if is_opaque(frame.pixels()) {
            let data = without_alpha(frame.pixels());
            return Self::without_palette(ColorType::Rgb, BitDepth::Eight, data);
        }

        Self::without_palette(ColorType::Rgba, BitDepth::Eight, frame.bytes().to_vec())
    }

    fn without_palette(color: ColorType, depth: BitDepth, data: Vec<u8>) -> Self {
        Self {
            color,
            depth,
            palette: Vec::new(),
            data,
        }
    }

    /// `None` if a palette cannot hold the frame's colours.
    fn indexed(frame: &Frame) -> Option<Self> {
        if frame.deep().is_some() || frame.floats().is_some() {
            return None;
        }

        let (palette, data) = palette(frame)?;
        Some(Self {
            color: ColorType::Indexed,
            depth: BitDepth::Eight,
            palette,
            data,
        })
    }
}

fn is_opaque(pixels: &[Rgba]) -> bool {
    pixels.iter().all(|&[.., alpha]| alpha == OPAQUE)
}

fn without_alpha(pixels: &[Rgba]) -> Vec<u8> {
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    rgb.into_flattened()
}

fn alphas(pixels: &[Rgba]) -> Vec<u8> {
    pixels.iter().map(|&[.., alpha]| alpha).collect()
}

fn write(
    frame: &Frame,
    layout: &PngLayout,
    compression: Compression,
    filter: Filter,
    signed: Signed,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let size = frame.size();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(layout.color);
    encoder.set_depth(layout.depth);
    encoder.set_compression(compression);
    encoder.set_filter(filter);

    if layout.color == ColorType::Indexed {
        encoder.set_palette(without_alpha(&layout.palette));
        if !is_opaque(&layout.palette) {
            encoder.set_trns(alphas(&layout.palette));
        }
    }

    if signed == Signed::Yes {
        encoder
            .add_text_chunk(SIGNATURE_KEYWORD.to_owned(), SIGNATURE_TEXT.to_owned())
            .expect("the signature is plain text");
    }

    write_data(encoder, &layout.data, frame)
        .expect("a frame is never empty, and memory takes every write");
    bytes
}

fn write_data(
    encoder: png::Encoder<'_, &mut Vec<u8>>,
    data: &[u8],
    frame: &Frame,
) -> Result<(), EncodingError> {
    let mut writer = encoder.write_header()?;
    if let Some(values) = frame.floats() {
        writer.write_chunk(floats::PNG_CHUNK, &floats::packed(values))?;
    }
    writer.write_image_data(data)?;
    writer.finish()
}
