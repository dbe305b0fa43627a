//! Gathers the vertices of a batch into one buffer, and merges draws while their state allows.

use std::ops::Range;

use super::gl_flat;
use crate::scene::{Draw, Scene};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct ClipVertex {
    clip: [f32; 4],
    color: [f32; 4],
    uv: [f32; 2],
}

#[derive(Default)]
pub(super) struct Mesh {
    pub vertices: Vec<ClipVertex>,
    pub indices: Vec<u32>,
}

/// One draw call: a range of [`Mesh::indices`], with the state of the first draw in it.
pub(super) struct Call<'a> {
    pub draw: &'a Draw,
    pub indices: Range<u32>,
}

impl Mesh {
    pub(super) fn add<'a>(&mut self, scene: &'a Scene, is_gl: bool) -> Vec<Call<'a>> {
        let mut calls: Vec<Call<'a>> = Vec::new();
        for draw in scene
            .draws
            .iter()
            .filter(|draw| !draw.indices.is_empty() && draw.state.scissor.area() > 0)
        {
            let start = self.indices.len() as u32;
            if draw.program.is_some() {
                // A user's shader brings its own vertex buffers.
                self.indices.extend(if is_gl {
                    gl_flat::indices(draw)
                } else {
                    draw.indices.clone()
                });
            } else {
                let base = self.vertices.len() as u32;
                self.indices
                    .extend(draw.indices.iter().map(|index| index + base));
                let vertices = draw.vertices.iter();
                self.vertices.extend(vertices.map(|vertex| ClipVertex {
                    clip: draw.clip(vertex).0.into(),
                    color: vertex.color.into(),
                    uv: vertex.uv.into(),
                }));
            }
            let end = self.indices.len() as u32;
            match calls.last_mut().filter(|call| can_merge(call.draw, draw)) {
                Some(call) => call.indices.end = end,
                None => calls.push(Call {
                    draw,
                    indices: start..end,
                }),
            }
        }
        calls
    }
}

fn can_merge(a: &Draw, b: &Draw) -> bool {
    let key = |draw: &Draw| {
        (
            draw.target,
            draw.primitive,
            draw.texture.map(|texture| (texture, draw.sampler)),
            draw.state,
        )
    };
    a.program.is_none() && b.program.is_none() && key(a) == key(b)
}
