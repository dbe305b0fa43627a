//! A user's shader with everything it reads, ready for a pipeline.

use std::sync::Arc;

use super::TextureId;
use super::state::Sampler;

#[derive(Debug)]
pub(crate) struct Program {
    pub vertex: EntryPoint,
    pub fragment: EntryPoint,
    pub own_vertex_stage: bool,
    pub buffers: Vec<VertexBuffer>,
    pub bindings: Vec<Binding>,
    pub instances: u32,
}

#[derive(Debug)]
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

#[derive(Debug)]
pub(crate) struct VertexBuffer {
    pub step: wgpu::VertexStepMode,
    pub stride: u64,
    pub attributes: Vec<wgpu::VertexAttribute>,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
}

#[derive(Clone, Debug)]
pub(crate) enum Resource {
    Buffer(Vec<u8>),
    Texture(TextureId),
    Sampler(Sampler),
}

impl EntryPoint {
    pub(crate) fn index(&self) -> usize {
        self.module
            .ir
            .entry_points
            .iter()
            .take_while(|entry| entry.name != self.entry)
            .count()
    }

    pub(crate) fn uses(&self, global: naga::Handle<naga::GlobalVariable>) -> bool {
        !self.module.info.get_entry_point(self.index())[global].is_empty()
    }
}

impl Program {
    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.bindings.iter().filter_map(|binding| {
            if let Resource::Texture(id) = binding.resource {
                Some(id)
            } else {
                None
            }
        })
    }
}
