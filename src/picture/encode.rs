//! Frames to PNG files.

use std::collections::BTreeMap;

use png::{BitDepth, ColorType, Compression, Filter};

use super::Frame;
use super::color::Rgba;

/// The text chunk by which a picture is known as rendercheck's own.
const SIGNATURE: [&str; 2] = ["Software", "rendercheck"];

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
    write(
        frame,
        &true_color(frame),
        Compression::Fast,
        Filter::Up,
        signed,
    )
}

fn small(frame: &Frame, signed: Signed) -> Vec<u8> {
    let effort = if frame.size().area() > 1 << 18 {
        Compression::Balanced
    } else {
        Compression::High
    };
    match indexed(frame) {
        Some(layout) => write(frame, &layout, effort, Filter::NoFilter, signed),
        None => write(frame, &true_color(frame), effort, Filter::Adaptive, signed),
    }
}

pub(crate) fn is_signed(head: &[u8]) -> bool {
    let chunk = format!("tEXt{}", SIGNATURE.join("\0"));
    head.windows(chunk.len())
        .any(|bytes| bytes == chunk.as_bytes())
}

/// Earlier releases signed nothing. Their pictures are known by being, to the byte, what this encoder writes.
pub(crate) fn is_encoded_here(bytes: &[u8], path: &std::path::Path) -> bool {
    super::decode::decode(bytes, path)
        .is_ok_and(|frame| quick(&frame, Signed::No) == bytes || small_png(&frame) == bytes)
}

/// The frame's colours and each pixel's place among them, if there are at most 256.
pub(crate) fn palette(frame: &Frame) -> Option<(Vec<Rgba>, Vec<u8>)> {
    let (mut colors, mut known) = (Vec::new(), BTreeMap::new());
    let mut indices = Vec::with_capacity(frame.size().area());
    for run in frame.pixels().chunk_by(|a, b| a == b) {
        let index = *known.entry(run[0]).or_insert_with(|| {
            colors.push(run[0]);
            colors.len() - 1
        });
        indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
    }
    Some((colors, indices))
}

struct Layout {
    color: ColorType,
    depth: BitDepth,
    palette: Vec<Rgba>,
    data: Vec<u8>,
}

fn true_color(frame: &Frame) -> Layout {
    let (color, depth, data) = match frame.deep() {
        Some(deep) => (
            ColorType::Rgba,
            BitDepth::Sixteen,
            deep.as_flattened()
                .iter()
                .flat_map(|value| value.to_be_bytes())
                .collect(),
        ),
        None if frame.pixels().iter().all(|pixel| pixel[3] == 255) => {
            let rgb: Vec<[u8; 3]> = frame
                .pixels()
                .iter()
                .map(|&[r, g, b, _]| [r, g, b])
                .collect();
            (ColorType::Rgb, BitDepth::Eight, rgb.into_flattened())
        }
        None => (ColorType::Rgba, BitDepth::Eight, frame.bytes().to_vec()),
    };
    Layout {
        color,
        depth,
        palette: Vec::new(),
        data,
    }
}

fn indexed(frame: &Frame) -> Option<Layout> {
    let (palette, data) = palette(frame).filter(|_| frame.deep().is_none())?;
    Some(Layout {
        color: ColorType::Indexed,
        depth: BitDepth::Eight,
        palette,
        data,
    })
}

fn write(
    frame: &Frame,
    layout: &Layout,
    compression: Compression,
    filter: Filter,
    signed: Signed,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, frame.size().width, frame.size().height);
    encoder.set_color(layout.color);
    encoder.set_depth(layout.depth);
    encoder.set_compression(compression);
    encoder.set_filter(filter);
    if layout.color == ColorType::Indexed {
        encoder.set_palette(
            layout
                .palette
                .iter()
                .flat_map(|&[r, g, b, _]| [r, g, b])
                .collect::<Vec<_>>(),
        );
        if layout.palette.iter().any(|color| color[3] < 255) {
            encoder.set_trns(
                layout
                    .palette
                    .iter()
                    .map(|color| color[3])
                    .collect::<Vec<_>>(),
            );
        }
    }
    if signed == Signed::Yes {
        let [keyword, text] = SIGNATURE.map(str::to_owned);
        encoder
            .add_text_chunk(keyword, text)
            .expect("the signature is plain text");
    }
    let written = encoder.write_header().and_then(|mut writer| {
        writer
            .write_image_data(&layout.data)
            .and_then(|()| writer.finish())
    });
    written.expect("a frame is never empty, and memory takes every write");
    bytes
}
