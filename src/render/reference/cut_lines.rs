//! Clips lines for a driver that cannot: SwiftShader loses one that ends behind the eye.

use glam::{Mat4, Vec3};

use super::clip::{self, ClipCorner, Closure, SideClipping};
use crate::scene::{Draw, Primitive, Vertex};

/// The same lines in clip space, with no end behind the eye. `None` if there is none, or the shader is the user's.
pub(crate) fn lines_cut_at_eye(draw: &Draw) -> Option<Draw> {
    let is_built_in_lines = draw.primitive == Primitive::Lines && draw.program.is_none();
    let is_seen = |&index: &u32| ClipCorner::of(draw, index).is_in_front_of_eye();
    if !is_built_in_lines || draw.indices.iter().all(is_seen) {
        return None;
    }

    let mut vertices = Vec::new();
    for line in draw.primitives() {
        let corners = line.iter().map(|&index| ClipCorner::of(draw, index));
        let mut ends: Vec<ClipCorner> = corners.collect();
        if !line.iter().all(is_seen) {
            let viewport = draw.state.viewport;
            ends = clip::to_view_volume(ends, Closure::Open, viewport, SideClipping::AtGuardBand);
        }
        if let [from, to] = ends[..] {
            vertices.extend([vertex_at(from), vertex_at(to)]);
        }
    }
    Some(Draw {
        indices: (0..vertices.len() as u32).collect(),
        vertices,
        view: Mat4::IDENTITY,
        projection: Mat4::IDENTITY,
        ..draw.clone()
    })
}

fn vertex_at(corner: ClipCorner) -> Vertex {
    Vertex {
        position: corner.clip.as_vec4(),
        color: corner.color.as_vec4(),
        uv: corner.uv.as_vec2(),
        normal: Vec3::ZERO,
    }
}
