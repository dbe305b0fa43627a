//! The views of a texture that wgpu cannot make through OpenGL. It would read or write something else, with no error.

use super::needs::{bindings_of, unreadable_samples};
use crate::scene::program::{BoundTexture, TextureAccess};
use crate::scene::{Dimension, Draw, Scene, TargetId};

/// It completes "the adapter lacks …".
pub(super) fn lack(
    scene: &Scene,
    draw: &Draw,
    bound: BoundTexture,
    seen_as: Dimension,
) -> Option<String> {
    let target = TargetId::Texture(bound.id);
    let extent = scene.resources.extent(target);
    let own = extent.dimension;

    if bound.access == TextureAccess::Samples {
        return Some(unreadable_samples(scene.resources.surface(target).format));
    }
    if own != seen_as {
        return Some(format!(
            "{} views of a {} texture",
            seen_as.name(),
            own.name()
        ));
    }

    let what = if own == Dimension::Line {
        "1d textures"
    } else if own == Dimension::Volume && bound.is_storage() {
        "3d storage textures"
    } else if own.is_cube() && bound.is_upturned {
        "2d views of a cube texture, to turn its faces over"
    } else if extent.layers > 1 && bound.layer.is_some() {
        "views of one layer of an array"
    } else if extent.mips > 1 && needs_other_levels(scene, draw, bound) {
        "views of different mip levels of one texture"
    } else {
        return None;
    };
    Some(what.to_owned())
}

/// The levels that can be reached are a state of the texture, which the latest view for sampling has set.
fn needs_other_levels(scene: &Scene, draw: &Draw, bound: BoundTexture) -> bool {
    if bound.is_storage() {
        let sets_one_level =
            |other: BoundTexture| other.is_upturned || (!other.is_storage() && other.mip.is_some());
        return bindings_of(scene, bound.id).any(sets_one_level);
    }
    draw.textures()
        .any(|other| other.id == bound.id && other.mip != bound.mip)
}
