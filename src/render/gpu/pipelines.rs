//! Render pipelines, kept from case to case.

use std::borrow::Cow;
use std::collections::HashMap;

use super::allocator::{Allocator, ImageShape};
use super::calls::ClipVertex;
use super::confine::Confinement;
use super::gl_flat;
use super::rewrite::Rewrite;
use crate::base::timing;
use crate::scene::program::{EntryPoint, Program};
use crate::scene::state::{Depth, Stencil};
use crate::scene::{Draw, Primitive};

/// A sweep over an override constant would otherwise keep one for each point.
const MOST_KEPT: usize = 256;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Shading {
    BuiltIn {
        textured: bool,
        centroid: bool,
    },
    /// Everything about a program that a pipeline depends on.
    Own(String),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    shading: Shading,
    primitive: Primitive,
    format: wgpu::TextureFormat,
    samples: u32,
    depth_format: Option<wgpu::TextureFormat>,
    blend: wgpu::BlendState,
    color_write: [bool; 4],
    cull: Option<wgpu::Face>,
    depth: Option<Depth>,
    stencil: Option<Stencil>,
    /// What is rewritten in the two stages, if anything is.
    rewrites: [Option<String>; 2],
}

#[derive(Default)]
pub(super) struct Pipelines {
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
    modules: HashMap<String, wgpu::ShaderModule>,
}

/// A module, one of its entry points, and the override constants for it.
type Entry<'a> = (wgpu::ShaderModule, &'a str, Vec<(&'a str, f64)>);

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

fn built_in(sampling: &str) -> naga::Module {
    let text = include_str!("built_in.wgsl").replace("center", sampling);
    naga::front::wgsl::parse_str(&text).expect("the built-in shader is valid")
}

impl Pipelines {
    pub(super) fn get(
        &mut self,
        allocator: &Allocator,
        draw: &Draw,
        color: ImageShape,
        depth_format: Option<wgpu::TextureFormat>,
        confinement: &Confinement,
    ) -> wgpu::RenderPipeline {
        let state = &draw.state;
        let rewrites = [confinement.vertex, confinement.fragment];
        let key = Key {
            shading: match &draw.program {
                Some(program) => Shading::Own(signature(program)),
                None => Shading::BuiltIn {
                    textured: draw.texture.is_some(),
                    centroid: state.centroid,
                },
            },
            primitive: draw.primitive,
            format: color.format,
            samples: color.samples,
            depth_format,
            blend: state.blend,
            color_write: state.color_write,
            cull: state.cull,
            depth: state.depth,
            stencil: state.stencil.map(|stencil| Stencil {
                reference: 0,
                ..stencil
            }),
            rewrites: rewrites.map(|rewrite| rewrite.map(|rewrite| format!("{rewrite:?}"))),
        };
        if let Some(pipeline) = self.pipelines.get(&key) {
            return pipeline.clone();
        }
        let _scope = timing::scope("pipeline");
        if self.pipelines.len() >= MOST_KEPT {
            *self = Self::default();
        }
        let pipeline = self.create(allocator, &key, draw, rewrites);
        self.pipelines.insert(key, pipeline.clone());
        pipeline
    }

    fn module(
        &mut self,
        allocator: &Allocator,
        digest: &str,
        label: &str,
        rewritten: Option<(&str, Rewrite)>,
        source: impl FnOnce() -> naga::Module,
    ) -> wgpu::ShaderModule {
        let create = || {
            let mut ir = source();
            if allocator.is_gl {
                gl_flat::drop_first_sampling(&mut ir);
            }
            if let Some((entry, rewrite)) = rewritten {
                rewrite.apply(&mut ir, entry);
            }
            let source = wgpu::ShaderSource::Naga(Cow::Owned(ir));
            allocator
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor {
                    label: Some(label),
                    source,
                })
        };
        self.modules
            .entry(format!("{digest}{rewritten:?}"))
            .or_insert_with(create)
            .clone()
    }

    fn own_stage<'a>(
        &mut self,
        allocator: &Allocator,
        stage: &'a EntryPoint,
        rewrite: Option<Rewrite>,
    ) -> Entry<'a> {
        let EntryPoint {
            module,
            entry,
            constants,
        } = stage;
        let rewritten = rewrite.map(|rewrite| (entry.as_str(), rewrite));
        let compiled = self.module(allocator, &module.digest, &module.file, rewritten, || {
            module.ir.clone()
        });
        let constants = constants
            .iter()
            .map(|(name, value)| (name.as_str(), *value))
            .collect();
        (compiled, entry, constants)
    }

    fn built_in_stage(
        &mut self,
        allocator: &Allocator,
        sampling: &str,
        entry: &'static str,
        rewrite: Option<Rewrite>,
    ) -> Entry<'static> {
        let rewritten = rewrite.map(|rewrite| (entry, rewrite));
        let compiled = self.module(allocator, sampling, "built-in", rewritten, || {
            built_in(sampling)
        });
        (compiled, entry, Vec::new())
    }

    fn create(
        &mut self,
        allocator: &Allocator,
        key: &Key,
        draw: &Draw,
        [for_vertex, for_fragment]: [Option<Rewrite>; 2],
    ) -> wgpu::RenderPipeline {
        let built_in_attributes =
            wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x2];
        let layout = |array_stride, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout {
                array_stride,
                step_mode,
                attributes,
            })
        };
        let ([vertex, fragment], buffers): ([Entry<'_>; 2], Vec<_>) = match &draw.program {
            Some(program) => {
                let stages = [
                    self.own_stage(allocator, &program.vertex, for_vertex),
                    self.own_stage(allocator, &program.fragment, for_fragment),
                ];
                (
                    stages,
                    program
                        .buffers
                        .iter()
                        .map(|buffer| layout(buffer.stride, buffer.step, &buffer.attributes[..]))
                        .collect(),
                )
            }
            None => {
                let sampling = if draw.state.centroid {
                    "centroid"
                } else {
                    "center"
                };
                let fragment = if draw.texture.is_some() {
                    "textured"
                } else {
                    "plain"
                };
                let stages = [
                    self.built_in_stage(allocator, sampling, "place", for_vertex),
                    self.built_in_stage(allocator, sampling, fragment, for_fragment),
                ];
                (
                    stages,
                    vec![layout(
                        size_of::<ClipVertex>() as u64,
                        wgpu::VertexStepMode::Vertex,
                        &built_in_attributes[..],
                    )],
                )
            }
        };
        let options = |constants| wgpu::PipelineCompilationOptions {
            constants,
            ..Default::default()
        };
        let write_mask = wgpu::ColorWrites::from_bits_truncate(
            (0..4).map(|c| u32::from(key.color_write[c]) << c).sum(),
        );
        let blend = (key.blend != wgpu::BlendState::REPLACE).then_some(key.blend);
        let topology = match key.primitive {
            Primitive::Points => wgpu::PrimitiveTopology::PointList,
            Primitive::Lines => wgpu::PrimitiveTopology::LineList,
            Primitive::Triangles => wgpu::PrimitiveTopology::TriangleList,
        };
        allocator
            .device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: draw
                    .program
                    .as_ref()
                    .map(|program| program.fragment.module.file.as_str()),
                layout: None,
                vertex: wgpu::VertexState {
                    module: &vertex.0,
                    entry_point: Some(vertex.1),
                    compilation_options: options(&vertex.2[..]),
                    buffers: &buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module: &fragment.0,
                    entry_point: Some(fragment.1),
                    compilation_options: options(&fragment.2[..]),
                    targets: &[Some(wgpu::ColorTargetState {
                        format: key.format,
                        blend,
                        write_mask,
                    })],
                }),
                primitive: wgpu::PrimitiveState {
                    topology,
                    cull_mode: key.cull,
                    ..Default::default()
                },
                depth_stencil: key.depth_format.map(|format| depth_stencil(format, key)),
                multisample: wgpu::MultisampleState {
                    count: key.samples,
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
    }
}

fn depth_stencil(format: wgpu::TextureFormat, key: &Key) -> wgpu::DepthStencilState {
    let stencil = key.stencil.map(
        |Stencil {
             face,
             read_mask,
             write_mask,
             ..
         }| wgpu::StencilState {
            front: face,
            back: face,
            read_mask: read_mask.into(),
            write_mask: write_mask.into(),
        },
    );
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: Some(key.depth.is_some_and(|depth| depth.write)),
        depth_compare: Some(
            key.depth
                .map_or(wgpu::CompareFunction::Always, |depth| depth.compare),
        ),
        stencil: stencil.unwrap_or_default(),
        bias: key.depth.map(|depth| depth.bias).unwrap_or_default(),
    }
}
