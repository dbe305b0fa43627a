//! The texture for a variable that the draw leaves out. wgpu fills a new texture with zeros.

use wgpu::{BindingType, TextureFormat, TextureSampleType, TextureUsages, TextureViewDimension};

const CUBE_FACES: u32 = 6;

/// The count that every adapter has.
const SAMPLES: u32 = 4;

pub(super) fn descriptor(
    ty: BindingType,
) -> (wgpu::TextureDescriptor<'static>, TextureViewDimension) {
    let (format, dimension, usage, is_multisampled) = match ty {
        BindingType::StorageTexture {
            format,
            view_dimension,
            ..
        } => (
            format,
            view_dimension,
            TextureUsages::STORAGE_BINDING,
            false,
        ),
        BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled,
        } => (
            format_for(sample_type),
            view_dimension,
            TextureUsages::TEXTURE_BINDING,
            multisampled,
        ),
        _ => (
            TextureFormat::Rgba8Unorm,
            TextureViewDimension::D2,
            TextureUsages::TEXTURE_BINDING,
            false,
        ),
    };
    let is_cube = matches!(
        dimension,
        TextureViewDimension::Cube | TextureViewDimension::CubeArray
    );

    let descriptor = wgpu::TextureDescriptor {
        label: Some("zeros"),
        size: wgpu::Extent3d {
            depth_or_array_layers: if is_cube { CUBE_FACES } else { 1 },
            ..Default::default()
        },
        mip_level_count: 1,
        sample_count: if is_multisampled { SAMPLES } else { 1 },
        dimension: dimension.compatible_texture_dimension(),
        format,
        usage: if is_multisampled {
            usage | TextureUsages::RENDER_ATTACHMENT
        } else {
            usage
        },
        view_formats: &[],
        texture_binding_view_dimension: Some(dimension),
    };
    (descriptor, dimension)
}

fn format_for(sample_type: TextureSampleType) -> TextureFormat {
    match sample_type {
        TextureSampleType::Float { .. } => TextureFormat::Rgba8Unorm,
        TextureSampleType::Depth => TextureFormat::Depth32Float,
        TextureSampleType::Sint => TextureFormat::Rgba8Sint,
        TextureSampleType::Uint => TextureFormat::Rgba8Uint,
    }
}
