//! Textures that are drawn into.

use super::general;
use super::keys::{Layers, TextureKeys};
use crate::base::problem::{Result, problem, require};
use crate::input::node::Node;
use crate::resolve::surface::{self, ClearContext};
use crate::scene::{Content, Dimension, Extent, Filling, General};

pub(super) fn resolve(
    table: &Node,
    keys: &TextureKeys,
    clearing: ClearContext<'_>,
) -> Result<Content> {
    if keys.mipmaps {
        return Err(problem!("a render target cannot have mipmaps made for it")
            .key("mipmaps")
            .help("give it `mips`, and draw into each with `mip`"));
    }
    let size = keys.stated_size()?;
    let format = keys.format.unwrap_or_default();
    let surface = surface::resolve(size, format, table.get("clear"), keys.msaa, clearing)?;

    let dimension = keys.dimension.unwrap_or_default();
    let layers = match keys.layers {
        Some(Layers::Scalar(count)) => count,
        _ if dimension == Dimension::Cube => Dimension::CUBE_FACES,
        _ => 1,
    };
    require!(
        keys.dimension.is_some() || layers == 1,
        "layers",
        "a texture with `layers` needs a `dimension`"
    );
    let extent = Extent {
        dimension,
        layers,
        mips: keys.mips.unwrap_or(1),
    };
    general::check_extent(surface, extent)?;
    require!(
        surface.samples == 1 || extent == Extent::SINGLE,
        "msaa",
        "only a flat target with one mip level can have `msaa`"
    );

    if extent == Extent::SINGLE && !format.is_depth() {
        return Ok(Content::Target(surface));
    }
    Ok(Content::General(General {
        surface,
        extent,
        filling: Filling::Draws,
    }))
}
