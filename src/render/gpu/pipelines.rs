//! Pipelines, kept from case to case.

use std::collections::HashMap;

use wgpu::{
    BlendState, ColorWrites, CompareFunction, PrimitiveTopology, TextureFormat, VertexBufferLayout,
    VertexStepMode,
};

use super::allocator::Allocator;
use super::confine::Confinement;
use super::rewrite::Rewrite;
use super::slots;
use super::stages::{CompiledStages, ShaderModules};
use crate::base::timing;
use crate::render::built_in::ClipVertex;
use crate::scene::program::{Dispatch, Program};
use crate::scene::state::{Depth, Stencil};
use crate::scene::{ColorOutput, Draw, Primitive, Resources, Route};

/// A sweep over an override constant would otherwise keep one for each point.
const MOST_KEPT: usize = 256;

/// In the order of a colour's channels.
const CHANNEL_WRITES: [ColorWrites; 4] = [
    ColorWrites::RED,
    ColorWrites::GREEN,
    ColorWrites::BLUE,
    ColorWrites::ALPHA,
];

#[derive(Default)]
pub(super) struct Pipelines {
    kept: HashMap<PipelineKey, wgpu::RenderPipeline>,
    kept_for_compute: HashMap<String, wgpu::ComputePipeline>,
    modules: ShaderModules,
}

impl Pipelines {
    pub(super) fn get(
        &mut self,
        allocator: &Allocator,
        draw: &Draw,
        formats: &PassFormats<'_>,
        confinement: &Confinement,
    ) -> wgpu::RenderPipeline {
        let key = PipelineKey::new(allocator, draw, formats, confinement);
        if let Some(pipeline) = self.kept.get(&key) {
            return pipeline.clone();
        }

        let _scope = timing::scope("pipeline");
        if self.kept.len() >= MOST_KEPT {
            *self = Self::default();
        }

        let stages = self.modules.stages(allocator, draw, confinement);
        let pipeline = create_pipeline(&allocator.device, &key, draw, &stages);
        self.kept.insert(key, pipeline.clone());
        pipeline
    }

    pub(super) fn compute(
        &mut self,
        allocator: &Allocator,
        dispatch: &Dispatch,
        resources: &Resources,
    ) -> wgpu::ComputePipeline {
        let stage = &dispatch.stage;
        let groups = [slots::layout_of(
            stage,
            &dispatch.bindings,
            resources,
            allocator,
        )];
        let key = format!(
            "{} {} {:?} {groups:?}",
            stage.module.digest, stage.entry, stage.constants
        );
        if let Some(pipeline) = self.kept_for_compute.get(&key) {
            return pipeline.clone();
        }

        let _scope = timing::scope("pipeline");
        if self.kept_for_compute.len() >= MOST_KEPT {
            *self = Self::default();
        }
        let device = &allocator.device;
        let compiled = self.modules.own_stage(allocator, stage, None);
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&stage.module.file),
            layout: Some(&slots::pipeline_layout(device, &groups)),
            module: &compiled.module,
            entry_point: Some(compiled.entry),
            compilation_options: compiled.options(),
            cache: None,
        });
        self.kept_for_compute.insert(key, pipeline.clone());
        pipeline
    }
}

/// What a pipeline must know of its pass.
pub(super) struct PassFormats<'a> {
    pub resources: &'a Resources,
    pub route: &'a Route,
    pub samples: u32,
    pub depth: Option<TextureFormat>,
}

impl PassFormats<'_> {
    fn color_targets(&self, draw: &Draw) -> Vec<Option<wgpu::ColorTargetState>> {
        let numbered = (0..).zip(&self.route.colors);
        numbered
            .map(|(location, output)| {
                output.map(|output| self.color_target(draw, location, output))
            })
            .collect()
    }

    fn color_target(
        &self,
        draw: &Draw,
        location: u32,
        output: ColorOutput,
    ) -> wgpu::ColorTargetState {
        let is_put_out = match &draw.program {
            Some(program) => program.fragment.output_at(location).is_some(),
            None => location == 0,
        };
        let mut write_mask = ColorWrites::empty();
        for (channel, is_written) in CHANNEL_WRITES.into_iter().zip(draw.state.color_write) {
            write_mask.set(channel, is_put_out && (is_written || output.ignores_mask));
        }

        let blend = output.blend_in(draw);
        let is_blended = is_put_out && blend != BlendState::REPLACE;
        wgpu::ColorTargetState {
            format: self.resources.surface(output.view.target).format.to_wgpu(),
            blend: is_blended.then_some(blend),
            write_mask,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Shading {
    BuiltIn {
        textured: bool,
        centroid: bool,
    },
    Own {
        /// Everything else about a program that a pipeline depends on.
        signature: String,
        groups: [Vec<wgpu::BindGroupLayoutEntry>; 2],
    },
}

impl Shading {
    fn of(draw: &Draw, resources: &Resources, allocator: &Allocator) -> Self {
        match &draw.program {
            Some(program) => Self::Own {
                signature: signature(program),
                groups: program
                    .stages()
                    .map(|stage| slots::layout_of(stage, &program.bindings, resources, allocator)),
            },
            None => Self::BuiltIn {
                textured: draw.texture.is_some(),
                centroid: draw.state.centroid,
            },
        }
    }
}

/// As text, since the constants are floats and have no hash.
fn signature(program: &Program) -> String {
    let stages = [&program.vertex, &program.fragment]
        .map(|stage| (&stage.module.digest, &stage.entry, &stage.constants));
    let layouts: Vec<_> = program
        .buffers
        .iter()
        .map(|buffer| (buffer.step, &buffer.attributes))
        .collect();
    format!("{stages:?}{layouts:?}")
}

/// As text, for the same reason.
fn rewrite_signature(rewrite: Rewrite) -> String {
    format!("{rewrite:?}")
}

/// Draws with equal keys can share a pipeline.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PipelineKey {
    shading: Shading,
    primitive: Primitive,
    targets: Vec<Option<wgpu::ColorTargetState>>,
    samples: u32,
    depth_format: Option<TextureFormat>,
    cull: Option<wgpu::Face>,
    depth: Option<Depth>,
    stencil: Option<Stencil>,
    vertex_rewrite: Option<String>,
    fragment_rewrite: Option<String>,
}

impl PipelineKey {
    fn new(
        allocator: &Allocator,
        draw: &Draw,
        formats: &PassFormats<'_>,
        confinement: &Confinement,
    ) -> Self {
        let state = &draw.state;

        // The reference is set in the pass, so it does not tell pipelines apart.
        let stencil = state.stencil.map(|stencil| Stencil {
            reference: 0,
            ..stencil
        });

        Self {
            shading: Shading::of(draw, formats.resources, allocator),
            primitive: draw.primitive,
            targets: formats.color_targets(draw),
            samples: formats.samples,
            depth_format: formats.depth,
            cull: state.cull,
            depth: state.depth,
            stencil,
            vertex_rewrite: confinement.vertex.map(rewrite_signature),
            fragment_rewrite: confinement.fragment.map(rewrite_signature),
        }
    }

    fn primitive_state(&self) -> wgpu::PrimitiveState {
        let topology = match self.primitive {
            Primitive::Points => PrimitiveTopology::PointList,
            Primitive::Lines => PrimitiveTopology::LineList,
            Primitive::Triangles => PrimitiveTopology::TriangleList,
        };
        wgpu::PrimitiveState {
            topology,
            cull_mode: self.cull,
            ..Default::default()
        }
    }

    /// In a pass with a depth buffer, even a draw that tests nothing needs one.
    fn depth_stencil(&self) -> Option<wgpu::DepthStencilState> {
        let format = self.depth_format?;
        let depth = self.depth.unwrap_or(Depth {
            compare: CompareFunction::Always,
            write: false,
            bias: wgpu::DepthBiasState::default(),
        });
        Some(wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(depth.write),
            depth_compare: Some(depth.compare),
            stencil: self.stencil.map(stencil_state).unwrap_or_default(),
            bias: depth.bias,
        })
    }
}

fn stencil_state(stencil: Stencil) -> wgpu::StencilState {
    wgpu::StencilState {
        front: stencil.face,
        back: stencil.face,
        read_mask: stencil.read_mask.into(),
        write_mask: stencil.write_mask.into(),
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    key: &PipelineKey,
    draw: &Draw,
    stages: &CompiledStages<'_>,
) -> wgpu::RenderPipeline {
    let CompiledStages { vertex, fragment } = stages;

    // An error is traced back to its draw by this label.
    let program = draw.program.as_deref();
    let label = program.map(|program| program.fragment.module.file.as_str());

    let layout = match &key.shading {
        Shading::Own { groups, .. } => Some(slots::pipeline_layout(device, groups)),
        Shading::BuiltIn { .. } => None,
    };

    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: layout.as_ref(),
        vertex: wgpu::VertexState {
            module: &vertex.module,
            entry_point: Some(vertex.entry),
            compilation_options: vertex.options(),
            buffers: &vertex_layouts(program),
        },
        fragment: Some(wgpu::FragmentState {
            module: &fragment.module,
            entry_point: Some(fragment.entry),
            compilation_options: fragment.options(),
            targets: &key.targets,
        }),
        primitive: key.primitive_state(),
        depth_stencil: key.depth_stencil(),
        multisample: wgpu::MultisampleState {
            count: key.samples,
            ..Default::default()
        },
        multiview_mask: None,
        cache: None,
    })
}

/// One for each vertex buffer of an own shader, or else the built-in shader's one.
fn vertex_layouts(program: Option<&Program>) -> Vec<Option<VertexBufferLayout<'_>>> {
    let Some(program) = program else {
        return vec![Some(VertexBufferLayout {
            array_stride: size_of::<ClipVertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &ClipVertex::ATTRIBUTES,
        })];
    };

    let mut layouts = Vec::new();
    for buffer in &program.buffers {
        layouts.push(Some(VertexBufferLayout {
            array_stride: buffer.stride,
            step_mode: buffer.step,
            attributes: &buffer.attributes,
        }));
    }
    layouts
}
