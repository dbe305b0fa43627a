//! Finds the layer and the mip level of a texture that a case names.

use crate::base::problem::{Result, require};
use crate::scene::{TargetId, Texture, TextureId, View};

/// What a list of targets calls the frame.
pub(crate) const FRAME: &str = "@frame";

/// Each is the first unless it is given.
pub(crate) fn view_of(
    id: TextureId,
    texture: &Texture,
    layer: Option<u32>,
    mip: Option<u32>,
) -> Result<View> {
    let name = &texture.name;
    let extent = texture.content.extent();

    let mip = mip.unwrap_or(0);
    require!(
        mip < extent.mips,
        "mip",
        "the mip levels of `{name}` run from 0 to {}",
        extent.mips - 1
    );
    let layers = extent.layers_at(mip);
    let layer = layer.unwrap_or(0);
    require!(
        layer < layers,
        "layer",
        "the layers of `{name}` run from 0 to {}",
        layers - 1
    );

    Ok(View {
        target: TargetId::Texture(id),
        layer,
        mip,
    })
}

/// Where one plane is meant, and taking the first of several would be a guess.
pub(crate) fn one_view_of(
    id: TextureId,
    texture: &Texture,
    layer: Option<u32>,
    mip: Option<u32>,
) -> Result<View> {
    let layers = texture.content.extent().layers;
    require!(
        layers == 1 || layer.is_some(),
        "target",
        "`{}` has {layers} layers; choose one with `layer`",
        texture.name
    );
    view_of(id, texture, layer, mip)
}
