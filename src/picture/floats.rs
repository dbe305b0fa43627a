//! Pixels of floats: how they differ, how they are shown, and how a PNG carries them.

use png::chunk::ChunkType;

use super::color::{self, Rgba};
use super::geometry::Size;

pub(crate) type Floats = [f32; 4];

/// A private chunk that viewers skip, and that an editor must drop if it changes the picture.
pub(super) const PNG_CHUNK: ChunkType = ChunkType(*b"rcFL");

/// zlib's usual level.
const COMPRESSION: u8 = 6;

/// A PNG's signature, and the length, the type and the checksum of a chunk, in bytes.
const SIGNATURE_BYTES: usize = 8;
const FIELD_BYTES: usize = 4;

/// How NaN and infinity are shown.
const NOT_FINITE: Rgba = [255, 0, 255, 255];

/// Whether a colour can stand for it: every channel is nearer than half a level to 0 to 1.
pub(crate) fn is_color(pixel: Floats) -> bool {
    pixel
        .iter()
        .all(|number| (0.0..=255.0).contains(&(number * 255.0).round()))
}

/// By the worst channel, from 0 to 65,535 for a difference of 1. Above 1 it is a share of the smaller number.
pub(super) fn steps_between(one: Floats, other: Floats) -> usize {
    let mut worst = 0;
    for (one, other) in one.into_iter().zip(other) {
        if one == other || (one.is_nan() && other.is_nan()) {
            continue;
        }
        let share = (one - other).abs() / one.abs().min(other.abs()).max(1.0);
        // `min` takes 1 for a NaN.
        worst = worst.max((share.min(1.0) * f32::from(u16::MAX)).ceil() as usize);
    }
    worst
}

/// Reinhard's curve and then sRGB's, so that differences above 1 can be seen.
pub(super) fn tone_mapped(pixel: Floats) -> Rgba {
    if !pixel.iter().all(|number| number.is_finite()) {
        return NOT_FINITE;
    }
    let mapped = color::map_rgb(pixel.into(), |number| {
        color::linear_to_srgb(number.max(0.0) / (1.0 + number.max(0.0)))
    });
    color::from_levels(mapped * 255.0)
}

/// The contents of [`PNG_CHUNK`]: little-endian RGBA floats, deflated.
pub(super) fn packed(floats: &[Floats]) -> Vec<u8> {
    let bytes: Vec<u8> = floats
        .as_flattened()
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect();
    miniz_oxide::deflate::compress_to_vec_zlib(&bytes, COMPRESSION)
}

/// The contents of a PNG's [`PNG_CHUNK`], if it has one.
pub(super) fn chunk_in(png: &[u8]) -> Option<&[u8]> {
    let mut rest = png.get(SIGNATURE_BYTES..)?;
    loop {
        let (length, after_length) = rest.split_first_chunk::<FIELD_BYTES>()?;
        let (kind, after_kind) = after_length.split_first_chunk::<FIELD_BYTES>()?;
        let (contents, after) = after_kind.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        if *kind == PNG_CHUNK.0 {
            return Some(contents);
        }
        rest = after.get(FIELD_BYTES..)?;
    }
}

/// `None` unless the chunk holds a picture of this size.
pub(super) fn unpacked(chunk: &[u8], size: Size) -> Option<Vec<Floats>> {
    let length = size.area() * size_of::<Floats>();
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(chunk, length).ok()?;
    let (words, _) = bytes.as_chunks();
    let numbers: Vec<f32> = words.iter().map(|&word| f32::from_le_bytes(word)).collect();
    (bytes.len() == length).then(|| numbers.as_chunks().0.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_absolute_up_to_one_and_relative_above() {
        let red = |number| [number, 0.0, 0.0, 1.0];

        assert_eq!(steps_between(red(0.25), red(0.5)), 16_384);
        assert_eq!(steps_between(red(8.0), red(10.0)), 16_384);
        assert_eq!(steps_between(red(1.0), red(1.0 + f32::EPSILON)), 1);
        assert_eq!(steps_between(red(f32::NAN), red(f32::NAN)), 0);
        assert_eq!(steps_between(red(f32::NAN), red(0.0)), 65_535);
        assert_eq!(steps_between(red(f32::INFINITY), red(1e30)), 65_535);
    }
}
