//! A texture that is made of others.

use super::general;
use super::keys::TextureKeys;
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::picture::plane::Plane;
use crate::scene::{Content, Dimension, Extent, Filling, Format, General, Surface, TextureId};

pub(super) struct Part<'a> {
    pub name: &'a str,
    pub id: TextureId,
    pub content: Content,
}

pub(super) fn joined(parts: &[Part<'_>], keys: &TextureKeys) -> Result<Content> {
    let Some(dimension) = keys.dimension else {
        return Err(problem!("a texture with `layers` needs a `dimension`")
            .key("layers")
            .help("it is \"2d-array\", \"cube\", \"cube-array\" or \"3d\""));
    };
    let surface = shared_surface(parts)?;
    let format = keys.format.unwrap_or(surface.format);
    let texels = surface.size.area() as u64 * parts.len() as u64;
    limits::check("texels", texels, limits::TEXELS)?;

    if !parts.iter().any(|part| part.content.is_render_target()) {
        let layers: Result<Vec<Plane>> = parts
            .iter()
            .map(|part| plane_of(&part.content, format))
            .collect();
        return general::of_layers(layers?, dimension, keys.mipmaps);
    }

    require!(
        !keys.mipmaps,
        "mipmaps",
        "a texture that is made of render targets cannot have mipmaps"
    );
    require!(
        format == surface.format,
        "format",
        "a texture that is made of render targets has their format, {}",
        surface.format
    );
    let extent = Extent {
        dimension,
        layers: parts.len() as u32,
        mips: 1,
    };
    general::check_extent(surface, extent)?;
    Ok(Content::General(General {
        surface,
        extent,
        filling: Filling::Parts(parts.iter().map(|part| part.id).collect()),
    }))
}

fn shared_surface(parts: &[Part<'_>]) -> Result<Surface> {
    let Some(first) = parts.first() else {
        return Err(problem!("`layers` names no texture").key("layers"));
    };
    let Surface { size, format, .. } = first.content.surface();

    for Part { name, content, .. } in parts {
        let own = content.surface();
        require!(
            content.extent().dimension == Dimension::Flat,
            "layers",
            "`{name}` is not flat, so it cannot be a layer"
        );
        require!(
            own.size == size && own.format == format,
            "layers",
            "layers must be alike, but `{}` is {size} {format} and `{name}` is {} {}",
            first.name,
            own.size,
            own.format
        );
    }
    Ok(Surface::of_picture(size, format))
}

/// The first mip level of a flat texture that is no render target.
fn plane_of(content: &Content, format: Format) -> Result<Plane> {
    match content {
        Content::Texels(texels) => general::plane_of_picture(&texels.levels[0], format),
        Content::General(General {
            filling: Filling::Planes(planes),
            ..
        }) => {
            let own = planes[0].format;
            require!(
                own == format,
                "format",
                "the layers are {own}; give them the format instead"
            );
            Ok(planes[0].clone())
        }
        _ => Err(problem!("a layer cannot itself be made of layers").key("layers")),
    }
}
