//! A user's shader with everything it reads, ready for a pipeline.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wgpu::ShaderStages;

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
    pub initial_values: InitialValues,
    /// Variables and constants that a case may set although they are not in `ir`, since nothing reads them.
    pub idle_names: BTreeSet<String>,
}

/// For each GLSL uniform with an initialiser, all of its numbers in order.
pub(crate) type InitialValues = BTreeMap<String, Vec<f64>>;

#[derive(Clone, Debug)]
pub(crate) struct VertexBuffer {
    pub step: wgpu::VertexStepMode,
    pub stride: u64,
    pub attributes: Vec<wgpu::VertexAttribute>,
    pub buffer: BufferId,
}

#[derive(Clone, Debug)]
pub(crate) struct Binding {
    /// Those that get this resource. Another stage may get another at the same group and binding.
    pub stages: ShaderStages,
    pub group: u32,
    pub binding: u32,
    pub resource: Resource,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Resource {
    Buffer(BufferId),
    Texture(TextureId),
    /// A render target with its bottom row first, as OpenGL would have stored it.
    Upturned(TextureId),
    /// A texture of whatever kind the shader declares, with one texel of zeros.
    Zeros,
    Sampler(Sampler),
}

impl Binding {
    pub(crate) fn in_first_group(binding: u32, resource: Resource) -> Self {
        Self {
            stages: ShaderStages::VERTEX_FRAGMENT,
            group: 0,
            binding,
            resource,
        }
    }

    /// Whether it is what `stage` gets for this variable of its own.
    pub(crate) fn serves(&self, stage: &EntryPoint, variable: &naga::GlobalVariable) -> bool {
        let slot = naga::ResourceBinding {
            group: self.group,
            binding: self.binding,
        };
        self.stages.contains(stage.kind()) && variable.binding == Some(slot)
    }
}

impl EntryPoint {
    pub(crate) fn index(&self) -> usize {
        let all = self.module.ir.entry_points.iter();
        all.take_while(|entry| entry.name != self.entry).count()
    }

    pub(crate) fn kind(&self) -> ShaderStages {
        match self.module.ir.entry_points[self.index()].stage {
            naga::ShaderStage::Vertex => ShaderStages::VERTEX,
            naga::ShaderStage::Fragment => ShaderStages::FRAGMENT,
            _ => ShaderStages::COMPUTE,
        }
    }

    /// The buffers, textures and samplers that it uses.
    pub(crate) fn bound_variables(&self) -> impl Iterator<Item = &naga::GlobalVariable> {
        let globals = self.module.ir.global_variables.iter();
        let used =
            globals.filter(|(handle, global)| global.binding.is_some() && self.uses(*handle));
        used.map(|(_, global)| global)
    }

    pub(crate) fn uses(&self, global: naga::Handle<naga::GlobalVariable>) -> bool {
        !self.module.info.get_entry_point(self.index())[global].is_empty()
    }
}

/// wgpu knows an override constant by its id if it has one.
pub(crate) fn pipeline_key(constant: &naga::Override) -> Option<String> {
    match constant.id {
        Some(id) => Some(id.to_string()),
        None => constant.name.clone(),
    }
}

impl Program {
    pub(crate) fn stages(&self) -> [&EntryPoint; 2] {
        [&self.vertex, &self.fragment]
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.bindings
            .iter()
            .filter_map(|binding| match binding.resource {
                Resource::Texture(id) | Resource::Upturned(id) => Some(id),
                _ => None,
            })
    }
}
