//! A user's shader with everything it reads, ready for a pipeline.

use std::sync::Arc;

use super::state::Sampler;
use super::{BufferId, TextureId};

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub vertex: EntryPoint,
    pub fragment: EntryPoint,
    pub own_vertex_stage: bool,
    pub buffers: Vec<VertexBuffer>,
    pub bindings: Vec<Binding>,
    pub instances: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct EntryPoint {
    pub module: Arc<Module>,
    pub entry: String,
    pub constants: Vec<(String, f64)>,
}

/// A validated shader.
#[derive(Debug)]
pub(crate) struct Module {
    pub file: String,
    pub digest: String,
    pub ir: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

#[derive(Clone, Debug)]
pub(crate) struct VertexBuffer {
    pub step: wgpu::VertexStepMode,
    pub stride: u64,
    pub attributes: Vec<wgpu::VertexAttribute>,
    pub buffer: BufferId,
}

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Resource {
    Buffer(BufferId),
    Texture(TextureId),
    Sampler(Sampler),
}

impl Binding {
    pub(crate) fn in_first_group(binding: u32, resource: Resource) -> Self {
        Self {
            group: 0,
            binding,
            resource,
        }
    }
}

impl EntryPoint {
    pub(crate) fn index(&self) -> usize {
        let all = self.module.ir.entry_points.iter();
        all.take_while(|entry| entry.name != self.entry).count()
    }

    pub(crate) fn uses(&self, global: naga::Handle<naga::GlobalVariable>) -> bool {
        !self.module.info.get_entry_point(self.index())[global].is_empty()
    }
}

impl Program {
    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.bindings
            .iter()
            .filter_map(|binding| match binding.resource {
                Resource::Texture(id) => Some(id),
                _ => None,
            })
    }
}
