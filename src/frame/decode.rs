//! Image files to frames. Stored values come through as they are: no gamma, profile or rotation.

use std::io::Cursor;
use std::path::Path;

use image::{ImageDecoder, ImageFormat};

use super::Frame;
use crate::geometry::Size;
use crate::problem::{Problem, Result, problem};
use crate::{limits, paths};

pub(crate) const EXTENSIONS: &[&str] =
    &["png", "jpg", "jpeg", "bmp", "tga", "qoi", "webp", "ppm", "pgm", "pbm", "pnm", "pam"];

pub(crate) fn read(path: &Path) -> Result<Frame> {
    decode(&paths::read(path, limits::FILE_BYTES)?, path)
}

/// The format is told from the contents; only TGA, which has no signature, needs its extension.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<Frame> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let decoded =
        match format.or(paths::has_extension(path, "tga").then_some(ImageFormat::Tga)) {
            _ if bytes.starts_with(b"version https://git-lfs") => {
                Err(problem!("it is a Git LFS pointer, not an image").help("fetch the image with `git lfs pull`"))
            }
            _ if bytes.starts_with(b"<<<<<<<") => {
                Err(problem!("it holds merge conflict markers, not an image").help("check out one side"))
            }
            _ if bytes.is_empty() => Err(problem!("the file is empty")),
            _ if bytes.starts_with(b"\x89PNG") && format.is_none() => Err(corrupt("its line ends were converted")
                .help("add `*.png binary` to .gitattributes and check it out again")),
            Some(format) => with_image_crate(bytes, format),
            None => Err(problem!("it is not an image in a known format")
                .help("PNG, JPEG, BMP, TGA, QOI, WebP and PPM are read; describe a raw dump with `raw`")),
        };
    decoded.map_err(|problem| problem.context(paths::shown(path)))
}

/// Whether the file's format throws detail away.
pub(crate) fn is_lossy(bytes: &[u8]) -> bool {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) => true,
        Ok(ImageFormat::WebP) => !bytes.windows(4).take(4096).any(|tag| tag == b"VP8L"),
        _ => false,
    }
}

pub(super) fn corrupt(cause: impl std::fmt::Display) -> Problem {
    problem!("the image is corrupt or cut short: {cause}")
}

fn with_image_crate(bytes: &[u8], format: ImageFormat) -> Result<Frame> {
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::PIXELS * 16);
    reader.limits(allowed);
    let decoder = reader.into_decoder().map_err(corrupt)?;
    let (width, height) = decoder.dimensions();
    let size = limits::check_size(Size::new(width, height))?;
    let color = decoder.color_type();
    let image = image::DynamicImage::from_decoder(decoder).map_err(corrupt)?;
    Ok(if color.bytes_per_pixel() > color.channel_count() {
        Frame::from_deep(size, into_pixels(image.into_rgba16().into_raw()))
    } else {
        Frame::new(size, into_pixels(image.into_rgba8().into_raw()))
    })
}

fn into_pixels<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::try_cast_vec(channels).unwrap_or_else(|(_, channels)| channels.as_chunks().0.to_vec())
}
