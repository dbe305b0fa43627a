//! KTX2 files, which bring their own format, layers and mip levels.

use std::io::Read;

use ktx2::{Header, Level, Reader, SupercompressionScheme};

use super::general;
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem};
use crate::picture::geometry::Size;
use crate::picture::plane::Plane;
use crate::scene::{Content, Dimension, Extent, Format, Surface};

const MAGIC: &[u8] = b"\xabKTX 20\xbb";

/// Vulkan's names and WebGPU's, where one does not follow from the other.
const RENAMED_FORMATS: [(&str, &str); 9] = [
    ("R8G8B8A8_SRGB", "rgba8unorm-srgb"),
    ("B8G8R8A8_SRGB", "bgra8unorm-srgb"),
    ("B8G8R8A8_UNORM", "bgra8unorm"),
    ("A2B10G10R10_UNORM_PACK32", "rgb10a2unorm"),
    ("A2B10G10R10_UINT_PACK32", "rgb10a2uint"),
    ("B10G11R11_UFLOAT_PACK32", "rg11b10ufloat"),
    ("E5B9G9R9_UFLOAT_PACK32", "rgb9e5ufloat"),
    ("D16_UNORM", "depth16unorm"),
    ("D32_SFLOAT", "depth32float"),
];

pub(super) fn is_ktx(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// With `makes_mipmaps`, the file's own are replaced.
pub(super) fn read(bytes: &[u8], makes_mipmaps: bool) -> Result<Content> {
    let reader = Reader::new(bytes).map_err(damaged)?;
    let header = reader.header();
    let size = Size::new(header.pixel_width, header.pixel_height.max(1)).checked()?;
    let stored = stored_format(&header)?;
    let surface = Surface::of_picture(size, stored.format);
    let extent = extent(&header);
    general::check_extent(surface, extent).map_err(|problem| damaged(problem.message))?;
    limits::check(
        "texels",
        size.area() as u64 * u64::from(extent.layers),
        limits::TEXELS,
    )?;

    let mut planes = Vec::new();
    for (mip, level) in (0..).zip(reader.levels()) {
        let size = surface.at_mip(mip).size;
        let plane_bytes = size.area() * stored.texel_bytes();
        let length = plane_bytes * extent.layers_at(mip) as usize;
        for bytes in unpacked(&level, header.supercompression_scheme, length)?.chunks(plane_bytes) {
            planes.push(stored.plane(size, bytes));
        }
    }

    if makes_mipmaps {
        planes.truncate(extent.layers as usize);
        return general::of_layers(planes, extent.dimension, true);
    }
    Ok(general::of_planes(planes, surface, extent))
}

fn damaged(cause: impl std::fmt::Display) -> Problem {
    problem!("the KTX2 file is damaged: {cause}")
}

fn extent(header: &Header) -> Extent {
    let is_array = header.layer_count > 0;
    let dimension = match (header.face_count > 1, is_array) {
        _ if header.pixel_depth > 0 => Dimension::Volume,
        (true, true) => Dimension::CubeArray,
        (true, false) => Dimension::Cube,
        (false, true) => Dimension::Array,
        (false, false) if header.pixel_height == 0 => Dimension::Line,
        (false, false) => Dimension::Flat,
    };
    let counts = [header.layer_count, header.face_count, header.pixel_depth];
    Extent {
        dimension,
        layers: counts
            .into_iter()
            .fold(1, |all, count| count.max(1).saturating_mul(all)),
        mips: header.level_count.max(1),
    }
}

/// How a file stores the texels of a format.
#[derive(Clone, Copy)]
struct StoredFormat {
    format: Format,
    kind: Storage,
}

#[derive(Clone, Copy)]
enum Storage {
    AsItIs,
    /// WebGPU has no such format with three channels.
    WithoutAlpha,
    /// A plane keeps all depth as floats.
    ShortDepth,
}

impl StoredFormat {
    fn texel_bytes(self) -> usize {
        match self.kind {
            Storage::AsItIs => self.format.texel_bytes(),
            Storage::WithoutAlpha => self.format.texel_bytes() / 4 * 3,
            Storage::ShortDepth => size_of::<u16>(),
        }
    }

    fn plane(self, size: Size, bytes: &[u8]) -> Plane {
        let format = self.format;
        let texels = bytes.chunks(self.texel_bytes());
        match self.kind {
            Storage::AsItIs => Plane {
                size,
                format,
                bytes: bytes.to_vec(),
            },
            Storage::WithoutAlpha => {
                let codec = format.codec();
                let opaque = texels.map(|rgb| {
                    let [red, green, blue, _] = codec.read(&rgb.repeat(2));
                    [red, green, blue, 1.0]
                });
                Plane::of_texels(size, format, opaque)
            }
            Storage::ShortDepth => {
                let depths = texels.map(|pair| {
                    f64::from(u16::from_le_bytes([pair[0], pair[1]])) / f64::from(u16::MAX)
                });
                Plane::of_texels(size, format, depths.map(|depth| [depth; 4]))
            }
        }
    }
}

fn stored_format(header: &Header) -> Result<StoredFormat> {
    let vulkan = header
        .format
        .map_or("Basis Universal".to_owned(), |format| format!("{format:?}"));
    let (letters, kind) = match vulkan.split_once('_') {
        Some(("D16", _)) => (vulkan.clone(), Storage::ShortDepth),
        Some(("R8G8B8", numbers)) => (format!("R8G8B8A8_{numbers}"), Storage::WithoutAlpha),
        Some(("R16G16B16", numbers)) => (format!("R16G16B16A16_{numbers}"), Storage::WithoutAlpha),
        Some(("R32G32B32", numbers)) => (format!("R32G32B32A32_{numbers}"), Storage::WithoutAlpha),
        _ => (vulkan.clone(), Storage::AsItIs),
    };

    match Format::named(&in_webgpu(&letters)) {
        Some(format) => Ok(StoredFormat { format, kind }),
        None => Err(
            problem!("its format is {vulkan}, which is compressed or not one of WebGPU's")
                .help("save it uncompressed; Zstandard and zlib may still pack the file"),
        ),
    }
}

/// `R16G16_SFLOAT` is `rg16float`.
fn in_webgpu(vulkan: &str) -> String {
    if let Some((_, name)) = RENAMED_FORMATS.iter().find(|(own, _)| *own == vulkan) {
        return (*name).to_owned();
    }
    let (channels, numbers) = vulkan.split_once('_').unwrap_or_default();
    let letters: String = channels.chars().filter(char::is_ascii_alphabetic).collect();
    let bits = channels
        .rsplit(|letter: char| letter.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    format!("{letters}{bits}{}", numbers.replace("SFLOAT", "FLOAT")).to_lowercase()
}

/// It must come to `length` bytes.
fn unpacked(
    level: &Level<'_>,
    scheme: Option<SupercompressionScheme>,
    length: usize,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match scheme {
        None => bytes.extend(level.data),
        Some(SupercompressionScheme::Zstandard) => {
            let decoder = ruzstd::decoding::StreamingDecoder::new(level.data).map_err(damaged)?;
            decoder
                .take(length as u64 + 1)
                .read_to_end(&mut bytes)
                .map_err(damaged)?;
        }
        Some(SupercompressionScheme::ZLIB) => {
            bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(level.data, length)
                .map_err(damaged)?;
        }
        Some(other) => {
            return Err(problem!(
                "it is packed with {other:?}, and only Zstandard and zlib are read"
            ));
        }
    }
    if bytes.len() != length {
        return Err(damaged(format!(
            "a mip level has {} bytes, where {length} belong",
            bytes.len()
        )));
    }
    Ok(bytes)
}
