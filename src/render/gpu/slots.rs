//! Lays out a pipeline's bindings by reflection.
//!
//! Each stage gets a bind group of its own, numbered from 0 up. So stages may see one buffer differently, and a
//! shader may use any groups and bindings.

use naga::{
    AddressSpace, GlobalVariable, ImageClass, ImageDimension, ResourceBinding, ScalarKind,
    StorageAccess, TypeInner,
};
use wgpu::{
    BindGroupLayoutEntry, BindingType, BufferBindingType, FilterMode, SamplerBindingType,
    StorageTextureAccess, TextureSampleType, TextureViewDimension,
};

use super::allocator::Allocator;
use super::lavapipe_uniforms;
use crate::scene::program::{Binding, EntryPoint, Resource};
use crate::scene::state::Sampler;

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
    allocator: &Allocator,
) -> Vec<BindGroupLayoutEntry> {
    of(stage, bindings, allocator)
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

fn binding_type(ty: &TypeInner, space: AddressSpace, resource: Resource) -> BindingType {
    match (ty, resource) {
        (_, Resource::Sampler(sampler)) => BindingType::Sampler(sampler_type(sampler)),
        (
            &TypeInner::Image {
                dim,
                arrayed,
                class,
            },
            _,
        ) => texture_type(class, view_dimension(dim, arrayed)),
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
    if [sampler.filter, sampler.mip_filter].contains(&FilterMode::Linear) {
        return SamplerBindingType::Filtering;
    }
    SamplerBindingType::NonFiltering
}

fn texture_type(class: ImageClass, view_dimension: TextureViewDimension) -> BindingType {
    let (sample_type, multisampled) = match class {
        ImageClass::Sampled { kind, multi } => (sample_type(kind, multi), multi),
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

fn sample_type(kind: ScalarKind, is_multisampled: bool) -> TextureSampleType {
    match kind {
        ScalarKind::Sint => TextureSampleType::Sint,
        ScalarKind::Uint => TextureSampleType::Uint,
        _ => TextureSampleType::Float {
            filterable: !is_multisampled,
        },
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

fn view_dimension(dimension: ImageDimension, is_array: bool) -> TextureViewDimension {
    match (dimension, is_array) {
        (ImageDimension::D1, _) => TextureViewDimension::D1,
        (ImageDimension::D2, false) => TextureViewDimension::D2,
        (ImageDimension::D2, true) => TextureViewDimension::D2Array,
        (ImageDimension::D3, _) => TextureViewDimension::D3,
        (ImageDimension::Cube, false) => TextureViewDimension::Cube,
        (ImageDimension::Cube, true) => TextureViewDimension::CubeArray,
    }
}
