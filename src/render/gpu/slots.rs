//! Lays out a pipeline's bindings by reflection.
//!
//! Each stage gets a bind group of its own, numbered from 0 up. So stages may see one buffer differently, and a
//! shader may use any groups and bindings.

use naga::{
    AddressSpace, GlobalVariable, ImageClass, ResourceBinding, ScalarKind, StorageAccess, TypeInner,
};
use wgpu::{
    BindGroupLayoutEntry, BindingType, BufferBindingType, SamplerBindingType, StorageTextureAccess,
    TextureSampleType, TextureViewDimension,
};

use super::allocator::{Allocator, view_dimension};
use super::lavapipe_uniforms;
use crate::scene::program::{Binding, EntryPoint, Resource};
use crate::scene::state::Sampler;
use crate::scene::{Dimension, Resources};

/// One variable of a stage, and what it gets.
pub(super) struct Slot<'a> {
    pub module: &'a naga::Module,
    pub variable: &'a GlobalVariable,
    pub resource: Resource,
    pub layout: BindGroupLayoutEntry,
}

/// The bind group of a stage of this kind.
pub(super) fn group_of(stage: &EntryPoint) -> u32 {
    u32::from(stage.kind() == wgpu::ShaderStages::FRAGMENT)
}

/// A variable that has no binding is left for wgpu to refuse.
pub(super) fn of<'a>(
    stage: &'a EntryPoint,
    bindings: &[Binding],
    resources: &Resources,
    allocator: &Allocator,
) -> Vec<Slot<'a>> {
    let mut slots = Vec::new();
    for (number, variable) in (0..).zip(stage.bound_variables()) {
        let Some(binding) = bindings
            .iter()
            .find(|binding| binding.serves(stage, variable))
        else {
            continue;
        };
        let space = lavapipe_uniforms::space_of(variable, &stage.module.ir, allocator);
        let layout = BindGroupLayoutEntry {
            binding: number,
            visibility: stage.kind(),
            ty: binding_type(
                &stage.module.ir.types[variable.ty].inner,
                space,
                binding.resource,
                can_be_filtered(binding.resource, resources, allocator),
            ),
            count: None,
        };
        slots.push(Slot {
            module: &stage.module.ir,
            variable,
            resource: binding.resource,
            layout,
        });
    }
    slots
}

pub(super) fn layout_of(
    stage: &EntryPoint,
    bindings: &[Binding],
    resources: &Resources,
    allocator: &Allocator,
) -> Vec<BindGroupLayoutEntry> {
    of(stage, bindings, resources, allocator)
        .iter()
        .map(|slot| slot.layout)
        .collect()
}

/// `groups` has one item for each stage.
pub(super) fn pipeline_layout(
    device: &wgpu::Device,
    groups: &[Vec<BindGroupLayoutEntry>],
) -> wgpu::PipelineLayout {
    let layouts: Vec<wgpu::BindGroupLayout> = groups
        .iter()
        .map(|entries| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries,
            })
        })
        .collect();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
        immediate_size: 0,
    })
}

/// The stage alone in a module, with its variables at their slots. What it does not use may need features
/// that the adapter lacks, and is left out.
pub(super) fn module_of(stage: &EntryPoint, allocator: &Allocator) -> naga::Module {
    let mut module = stage.module.ir.clone();
    module.entry_points = vec![module.entry_points.swap_remove(stage.index())];

    let group = group_of(stage);
    let mut next = 0;
    for (handle, variable) in module.global_variables.iter_mut() {
        if variable.binding.is_some() && stage.uses(handle) {
            variable.space = lavapipe_uniforms::space_of(variable, &stage.module.ir, allocator);
            variable.binding = Some(ResourceBinding {
                group,
                binding: next,
            });
            next += 1;
        }
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    module
}

fn can_be_filtered(resource: Resource, resources: &Resources, allocator: &Allocator) -> bool {
    let Some(id) = resource.texture() else {
        return true;
    };
    let format = resources.texture(id).format();
    let flags = allocator.abilities(format.to_wgpu()).flags;
    !format.is_depth() && flags.contains(wgpu::TextureFormatFeatureFlags::FILTERABLE)
}

fn binding_type(
    ty: &TypeInner,
    space: AddressSpace,
    resource: Resource,
    can_be_filtered: bool,
) -> BindingType {
    match (ty, resource) {
        (_, Resource::Sampler(sampler)) => BindingType::Sampler(sampler_type(sampler)),
        (
            &TypeInner::Image {
                dim,
                arrayed,
                class,
            },
            _,
        ) => texture_type(
            class,
            view_dimension(Dimension::of_image(dim, arrayed)),
            can_be_filtered,
        ),
        _ => BindingType::Buffer {
            ty: buffer_type(space),
            has_dynamic_offset: false,
            min_binding_size: None,
        },
    }
}

fn buffer_type(space: AddressSpace) -> BufferBindingType {
    match space {
        AddressSpace::Storage { access } => BufferBindingType::Storage {
            read_only: !access.contains(StorageAccess::STORE),
        },
        _ => BufferBindingType::Uniform,
    }
}

/// One that does not filter can read textures that cannot be filtered.
fn sampler_type(sampler: Sampler) -> SamplerBindingType {
    if sampler.compare.is_some() {
        return SamplerBindingType::Comparison;
    }
    if sampler.is_filtering() {
        return SamplerBindingType::Filtering;
    }
    SamplerBindingType::NonFiltering
}

fn texture_type(
    class: ImageClass,
    view_dimension: TextureViewDimension,
    can_be_filtered: bool,
) -> BindingType {
    let (sample_type, multisampled) = match class {
        ImageClass::Sampled { kind, multi } => {
            (sample_type(kind, can_be_filtered && !multi), multi)
        }
        ImageClass::Depth { multi } => (TextureSampleType::Depth, multi),
        ImageClass::External => return BindingType::ExternalTexture,
        ImageClass::Storage { format, access } => {
            return BindingType::StorageTexture {
                access: storage_access(access),
                format: wgpu_naga_bridge::map_storage_format_from_naga(format),
                view_dimension,
            };
        }
    };
    BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled,
    }
}

fn sample_type(kind: ScalarKind, filterable: bool) -> TextureSampleType {
    match kind {
        ScalarKind::Sint => TextureSampleType::Sint,
        ScalarKind::Uint => TextureSampleType::Uint,
        _ => TextureSampleType::Float { filterable },
    }
}

fn storage_access(access: StorageAccess) -> StorageTextureAccess {
    if access.contains(StorageAccess::ATOMIC) {
        return StorageTextureAccess::Atomic;
    }
    match (
        access.contains(StorageAccess::LOAD),
        access.contains(StorageAccess::STORE),
    ) {
        (true, true) => StorageTextureAccess::ReadWrite,
        (true, false) => StorageTextureAccess::ReadOnly,
        (false, _) => StorageTextureAccess::WriteOnly,
    }
}
