//! Image files to frames. Stored values come through as they are: no gamma, profile or rotation.

use std::io::Cursor;
use std::path::Path;

use image::{ColorType, ImageDecoder, ImageFormat};

use super::geometry::Size;
use super::{Frame, animation, jpeg};
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};

pub(crate) const EXTENSIONS: &[&str] = &[
    "png", "apng", "jpg", "jpeg", "bmp", "tga", "qoi", "webp", "gif", "tif", "tiff", "ppm", "pgm",
    "pbm", "pnm", "pam",
];

/// How the text starts that Git LFS leaves in the place of a file.
pub(crate) const LFS_POINTER: &str = "version https://git-lfs";

/// A file's frames in order, each decoded when it is asked for.
pub(crate) type Frames<'a> = Box<dyn Iterator<Item = Result<Frame>> + 'a>;

pub(crate) fn read(path: &Path) -> Result<Frame> {
    decode(&paths::read(path, limits::FILE_BYTES)?, path)
}

/// The one picture in a file. An animation is refused, since its first frame would vouch for the rest.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<Frame> {
    let only = || {
        let mut frames = unnamed_frames(bytes, path)?;
        let first = frames
            .next()
            .unwrap_or_else(|| Err(corrupt("it has no frame")))?;
        if frames.next().transpose()?.is_some() {
            return Err(problem!("it is an animation, where one picture belongs")
                .help("save the frame that is meant as a file of its own; `rendercheck compare` takes animations"));
        }
        Ok(first)
    };
    only().map_err(|problem| problem.context(paths::shown(path)))
}

/// Every frame of an animation, or the one frame of a still picture.
pub(crate) fn frames<'a>(bytes: &'a [u8], path: &'a Path) -> Result<Frames<'a>> {
    let in_file = move |problem: Problem| problem.context(paths::shown(path));
    let frames = unnamed_frames(bytes, path).map_err(in_file)?;
    Ok(Box::new(frames.map(move |frame| frame.map_err(in_file))))
}

/// Whether the file is laid out as an animation, though it may have but one frame.
pub(crate) fn may_be_animated(bytes: &[u8], path: &Path) -> bool {
    format_of(bytes, path)
        .and_then(|format| animation::frames(bytes, format))
        .is_ok_and(|frames| frames.is_some())
}

fn unnamed_frames<'a>(bytes: &'a [u8], path: &Path) -> Result<Frames<'a>> {
    let format = format_of(bytes, path)?;
    if format == ImageFormat::WebP && is_short_riff(bytes) {
        return Err(corrupt("it is shorter than its header says"));
    }
    match animation::frames(bytes, format)? {
        Some(frames) => Ok(frames),
        None => Ok(Box::new(std::iter::once(still(bytes, format)))),
    }
}

pub(crate) fn size(bytes: &[u8], path: &Path) -> Result<Size> {
    let size = format_of(bytes, path).and_then(|format| checked_size(&open(bytes, format)?));
    size.map_err(|problem| problem.context(paths::shown(path)))
}

/// The format is told from the contents; only TGA, which has no signature, needs its extension.
fn format_of(bytes: &[u8], path: &Path) -> Result<ImageFormat> {
    let format = image::guess_format(bytes)
        .ok()
        .filter(ImageFormat::reading_enabled);
    match format.or(paths::has_extension(path, "tga").then_some(ImageFormat::Tga)) {
        _ if bytes.starts_with(LFS_POINTER.as_bytes()) => {
            Err(problem!("it is a Git LFS pointer, not an image").help("fetch the image with `git lfs pull`"))
        }
        _ if bytes.starts_with(b"<<<<<<<") => {
            Err(problem!("it holds merge conflict markers, not an image").help("check out one side"))
        }
        _ if bytes.is_empty() => Err(problem!("the file is empty")),
        _ if bytes.starts_with(b"\x89PNG") && format.is_none() => {
            Err(corrupt("its line ends were converted")
                .help("add `*.png binary` to .gitattributes and check it out again"))
        }
        Some(format) => Ok(format),
        None => Err(problem!("it is not an image in a known format")
            .help("PNG, JPEG, BMP, TGA, QOI, WebP, GIF, TIFF and PPM are read; describe a raw dump with `raw`")),
    }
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

fn unreadable(error: image::ImageError) -> Problem {
    match error {
        image::ImageError::Unsupported(_) => {
            problem!("this kind of image is not read: {error}").help("save it as a PNG")
        }
        _ => corrupt(error),
    }
}

/// The length follows the tag, and counts the bytes after the two.
fn is_short_riff(bytes: &[u8]) -> bool {
    match bytes {
        [_, _, _, _, a, b, c, d, rest @ ..] => {
            rest.len() < u32::from_le_bytes([*a, *b, *c, *d]) as usize
        }
        _ => true,
    }
}

pub(super) fn memory_limits() -> image::Limits {
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::PIXELS * 16);
    allowed
}

fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(memory_limits());
    reader.into_decoder().map_err(unreadable)
}

pub(super) fn checked_size(decoder: &impl ImageDecoder) -> Result<Size> {
    let (width, height) = decoder.dimensions();
    Size::new(width, height).checked()
}

/// Refuses what the decoders would pass off as the whole picture.
fn check_whole(bytes: &[u8], format: ImageFormat, color: ColorType) -> Result<()> {
    if format == ImageFormat::Jpeg && !jpeg::is_complete(bytes) {
        return Err(corrupt("it ends before its last marker"));
    }
    if format == ImageFormat::Tiff
        && tiff::decoder::Decoder::new(Cursor::new(bytes))
            .map_err(corrupt)?
            .more_images()
    {
        return Err(problem!("it has several pages").help("save each page as a file of its own"));
    }
    if matches!(color, ColorType::Rgb32F | ColorType::Rgba32F) {
        return Err(problem!("it holds floats, which would be clamped")
            .help("save it with 8 or 16 bits a channel"));
    }
    Ok(())
}

fn still(bytes: &[u8], format: ImageFormat) -> Result<Frame> {
    let decoder = open(bytes, format)?;
    let size = checked_size(&decoder)?;
    let color = decoder.color_type();
    check_whole(bytes, format, color)?;
    let image = image::DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    Ok(if color.bytes_per_pixel() > color.channel_count() {
        Frame::from_deep(size, into_pixels(image.into_rgba16().into_raw()))
    } else {
        Frame::new(size, into_pixels(image.into_rgba8().into_raw()))
    })
}

pub(super) fn into_pixels<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::try_cast_vec(channels).unwrap_or_else(|(_, channels)| channels.as_chunks().0.to_vec())
}
