//! Image files to frames. Stored values come through as they are: no gamma, profile or rotation.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::color::OPAQUE;
use super::geometry::Size;
use super::{Frame, animation, exr, floats, jpeg};
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};

pub(crate) const EXTENSIONS: &[&str] = &[
    "png", "apng", "jpg", "jpeg", "bmp", "tga", "qoi", "webp", "gif", "tif", "tiff", "ppm", "pgm",
    "pbm", "pnm", "pam", "exr", "hdr",
];

/// How the text starts that Git LFS leaves in the place of a file.
pub(crate) const LFS_POINTER: &str = "version https://git-lfs";

/// The part of a PNG's signature that comes before its line ends.
pub(crate) const PNG_MAGIC: &[u8] = b"\x89PNG";

const CONFLICT_MARKER: &[u8] = b"<<<<<<<";

/// The widest pixel that a decoder gives: four 32-bit floats.
const MOST_BYTES_PER_PIXEL: u64 = 16;

/// A file's frames in order, each decoded when it is asked for.
pub(crate) type Frames<'a> = Box<dyn Iterator<Item = Result<Frame>> + 'a>;

pub(crate) fn read(path: &Path) -> Result<Frame> {
    let bytes = paths::read(path, limits::FILE_BYTES)?;
    decode(&bytes, path)
}

/// The one picture in a file. An animation is refused, since its first frame would vouch for the rest.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<Frame> {
    only_frame(bytes, path).map_err(|problem| in_file(problem, path))
}

/// Every frame of an animation, or the one frame of a still picture.
pub(crate) fn frames<'a>(bytes: &'a [u8], path: &'a Path) -> Result<Frames<'a>> {
    let frames = unnamed_frames(bytes, path).map_err(|problem| in_file(problem, path))?;
    let named = frames.map(move |frame| frame.map_err(|problem| in_file(problem, path)));
    Ok(Box::new(named))
}

/// The picture's size, from its header alone.
pub(crate) fn size(bytes: &[u8], path: &Path) -> Result<Size> {
    size_in_header(bytes, path).map_err(|problem| in_file(problem, path))
}

/// Whether the file is laid out as an animation, though it may have but one frame.
pub(crate) fn may_be_animated(bytes: &[u8], path: &Path) -> bool {
    let Ok(format) = format_of(bytes, path) else {
        return false;
    };
    matches!(animation::frames(bytes, format), Ok(Some(_)))
}

fn in_file(problem: Problem, path: &Path) -> Problem {
    problem.context(paths::shown(path))
}

fn only_frame(bytes: &[u8], path: &Path) -> Result<Frame> {
    let mut frames = unnamed_frames(bytes, path)?;
    let Some(first) = frames.next().transpose()? else {
        return Err(corrupt("it has no frame"));
    };

    let second = frames.next().transpose()?;
    if second.is_some() {
        let help = "save the frame that is meant as a file of its own; \
            `rendercheck compare` takes animations";
        return Err(problem!("it is an animation, where one picture belongs").help(help));
    }
    Ok(first)
}

/// As [`frames`], but its problems do not name the file.
fn unnamed_frames<'a>(bytes: &'a [u8], path: &Path) -> Result<Frames<'a>> {
    if bytes.starts_with(exr::MAGIC) {
        return Ok(Box::new(std::iter::once(exr::decode(bytes))));
    }
    let format = format_of(bytes, path)?;
    if format == ImageFormat::WebP && is_short_riff(bytes) {
        return Err(corrupt("it is shorter than its header says"));
    }

    match animation::frames(bytes, format)? {
        Some(frames) => Ok(frames),
        None => Ok(Box::new(std::iter::once(still(bytes, format)))),
    }
}

fn size_in_header(bytes: &[u8], path: &Path) -> Result<Size> {
    if bytes.starts_with(exr::MAGIC) {
        return exr::size(bytes);
    }
    let format = format_of(bytes, path)?;
    let decoder = open(bytes, format)?;
    checked_size(&decoder)
}

/// The format is told from the contents; only TGA, which has no signature, needs its extension.
fn format_of(bytes: &[u8], path: &Path) -> Result<ImageFormat> {
    refuse_stand_in(bytes)?;

    if let Ok(format) = image::guess_format(bytes)
        && format.reading_enabled()
    {
        return Ok(format);
    }

    if paths::has_extension(path, "tga") {
        return Ok(ImageFormat::Tga);
    }

    // The rest of a PNG's signature holds line ends, so that converting them shows.
    if bytes.starts_with(PNG_MAGIC) {
        let help = "add `*.png binary` to .gitattributes and check it out again";
        return Err(corrupt("its line ends were converted").help(help));
    }

    let help = "PNG, JPEG, BMP, TGA, QOI, WebP, GIF, TIFF, PPM, OpenEXR and Radiance HDR are read; \
        describe a raw dump with `raw`";
    Err(problem!("it is not an image in a known format").help(help))
}

/// Names what is commonly found in the place of an image.
fn refuse_stand_in(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(LFS_POINTER.as_bytes()) {
        let problem = problem!("it is a Git LFS pointer, not an image");
        return Err(problem.help("fetch the image with `git lfs pull`"));
    }
    if bytes.starts_with(CONFLICT_MARKER) {
        let problem = problem!("it holds merge conflict markers, not an image");
        return Err(problem.help("check out one side"));
    }
    if bytes.is_empty() {
        return Err(problem!("the file is empty"));
    }
    Ok(())
}

pub(super) fn corrupt(cause: impl Display) -> Problem {
    problem!("the image is corrupt or cut short: {cause}")
}

fn unreadable(error: ImageError) -> Problem {
    match error {
        ImageError::Unsupported(_) => {
            problem!("this kind of image is not read: {error}").help("save it as a PNG")
        }
        _ => corrupt(error),
    }
}

/// The length follows the tag, and counts the bytes after the two.
fn is_short_riff(bytes: &[u8]) -> bool {
    let Some((_tag, after_tag)) = bytes.split_first_chunk::<4>() else {
        return true;
    };
    let Some((length, contents)) = after_tag.split_first_chunk() else {
        return true;
    };
    contents.len() < u32::from_le_bytes(*length) as usize
}

pub(super) fn memory_limits() -> image::Limits {
    let mut allowed = image::Limits::default();
    allowed.max_alloc = Some(limits::PIXELS * MOST_BYTES_PER_PIXEL);
    allowed
}

fn open(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(memory_limits());
    reader.into_decoder().map_err(unreadable)
}

pub(super) fn checked_size(decoder: &impl ImageDecoder) -> Result<Size> {
    let (width, height) = decoder.dimensions();
    Size::new(width, height).checked()
}

/// Refuses what the decoders would pass off as the whole picture.
fn check_whole(bytes: &[u8], format: ImageFormat) -> Result<()> {
    if format == ImageFormat::Jpeg && !jpeg::is_complete(bytes) {
        return Err(corrupt("it ends before its last marker"));
    }
    if format == ImageFormat::Tiff && has_several_pages(bytes)? {
        return Err(problem!("it has several pages").help("save each page as a file of its own"));
    }
    Ok(())
}

fn has_several_pages(tiff: &[u8]) -> Result<bool> {
    let decoder = tiff::decoder::Decoder::new(Cursor::new(tiff)).map_err(corrupt)?;
    Ok(decoder.more_images())
}

fn still(bytes: &[u8], format: ImageFormat) -> Result<Frame> {
    let decoder = open(bytes, format)?;
    let size = checked_size(&decoder)?;
    let color = decoder.color_type();
    check_whole(bytes, format)?;

    let image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    if matches!(color, ColorType::Rgb32F | ColorType::Rgba32F) {
        let channels = image.into_rgba32f().into_raw();
        return Ok(Frame::from_floats(size, into_pixels(channels)));
    }
    if format == ImageFormat::Png
        && let Some(chunk) = floats::chunk_in(bytes)
    {
        let values =
            floats::unpacked(chunk, size).ok_or_else(|| corrupt("its floats are damaged"))?;
        return Ok(Frame::from_floats(size, values));
    }

    let is_deep = color.bytes_per_pixel() > color.channel_count();
    if is_deep {
        let channels = image.into_rgba16().into_raw();
        return Ok(Frame::from_deep(size, into_pixels(channels)));
    }

    // The library's own conversion allows for colour spaces, and takes half as long as decoding.
    if let Some(rgb) = image.as_rgb8() {
        let colors = rgb.as_raw().as_chunks().0.iter();
        let pixels = colors.map(|&[red, green, blue]| [red, green, blue, OPAQUE]);
        return Ok(Frame::new(size, pixels.collect()));
    }

    let channels = image.into_rgba8().into_raw();
    Ok(Frame::new(size, into_pixels(channels)))
}

/// Groups channels in fours, without copying them if the allocation allows it.
pub(super) fn into_pixels<T: bytemuck::Pod>(channels: Vec<T>) -> Vec<[T; 4]> {
    match bytemuck::try_cast_vec(channels) {
        Ok(pixels) => pixels,
        Err((_, channels)) => {
            let (pixels, _) = channels.as_chunks();
            pixels.to_vec()
        }
    }
}
