//! The program of each draw, with both of its stages wrapped.

use std::collections::HashMap;
use std::sync::Arc;

use super::stages::{self, AimLocations, FragmentSetting};
use crate::base::problem::Result;
use crate::render::built_in::{self, ClipVertex};
use crate::scene::program::{Binding, EntryPoint, Module, Program, Resource, VertexBuffer};
use crate::scene::{Buffers, Draw, Surface};
use crate::shader::validate::validated;

/// Draws that share a stage have it wrapped once.
#[derive(Default)]
pub(super) struct NudgedPrograms {
    built_in: HashMap<&'static str, Arc<Module>>,
    /// Each with the locations of its aims.
    vertex_stages: HashMap<String, (EntryPoint, AimLocations)>,
    fragment_stages: HashMap<String, EntryPoint>,
}

impl NudgedPrograms {
    /// It still lacks the bindings of the nudge.
    pub(super) fn of(
        &mut self,
        draw: &Draw,
        surface: Surface,
        buffers: &mut Buffers,
    ) -> Result<Program> {
        let mut program = match &draw.program {
            Some(program) => Program::clone(program),
            None => self.built_in_program(draw, buffers)?,
        };

        let Program {
            vertex, fragment, ..
        } = &mut program;
        let (nudged_vertex, aims) = kept(&mut self.vertex_stages, name(vertex), || {
            stages::nudged_vertex(vertex)
        })?;
        vertex.module = nudged_vertex.module;

        let setting = FragmentSetting {
            aims,
            is_multisampled: surface.samples > 1,
            has_depth_test: draw.state.depth.is_some(),
        };
        let key = format!("{} {setting:?}", name(fragment));
        let nudged_fragment = kept(&mut self.fragment_stages, key, || {
            stages::nudged_fragment(fragment, setting)
        })?;
        fragment.module = nudged_fragment.module;
        Ok(program)
    }

    /// The built-in shader, as if it were the draw's own.
    fn built_in_program(&mut self, draw: &Draw, buffers: &mut Buffers) -> Result<Program> {
        let sampling = built_in::sampling(draw);
        let module = kept(&mut self.built_in, sampling, || {
            validated(built_in::parse(sampling), "built-in", sampling.to_owned())
        })?;
        let stage = |entry: &str| EntryPoint {
            module: module.clone(),
            entry: entry.to_owned(),
            constants: Vec::new(),
        };

        let vertices: Vec<ClipVertex> = ClipVertex::all_of(draw).collect();
        let vertex_buffer = VertexBuffer {
            step: wgpu::VertexStepMode::Vertex,
            stride: size_of::<ClipVertex>() as u64,
            attributes: ClipVertex::ATTRIBUTES.into(),
            buffer: buffers.add(bytemuck::cast_slice(&vertices).to_vec()),
        };

        let mut bindings = Vec::new();
        if let Some(id) = draw.texture {
            bindings = vec![
                Binding::in_first_group(built_in::TEXTURE_BINDING, Resource::Texture(id)),
                Binding::in_first_group(built_in::SAMPLER_BINDING, Resource::Sampler(draw.sampler)),
            ];
        }
        Ok(Program {
            vertex: stage(built_in::VERTEX_ENTRY),
            fragment: stage(built_in::fragment_entry(draw)),
            own_vertex_stage: false,
            buffers: vec![vertex_buffer],
            bindings,
            instances: 1,
        })
    }
}

fn name(stage: &EntryPoint) -> String {
    format!("{} {}", stage.module.digest, stage.entry)
}

/// `make` is called only for a new key.
fn kept<K: Eq + std::hash::Hash, V: Clone>(
    made: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    if let Some(value) = made.get(&key) {
        return Ok(value.clone());
    }
    let value = make()?;
    made.insert(key, value.clone());
    Ok(value)
}
