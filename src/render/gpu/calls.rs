//! Gathers the vertices of a batch into one buffer, and merges draws while their state allows.

use std::ops::Range;

use super::allocator::Allocator;
use super::gl_flat;
use crate::render::built_in::ClipVertex;
use crate::render::reference;
use crate::scene::program::{Binding, BoundTexture, Dispatch, EntryPoint, is_writable_buffer};
use crate::scene::{Draw, Route, Scene, TargetId};

/// The vertices and indices of every scene in a batch.
pub(super) struct BatchMesh {
    pub vertices: Vec<ClipVertex>,
    pub indices: Vec<u32>,
    is_gl: bool,
    is_swiftshader: bool,
}

/// A pass, as the driver gets it.
pub(super) enum Step<'a> {
    Render { route: Route, calls: Vec<Call<'a>> },
    Compute(&'a Dispatch),
}

/// One draw call: a range of [`BatchMesh::indices`], with the state of the first draw in it.
pub(super) struct Call<'a> {
    pub draw: &'a Draw,
    pub indices: Range<u32>,
}

impl Step<'_> {
    /// Those of the user's own shaders.
    pub(super) fn bound_textures(&self) -> impl Iterator<Item = BoundTexture> {
        let (calls, dispatched): (&[Call<'_>], &[Binding]) = match self {
            Self::Render { calls, .. } => (calls, &[]),
            Self::Compute(dispatch) => (&[], &dispatch.bindings),
        };
        let drawn = calls.iter().flat_map(|call| call.draw.bindings());
        let bindings = drawn.chain(dispatched);
        bindings.filter_map(|binding| binding.resource.bound_texture())
    }

    pub(super) fn call_count(&self) -> usize {
        match self {
            Self::Render { calls, .. } => calls.len(),
            Self::Compute(_) => 1,
        }
    }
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

    /// Gives the passes that do anything.
    pub(super) fn add_scene<'a>(&mut self, scene: &'a Scene) -> Vec<Step<'a>> {
        let mut steps = Vec::new();
        let mut last_drawn: Option<(TargetId, &Draw)> = None;
        for (target, draw) in scene.targeted_draws() {
            if let Some(dispatch) = &draw.dispatch {
                steps.push(Step::Compute(dispatch));
            }
            if !draw.is_visible() {
                continue;
            }

            let call = Call {
                draw,
                indices: self.add_draw(draw),
            };
            let shares_pass = last_drawn.is_some_and(|(last_target, last)| {
                last_target == target && last.route == draw.route && !stores(last) && !stores(draw)
            });
            match steps.last_mut() {
                Some(Step::Render { calls, .. }) if shares_pass => add_call(calls, call),
                _ => steps.extend(draw.route_in(target).map(|route| Step::Render {
                    route,
                    calls: vec![call],
                })),
            }
            last_drawn = Some((target, draw));
        }
        steps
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

/// What a draw stores can be read only in a later pass.
fn stores(draw: &Draw) -> bool {
    let mut variables = draw.stages().flat_map(EntryPoint::bound_variables);
    variables.any(is_writable_buffer) || draw.textures().any(BoundTexture::is_storage)
}

fn add_call<'a>(calls: &mut Vec<Call<'a>>, call: Call<'a>) {
    match calls.last_mut() {
        Some(last) if can_merge(last.draw, call.draw) => last.indices.end = call.indices.end,
        _ => calls.push(call),
    }
}

fn can_merge(first: &Draw, next: &Draw) -> bool {
    let are_built_in = first.program.is_none() && next.program.is_none();
    let sample_alike =
        first.texture == next.texture && (first.texture.is_none() || first.sampler == next.sampler);
    are_built_in && sample_alike && first.primitive == next.primitive && first.state == next.state
}
