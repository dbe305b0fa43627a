//! Frames to PNG files.

use std::path::Path;

use png::{BitDepth, ColorType, DeflateCompression, EncodingError, Filter};

use super::color::{OPAQUE, Rgba};
use super::{Frame, decode, floats};

/// The keyword and text of the chunk by which a picture is known as rendercheck's own.
const SIGNATURE_KEYWORD: &str = "Software";
const SIGNATURE_TEXT: &str = "rendercheck";

/// Frames up to 512 × 512 get the slowest and best compression.
const MOST_PIXELS_FOR_HIGH_COMPRESSION: usize = 1 << 18;

/// zlib's default level and its highest.
const BALANCED_LEVEL: u8 = 6;
const HIGH_LEVEL: u8 = 9;

/// The lowest level that makes codes to suit the data.
const DRAWING_LEVEL: u8 = 2;

/// Pixels that repeat the row above are found in stretches of this many.
const STRETCH_PIXELS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Signed {
    Yes,
    No,
}

/// For reports, where time matters more than size.
pub(crate) fn quick_png(frame: &Frame) -> Vec<u8> {
    quick(frame, Signed::Yes)
}

/// For a picture of our own making, such as a triptych. It is mostly flat, which a real search for repeats pays for.
pub(crate) fn drawing_png(frame: &Frame) -> Vec<u8> {
    match PngLayout::indexed(frame) {
        Some(layout) => write(
            frame,
            &layout,
            DeflateCompression::Level(DRAWING_LEVEL),
            Filter::Up,
            Signed::Yes,
        ),
        None => quick_png(frame),
    }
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
    write(
        frame,
        &layout,
        DeflateCompression::FdeflateUltraFast,
        Filter::Up,
        signed,
    )
}

fn small(frame: &Frame, signed: Signed) -> Vec<u8> {
    let compression = if frame.size().area() > MOST_PIXELS_FOR_HIGH_COMPRESSION {
        DeflateCompression::Level(BALANCED_LEVEL)
    } else {
        DeflateCompression::Level(HIGH_LEVEL)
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
    let pixels = frame.pixels();
    let width = frame.size().width as usize;
    let mut colors = Vec::new();
    let mut places = foldhash::HashMap::default();
    let mut indices = Vec::with_capacity(pixels.len());

    for stretch in pixels.chunks(STRETCH_PIXELS.min(width)) {
        if let Some(above) = indices.len().checked_sub(width)
            && pixels[above..].starts_with(stretch)
        {
            indices.extend_from_within(above..above + stretch.len());
            continue;
        }
        // A run of one colour costs one look-up.
        for run in stretch.chunk_by(|left, right| left == right) {
            let place = *places
                .entry(u32::from_ne_bytes(run[0]))
                .or_insert(colors.len());
            if place == colors.len() {
                colors.push(run[0]);
            }
            let index = u8::try_from(place).ok()?;
            indices.resize(indices.len() + run.len(), index);
        }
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

        if frame.is_opaque() {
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
    // Each pixel is written whole, and its alpha then written over by the next: one move, not three.
    let mut rgb = vec![0; 3 * pixels.len() + 1];
    for (place, pixel) in pixels.iter().enumerate() {
        rgb[3 * place..][..4].copy_from_slice(pixel);
    }
    rgb.pop();
    rgb
}

fn alphas(pixels: &[Rgba]) -> Vec<u8> {
    pixels.iter().map(|&[.., alpha]| alpha).collect()
}

fn write(
    frame: &Frame,
    layout: &PngLayout,
    compression: DeflateCompression,
    filter: Filter,
    signed: Signed,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let size = frame.size();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(layout.color);
    encoder.set_depth(layout.depth);
    encoder.set_deflate_compression(compression);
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
