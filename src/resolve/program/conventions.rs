//! Puts what a case makes for a shader into the conventions that the shader expects, so that the picture stays.

use glam::{Mat4, Vec4};

use super::{LinkRequest, bound_names};
use crate::resolve::standard_attribute::StandardAttribute;
use crate::scene::{Dimension, TextureId};
use crate::shader::request::Conventions;

/// z runs from -w, and not from 0.
const TO_OPENGL_CLIP: Mat4 = Mat4::from_cols(
    Vec4::X,
    Vec4::Y,
    Vec4::new(0.0, 0.0, 2.0, 0.0),
    Vec4::new(0.0, 0.0, -1.0, 1.0),
);

/// y is down.
const TO_VULKAN_CLIP: Mat4 = Mat4::from_cols(Vec4::X, Vec4::NEG_Y, Vec4::Z, Vec4::W);

/// v is 1 - v.
const V_UPWARDS: Mat4 =
    Mat4::from_cols(Vec4::X, Vec4::NEG_Y, Vec4::Z, Vec4::new(0.0, 1.0, 0.0, 1.0));

/// `None` leaves every bit of a value as it is.
#[derive(Clone, Copy)]
pub(super) struct Conversion(Option<Mat4>);

impl Conversion {
    pub(super) fn of(self, value: Vec4) -> Vec4 {
        self.0.map_or(value, |matrix| matrix * value)
    }

    pub(super) fn after(self, transform: Mat4) -> Mat4 {
        self.0.map_or(transform, |matrix| matrix * transform)
    }
}

pub(super) fn for_clip_space(conventions: Conventions) -> Conversion {
    Conversion(match conventions {
        Conventions::WebGpu => None,
        Conventions::OpenGl => Some(TO_OPENGL_CLIP),
        Conventions::Vulkan => Some(TO_VULKAN_CLIP),
    })
}

/// For one that the draw's shape made, and not the user.
pub(super) fn for_attribute(attribute: StandardAttribute, request: &LinkRequest<'_>) -> Conversion {
    let is_opengl = request.conventions() == Conventions::OpenGl;
    match attribute {
        StandardAttribute::Position if request.in_clip_space => {
            for_clip_space(request.conventions())
        }
        StandardAttribute::Uv if is_opengl && !shows_only_pictures(request) => {
            Conversion(Some(V_UPWARDS))
        }
        _ => Conversion(None),
    }
}

/// Whether the draw has textures, and no render target among them.
fn shows_only_pictures(request: &LinkRequest<'_>) -> bool {
    let bound = bound_names::read(request).unwrap_or_default();
    let named = bound
        .values()
        .filter_map(|bound| request.context.texture(&bound.name).ok());
    let mut textures = named
        .map(|(id, _)| id)
        .chain(request.draw.texture)
        .peekable();
    textures.peek().is_some() && textures.all(|id| !is_target(id, request))
}

/// In OpenGL a picture's first row is at v = 0, as here, but a render target's is the bottom of what was drawn.
pub(super) fn is_upturned(id: TextureId, request: &LinkRequest<'_>) -> bool {
    let has_rows = request.context.textures[id.0].content.extent().dimension != Dimension::Line;
    request.conventions() == Conventions::OpenGl && is_target(id, request) && has_rows
}

fn is_target(id: TextureId, request: &LinkRequest<'_>) -> bool {
    let content = &request.context.textures[id.0].content;
    content.is_render_target() || !content.parts().is_empty()
}
