//! What a file says of its picture besides the pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::Frame;
use super::color_space::ColorTag;
use super::decode::into_pixels;
use super::geometry::Size;

/// A RIFF file's chunks follow its tag, its length and its form.
const RIFF_HEADER_BYTES: usize = 12;

/// The tag of the chunk that holds a lossy WebP picture.
const LOSSY_WEBP_TAG: &[u8; 4] = b"VP8 ";

/// The tag of the chunk that holds one frame of an animation, and the bytes before that frame's own chunks.
const WEBP_FRAME_TAG: &[u8; 4] = b"ANMF";
const WEBP_FRAME_HEADER_BYTES: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Metadata {
    /// The format throws detail away.
    pub is_lossy: bool,
    /// The format holds at most 256 colours.
    pub is_gif: bool,
    pub color: Option<ColorTag>,
    /// How EXIF says that it is to be shown, unless that is as it is stored.
    orientation: Option<Orientation>,
}

impl Metadata {
    /// What cannot be read is left out: decoding the pixels is what reports a bad file.
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let Ok(format) = image::guess_format(bytes) else {
            return Self::default();
        };
        let mut metadata = Self {
            is_lossy: is_lossy(bytes, format),
            is_gif: format == ImageFormat::Gif,
            ..Self::default()
        };

        if let Ok(mut decoder) = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()
        {
            let profile = decoder.icc_profile().unwrap_or_default();
            metadata.color = cicp_of(bytes).or_else(|| ColorTag::from_icc(&profile?));
            let orientation = decoder.orientation().ok();
            metadata.orientation = orientation.filter(|way| *way != Orientation::NoTransforms);
        }
        metadata
    }

    pub(crate) fn is_turned(&self) -> bool {
        self.orientation.is_some()
    }

    /// The frame as a viewer shows it.
    pub(crate) fn upright(&self, frame: Frame) -> Frame {
        let Some(orientation) = self.orientation else {
            return frame;
        };
        let Size { width, height } = frame.size();
        let stored = RgbaImage::from_raw(width, height, frame.bytes().to_vec());
        let mut image = DynamicImage::from(stored.expect("a frame's pixels fill it"));
        image.apply_orientation(orientation);

        let size = Size::new(image.width(), image.height());
        Frame::new(size, into_pixels(image.into_bytes()))
    }
}

fn cicp_of(png: &[u8]) -> Option<ColorTag> {
    let reader = png::Decoder::new(Cursor::new(png)).read_info().ok()?;
    let codes = reader.info().coding_independent_code_points?;
    ColorTag::from_cicp(codes.color_primaries, codes.transfer_function)
}

fn is_lossy(bytes: &[u8], format: ImageFormat) -> bool {
    match format {
        ImageFormat::Jpeg => true,
        ImageFormat::WebP => has_lossy_chunk(bytes.get(RIFF_HEADER_BYTES..).unwrap_or_default()),
        _ => false,
    }
}

fn has_lossy_chunk(mut chunks: &[u8]) -> bool {
    while let Some((tag, rest)) = chunks.split_first_chunk::<4>()
        && let Some((length, contents)) = rest.split_first_chunk()
    {
        if tag == LOSSY_WEBP_TAG {
            return true;
        }
        let skipped = if tag == WEBP_FRAME_TAG {
            WEBP_FRAME_HEADER_BYTES
        } else {
            (u32::from_le_bytes(*length) as usize).next_multiple_of(2)
        };
        chunks = contents.get(skipped..).unwrap_or_default();
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn webp(chunks: &[(&[u8; 4], usize)]) -> Vec<u8> {
        let mut bytes = b"RIFF\0\0\0\0WEBP".to_vec();
        for &(tag, length) in chunks {
            bytes.extend(tag);
            bytes.extend((length as u32).to_le_bytes());
            bytes.resize(bytes.len() + length.next_multiple_of(2), 0);
        }
        bytes
    }

    #[test]
    fn a_webp_is_lossy_by_its_picture_however_long_its_profile() {
        let lossless = webp(&[(b"VP8X", 10), (b"ICCP", 9001), (b"VP8L", 20)]);
        let lossy = webp(&[(b"VP8X", 10), (b"ICCP", 9001), (b"VP8 ", 20)]);
        assert!(!Metadata::of(&lossless).is_lossy);
        assert!(Metadata::of(&lossy).is_lossy);
    }
}
