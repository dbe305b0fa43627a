//! Copies one plane of a texture by drawing it. Unlike a copy, that can turn it over, and works for depth.

use std::collections::HashMap;

use wgpu::{TextureAspect, TextureSampleType, TextureViewDimension};

use super::allocator::Allocator;
use super::textures::{self, PlaneView};

/// One triangle, whose long side touches a corner of the target.
const VERTEX_STAGE: &str =
    "@vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rows {
    InOrder,
    Reversed,
}

#[derive(Clone, Copy)]
enum Output {
    Color,
    /// From depth, or from its bits.
    Depth,
    /// As an integer, since not every adapter can draw into 32-bit floats.
    BitsOfDepth,
}

impl Output {
    fn between(from: wgpu::TextureFormat, to: wgpu::TextureFormat) -> Self {
        match (from.has_depth_aspect(), to.has_depth_aspect()) {
            (_, true) => Self::Depth,
            (true, false) => Self::BitsOfDepth,
            (false, false) => Self::Color,
        }
    }
}

/// Pipelines by their text and the format that they draw into.
#[derive(Default)]
pub(super) struct Blitter(HashMap<(String, wgpu::TextureFormat), wgpu::RenderPipeline>);

impl Blitter {
    /// The two are of one size. Of several samples, the first is taken.
    pub(super) fn copy(
        &mut self,
        allocator: &Allocator,
        encoder: &mut wgpu::CommandEncoder,
        from: PlaneView<'_>,
        to: PlaneView<'_>,
        rows: Rows,
    ) {
        let device = &allocator.device;
        let source = Source::of(from, allocator);
        let format = to.texture.format();
        let text = source.shader(Output::between(from.texture.format(), format), rows);
        let pipeline = self
            .0
            .entry((text.clone(), format))
            .or_insert_with(|| create_pipeline(device, &text, format));

        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&source.view),
            }],
        });
        let mut pass = textures::clearing_pass(encoder, to, glam::Vec4::ZERO);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// A plane, as a shader reads it.
struct Source {
    view: wgpu::TextureView,
    type_name: &'static str,
    scalar: &'static str,
    /// The arguments of `textureLoad` after the texture, for the pixel `at`.
    arguments: String,
    height: u32,
}

impl Source {
    fn of(plane: PlaneView<'_>, allocator: &Allocator) -> Self {
        let PlaneView {
            texture,
            layer,
            mip,
            is_array,
        } = plane;
        let mut descriptor = wgpu::TextureViewDescriptor {
            base_mip_level: mip,
            mip_level_count: Some(1),
            ..Default::default()
        };
        if texture.format().has_depth_aspect() {
            descriptor.aspect = TextureAspect::DepthOnly;
        }

        let (dimension, type_name, arguments) = if texture.dimension() == wgpu::TextureDimension::D3
        {
            (
                TextureViewDimension::D3,
                "texture_3d",
                format!("vec3i(at, {layer}), 0"),
            )
        } else if texture.sample_count() > 1 {
            (
                TextureViewDimension::D2,
                "texture_multisampled_2d",
                "at, 0".to_owned(),
            )
        } else if is_array && allocator.is_gl {
            // OpenGL has no view of one layer.
            (
                TextureViewDimension::D2Array,
                "texture_2d_array",
                format!("at, {layer}, 0"),
            )
        } else {
            descriptor.base_array_layer = layer;
            descriptor.array_layer_count = Some(1);
            (TextureViewDimension::D2, "texture_2d", "at, 0".to_owned())
        };
        descriptor.dimension = Some(dimension);

        let scalar = match texture.format().sample_type(Some(descriptor.aspect), None) {
            Some(TextureSampleType::Uint) => "u32",
            Some(TextureSampleType::Sint) => "i32",
            _ => "f32",
        };
        Self {
            view: texture.create_view(&descriptor),
            type_name,
            scalar,
            arguments,
            height: (texture.height() >> mip).max(1),
        }
    }

    fn shader(&self, output: Output, rows: Rows) -> String {
        let Self {
            type_name,
            scalar,
            arguments,
            height,
            ..
        } = self;
        let row = match rows {
            Rows::InOrder => "i32(position.y)".to_owned(),
            Rows::Reversed => format!("{height} - 1 - i32(position.y)"),
        };
        let (output, value) = match output {
            Output::Color => (format!("@location(0) vec4<{scalar}>"), "texel"),
            Output::Depth => (
                "@builtin(frag_depth) f32".to_owned(),
                "bitcast<f32>(texel.x)",
            ),
            Output::BitsOfDepth => ("@location(0) vec4u".to_owned(), "bitcast<vec4u>(texel)"),
        };
        format!(
            "{VERTEX_STAGE}
            @group(0) @binding(0) var source: {type_name}<{scalar}>;
            @fragment fn copy(@builtin(position) position: vec4f) -> {output} {{
                let at = vec2i(i32(position.x), {row});
                let texel = textureLoad(source, {arguments});
                return {value};
            }}"
        )
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    text: &str,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("copy"),
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });

    let mut targets = Vec::new();
    let mut depth_stencil = None;
    if format.has_depth_aspect() {
        depth_stencil = Some(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        });
    } else {
        targets.push(Some(format.into()));
    }

    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("copy"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &targets,
        }),
        primitive: Default::default(),
        depth_stencil,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
