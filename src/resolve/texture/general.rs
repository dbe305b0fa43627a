//! Textures with contents that are not flat 8-bit RGBA.

use std::sync::Arc;

use super::mipmaps;
use crate::base::problem::{Result, problem, require};
use crate::base::words::plural;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Size};
use crate::picture::plane::{self, Plane};
use crate::picture::texel::{MISSING_CHANNELS, Texel};
use crate::scene::{Content, Dimension, Extent, Filling, Format, General, Surface};

/// For a picture whose case states none. No value is lost in it.
pub(super) fn format_for(picture: &Frame) -> Format {
    let Some(floats) = picture.floats() else {
        return Format::RGBA;
    };
    let is_half =
        |number: &f32| number.is_nan() || half::f16::from_f32(*number).to_f32() == *number;
    if floats.as_flattened().iter().all(is_half) {
        Format::HALVES
    } else {
        Format::FLOATS
    }
}

/// Refuses a value that `format` would turn into another.
pub(super) fn plane_of_picture(picture: &Frame, format: Format) -> Result<Plane> {
    checked_plane(picture.size(), format, || plane::texels_of(picture, format))
}

pub(super) fn plane_of_values(values: &[f64], size: Size, format: Format) -> Result<Plane> {
    let channels = format.channels();
    require!(
        values.len() == size.area() * channels,
        "values",
        "{size} texels of {format} are {}, and there are {}",
        plural(size.area() * channels, "number"),
        values.len()
    );

    let padded = |numbers: &[f64]| {
        let mut texel = MISSING_CHANNELS;
        texel[..channels].copy_from_slice(numbers);
        texel
    };
    checked_plane(size, format, || values.chunks(channels).map(padded))
}

fn checked_plane<T: Iterator<Item = Texel>>(
    size: Size,
    format: Format,
    texels: impl Fn() -> T,
) -> Result<Plane> {
    let codec = format.codec();
    for (place, texel) in (0..).zip(texels()) {
        if let Some(number) = codec.misfit(texel) {
            let at = Pixel::new(place % size.width, place / size.width);
            return Err(problem!("{format} cannot hold {number}, at texel {at}").key("format"));
        }
    }
    Ok(Plane::of_texels(size, format, texels()))
}

/// `layers` are of one size and format, and there is at least one.
pub(super) fn of_layers(
    layers: Vec<Plane>,
    dimension: Dimension,
    has_mipmaps: bool,
) -> Result<Content> {
    let surface = Surface::of_picture(layers[0].size, layers[0].format);
    let mut extent = Extent {
        dimension,
        layers: layers.len() as u32,
        mips: 1,
    };
    check_extent(surface, extent)?;

    let mut planes = layers;
    if has_mipmaps {
        let format = surface.format;
        require!(
            !format.is_integer() && !format.is_depth(),
            "mipmaps",
            "{format} cannot be averaged into mipmaps"
        );
        require!(
            dimension != Dimension::Line,
            "mipmaps",
            "a 1d texture has no mipmaps"
        );
        extent.mips = most_mips(surface.size, extent);
        mipmaps::complete_planes(&mut planes, surface, extent);
    }
    Ok(of_planes(planes, surface, extent))
}

pub(super) fn of_planes(planes: Vec<Plane>, surface: Surface, extent: Extent) -> Content {
    Content::General(General {
        surface,
        extent,
        filling: Filling::Planes(Arc::new(planes)),
    })
}

/// Down to a single texel.
pub(super) fn most_mips(size: Size, extent: Extent) -> u32 {
    let depth = if extent.dimension == Dimension::Volume {
        extent.layers
    } else {
        1
    };
    size.width.max(size.height).max(depth).ilog2() + 1
}

/// Refuses what no texture of its dimension can be.
pub(super) fn check_extent(surface: Surface, extent: Extent) -> Result<()> {
    let Extent {
        dimension,
        layers,
        mips,
    } = extent;
    let size = surface.size;
    let name = dimension.name();

    let (fits, wanted) = match dimension {
        Dimension::Line | Dimension::Flat => (layers == 1, "one layer"),
        Dimension::Cube => (
            layers == Dimension::CUBE_FACES,
            "six layers: +x, -x, +y, -y, +z and -z",
        ),
        Dimension::CubeArray => (
            layers > 0 && layers.is_multiple_of(Dimension::CUBE_FACES),
            "six layers for each cube",
        ),
        Dimension::Array | Dimension::Volume => (layers > 0, "at least one layer"),
    };
    require!(
        fits,
        "layers",
        "a {name} texture has {wanted}, not {layers}"
    );
    require!(
        !dimension.is_cube() || size.width == size.height,
        "dimension",
        "the faces of a cube are square, not {size}"
    );
    require!(
        dimension != Dimension::Line || size.height == 1,
        "dimension",
        "a 1d texture is one row, not {size}"
    );

    let can_hold_depth = !matches!(dimension, Dimension::Line | Dimension::Volume);
    require!(
        can_hold_depth || !surface.format.is_depth(),
        "format",
        "a {name} texture cannot hold depth"
    );
    let most = most_mips(size, extent);
    require!(
        (1..=most).contains(&mips),
        "mips",
        "a texture of this size has from 1 to {most} mip levels"
    );
    Ok(())
}
