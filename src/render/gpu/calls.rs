//! Gathers the vertices of a batch into one buffer, and merges draws while their state allows.

use std::ops::Range;

use super::allocator::Allocator;
use super::gl_flat;
use crate::render::built_in::ClipVertex;
use crate::render::reference;
use crate::scene::{Attachments, Draw, Pass, Scene};

/// The vertices and indices of every scene in a batch.
pub(super) struct BatchMesh {
    pub vertices: Vec<ClipVertex>,
    pub indices: Vec<u32>,
    is_gl: bool,
    is_swiftshader: bool,
}

/// A pass, as the driver gets it.
pub(super) struct PassCalls<'a> {
    pub attachments: Attachments,
    pub calls: Vec<Call<'a>>,
}

/// One draw call: a range of [`BatchMesh::indices`], with the state of the first draw in it.
pub(super) struct Call<'a> {
    pub draw: &'a Draw,
    pub indices: Range<u32>,
}

impl BatchMesh {
    pub(super) fn new(allocator: &Allocator) -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            is_gl: allocator.is_gl,
            is_swiftshader: allocator.is_swiftshader,
        }
    }

    /// Gives the passes that draw anything.
    pub(super) fn add_scene<'a>(&mut self, scene: &'a Scene) -> Vec<PassCalls<'a>> {
        let passes = scene.passes.iter().map(|pass| self.add_pass(pass));
        passes.filter(|pass| !pass.calls.is_empty()).collect()
    }

    fn add_pass<'a>(&mut self, pass: &'a Pass) -> PassCalls<'a> {
        let mut calls: Vec<Call<'a>> = Vec::new();
        for draw in pass.draws.iter().filter(|draw| draw.is_visible()) {
            let indices = self.add_draw(draw);
            match calls.last_mut() {
                Some(last) if can_merge(last.draw, draw) => last.indices.end = indices.end,
                _ => calls.push(Call { draw, indices }),
            }
        }
        PassCalls {
            attachments: pass.attachments,
            calls,
        }
    }

    fn add_draw(&mut self, draw: &Draw) -> Range<u32> {
        let start = self.indices.len() as u32;
        // A user's shader brings its own vertex buffers.
        if self.is_swiftshader
            && let Some(cut) = reference::lines_cut_at_eye(draw)
        {
            self.add_vertices(&cut);
        } else if draw.program.is_none() {
            self.add_vertices(draw);
        } else if self.is_gl {
            self.indices.extend(gl_flat::indices(draw));
        } else {
            self.indices.extend(&draw.indices);
        }
        start..self.indices.len() as u32
    }

    fn add_vertices(&mut self, draw: &Draw) {
        let base = self.vertices.len() as u32;
        self.indices
            .extend(draw.indices.iter().map(|index| index + base));
        self.vertices.extend(ClipVertex::all_of(draw));
    }
}

fn can_merge(first: &Draw, next: &Draw) -> bool {
    let are_built_in = first.program.is_none() && next.program.is_none();
    let sample_alike =
        first.texture == next.texture && (first.texture.is_none() || first.sampler == next.sampler);
    are_built_in && sample_alike && first.primitive == next.primitive && first.state == next.state
}
