//! A user's shader with everything it reads, ready for a pipeline.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use naga::valid::GlobalUse;
use serde::Serialize;
use wgpu::ShaderStages;

use super::state::Sampler;
use super::{BufferId, TargetId, TextureId, View};

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub vertex: EntryPoint,
    pub fragment: EntryPoint,
    pub own_vertex_stage: bool,
    pub buffers: Vec<VertexBuffer>,
    pub bindings: Vec<Binding>,
    pub instances: u32,
}

/// A compute shader with everything it reads and writes.
#[derive(Clone, Debug)]
pub(crate) struct Dispatch {
    pub stage: EntryPoint,
    pub bindings: Vec<Binding>,
    pub workgroups: [u32; 3],
    /// How often it runs, one time after another.
    pub repeats: u32,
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
    /// The slots of the buffers whose values are not where the shader declared them.
    pub rearranged: BTreeSet<naga::ResourceBinding>,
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
    Texture(BoundTexture),
    /// A texture of whatever kind the shader declares, with one texel of zeros.
    Zeros,
    Sampler(Sampler),
}

/// A texture, or a part of it, as a shader sees it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct BoundTexture {
    #[serde(skip)]
    pub id: TextureId,
    /// All by default.
    pub layer: Option<u32>,
    pub mip: Option<u32>,
    /// Its bottom row comes first, as OpenGL would have stored it.
    pub is_upturned: bool,
    pub access: TextureAccess,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum TextureAccess {
    Sampled,
    /// Each sample of a multisampled target is read apart.
    Samples,
    Storage {
        is_written: bool,
    },
}

impl From<TextureId> for BoundTexture {
    fn from(id: TextureId) -> Self {
        Self {
            id,
            layer: None,
            mip: None,
            is_upturned: false,
            access: TextureAccess::Sampled,
        }
    }
}

impl BoundTexture {
    pub(crate) fn is_storage(self) -> bool {
        matches!(self.access, TextureAccess::Storage { .. })
    }

    pub(crate) fn is_written(self) -> bool {
        self.access == TextureAccess::Storage { is_written: true }
    }

    pub(crate) fn includes(self, view: View) -> bool {
        view.target == TargetId::Texture(self.id)
            && self.layer.is_none_or(|layer| layer == view.layer)
            && self.mip.is_none_or(|mip| mip == view.mip)
    }
}

impl Resource {
    pub(crate) fn texture(self) -> Option<TextureId> {
        self.bound_texture().map(|bound| bound.id)
    }

    pub(crate) fn bound_texture(self) -> Option<BoundTexture> {
        match self {
            Self::Texture(bound) => Some(bound),
            _ => None,
        }
    }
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

    /// The binding and the type of each value that it puts out.
    pub(crate) fn outputs(&self) -> Vec<(&naga::Binding, &naga::TypeInner)> {
        let ir = &self.module.ir;
        let Some(result) = &ir.entry_points[self.index()].function.result else {
            return Vec::new();
        };
        let whole = &ir.types[result.ty].inner;
        let naga::TypeInner::Struct { members, .. } = whole else {
            return result
                .binding
                .iter()
                .map(|binding| (binding, whole))
                .collect();
        };
        let bound = members
            .iter()
            .filter_map(|member| Some((member.binding.as_ref()?, &ir.types[member.ty].inner)));
        bound.collect()
    }

    pub(crate) fn output_at(&self, wanted: u32) -> Option<&naga::TypeInner> {
        let is_wanted = |binding: &naga::Binding| matches!(*binding, naga::Binding::Location { location, .. } if location == wanted);
        let (_, ty) = self
            .outputs()
            .into_iter()
            .find(|(binding, _)| is_wanted(binding))?;
        Some(ty)
    }

    pub(crate) fn writes(&self, binding: &Binding) -> bool {
        let uses = self.module.info.get_entry_point(self.index());
        let mut globals = self.module.ir.global_variables.iter();
        globals.any(|(handle, global)| {
            binding.serves(self, global)
                && uses[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC)
        })
    }

    pub(crate) fn uses(&self, global: naga::Handle<naga::GlobalVariable>) -> bool {
        !self.module.info.get_entry_point(self.index())[global].is_empty()
    }
}

/// As it is declared, whether or not the shader writes it.
pub(crate) fn is_writable_buffer(variable: &naga::GlobalVariable) -> bool {
    matches!(variable.space, naga::AddressSpace::Storage { access } if access.contains(naga::StorageAccess::STORE))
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
}
