//! The fixed-function state that a draw's keys ask for.

use glam::Vec4;
use wgpu::Face;

use super::DrawKeys;
use super::keys::Cull;
use crate::base::limits;
use crate::base::problem::{Result, require};
use crate::picture::geometry::{Rect, Size};
use crate::resolve::camera::Camera;
use crate::resolve::state::{DepthKeys, StencilKeys};
use crate::scene::state::{Depth, State, Viewport};
use crate::scene::{Primitive, Surface};

/// In the order of [`State::color_write`].
const CHANNEL_LETTERS: [char; 4] = ['r', 'g', 'b', 'a'];

pub(super) fn resolve(
    keys: &DrawKeys,
    surface: Surface,
    camera: &Camera<'_>,
    primitive: Primitive,
) -> Result<State> {
    let mut state = State::new(surface.size);

    if let Some(blend) = &keys.blend {
        state.blend = blend.resolve()?;
        if let Some(constant) = blend.constant() {
            state.blend_constant = surface.format.decode(constant.to_vec4());
        }
    }
    if let Some(letters) = &keys.color_write {
        state.color_write = written_channels(letters)?;
    }
    if let Some(rect) = keys.scissor {
        state.scissor = scissor(rect, surface.size)?;
    }
    if let Some(rect) = keys.viewport {
        state.viewport = viewport(rect)?;
    }
    if let Some(cull) = keys.cull {
        state.cull = culled_face(cull);
    }
    if let Some(depth) = &keys.depth {
        state.depth = depth_test(depth, camera, primitive)?;
    }
    state.stencil = keys.stencil.as_ref().map(StencilKeys::resolve);
    state.centroid = keys.centroid;
    Ok(state)
}

fn written_channels(letters: &str) -> Result<[bool; 4]> {
    for letter in letters.chars() {
        require!(
            CHANNEL_LETTERS.contains(&letter),
            "color_write",
            "`color_write` is some of the letters r, g, b and a"
        );
    }
    Ok(CHANNEL_LETTERS.map(|letter| letters.contains(letter)))
}

fn scissor(rect: [i32; 4], surface: Size) -> Result<Rect> {
    // Widened, so that the far edges cannot overflow.
    let [x, y, width, height] = rect.map(i64::from);
    require!(
        width >= 0 && height >= 0,
        "scissor",
        "a scissor's width and height cannot be negative"
    );
    Ok(Rect::clamped(x, y, x + width, y + height, surface))
}

fn viewport(rect: [f32; 4]) -> Result<Viewport> {
    let [x, y, width, height] = rect;
    require!(
        width > 0.0 && height > 0.0,
        "viewport",
        "a viewport's width and height must be more than 0"
    );

    let reach = Vec4::from(rect).abs().max_element();
    require!(
        reach <= limits::SIDE as f32,
        "viewport",
        "the viewport is over the limit of {} pixels",
        limits::SIDE
    );

    Ok(Viewport {
        x,
        y,
        width,
        height,
    })
}

fn culled_face(cull: Cull) -> Option<Face> {
    match cull {
        Cull::None => None,
        Cull::Front => Some(Face::Front),
        Cull::Back => Some(Face::Back),
    }
}

fn depth_test(
    keys: &DepthKeys,
    camera: &Camera<'_>,
    primitive: Primitive,
) -> Result<Option<Depth>> {
    let depth = keys.resolve(camera.nearer());
    let is_biased = depth.is_some_and(|depth| depth.bias.is_enabled());
    require!(
        !is_biased || primitive == Primitive::Triangles,
        "depth",
        "only triangles can have a depth bias"
    );
    Ok(depth)
}
