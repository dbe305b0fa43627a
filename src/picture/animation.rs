//! The frames of animated PNG, WebP and GIF files, as a viewer composes them.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, ImageResult};

use super::Frame;
use super::decode::{Frames, checked_size, corrupt, into_pixels, memory_limits};
use super::geometry::Size;
use crate::base::problem::Result;

/// `None` for a still picture.
pub(super) fn frames(bytes: &[u8], format: ImageFormat) -> Result<Option<Frames<'_>>> {
    let frames = match format {
        ImageFormat::Gif => limited(GifDecoder::new(Cursor::new(bytes)))?.into_frames(),
        ImageFormat::Png => {
            let decoder = limited(PngDecoder::new(Cursor::new(bytes)))?;
            if !decoder.is_apng().map_err(corrupt)? {
                return Ok(None);
            }
            decoder.apng().map_err(corrupt)?.into_frames()
        }
        ImageFormat::WebP => {
            let decoder = limited(WebPDecoder::new(Cursor::new(bytes)))?;
            if !decoder.has_animation() {
                return Ok(None);
            }
            decoder.into_frames()
        }
        _ => return Ok(None),
    };

    let frames = frames.map(|frame| frame.map(to_frame).map_err(corrupt));
    Ok(Some(Box::new(frames)))
}

/// The decoder, held to our limits of size and memory.
fn limited<D: ImageDecoder>(opened: ImageResult<D>) -> Result<D> {
    let mut decoder = opened.map_err(corrupt)?;
    checked_size(&decoder)?;
    decoder.set_limits(memory_limits()).map_err(corrupt)?;
    Ok(decoder)
}

fn to_frame(composed: image::Frame) -> Frame {
    let image = composed.into_buffer();
    let size = Size::new(image.width(), image.height());
    Frame::new(size, into_pixels(image.into_raw()))
}
