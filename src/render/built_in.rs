//! The shader of a draw that has none of its own, and the vertices that it takes.

use std::sync::{Arc, LazyLock};

use wgpu::VertexAttribute;

use crate::scene::program::{Binding, EntryPoint, Module, Program, Resource, VertexBuffer};
use crate::scene::{Buffers, Draw};
use crate::shader::validate::validated;

const SOURCE: &str = include_str!("built_in.wgsl");

/// The sampling that the shader is written with, and the one that may take its place.
const CENTER: &str = "center";
const CENTROID: &str = "centroid";

pub(super) const VERTEX_ENTRY: &str = "place";

/// In group 0.
pub(super) const TEXTURE_BINDING: u32 = 0;
pub(super) const SAMPLER_BINDING: u32 = 1;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct ClipVertex {
    clip: [f32; 4],
    color: [f32; 4],
    uv: [f32; 2],
}

impl ClipVertex {
    pub(super) const ATTRIBUTES: [VertexAttribute; 3] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x2];

    pub(super) fn all_of(draw: &Draw) -> impl Iterator<Item = Self> {
        draw.vertices.iter().map(|vertex| Self {
            clip: draw.clip(vertex).0.into(),
            color: vertex.color.into(),
            uv: vertex.uv.into(),
        })
    }
}

/// It also tells the shader's two forms apart.
pub(super) fn sampling(draw: &Draw) -> &'static str {
    if draw.state.centroid {
        CENTROID
    } else {
        CENTER
    }
}

pub(super) fn fragment_entry(draw: &Draw) -> &'static str {
    match draw.texture {
        Some(_) => "textured",
        None => "plain",
    }
}

pub(super) fn parse(sampling: &str) -> naga::Module {
    let text = SOURCE.replace(CENTER, sampling);
    naga::front::wgsl::parse_str(&text).expect("the built-in shader is valid")
}

fn module(draw: &Draw) -> Arc<Module> {
    fn compile(sampling: &str) -> Arc<Module> {
        validated(parse(sampling), "built-in", sampling.to_owned())
            .expect("the built-in shader is valid")
    }
    static AT_CENTER: LazyLock<Arc<Module>> = LazyLock::new(|| compile(CENTER));
    static AT_CENTROID: LazyLock<Arc<Module>> = LazyLock::new(|| compile(CENTROID));

    if draw.state.centroid {
        AT_CENTROID.clone()
    } else {
        AT_CENTER.clone()
    }
}

/// The draw's own program, or else the built-in shader as if it were its own.
pub(super) fn program_of(draw: &Draw, buffers: &mut Buffers) -> Program {
    if let Some(program) = &draw.program {
        return Program::clone(program);
    }
    let stage = |entry: &str| EntryPoint {
        module: module(draw),
        entry: entry.to_owned(),
        constants: Vec::new(),
    };

    let vertices: Vec<ClipVertex> = ClipVertex::all_of(draw).collect();
    let vertex_buffer = VertexBuffer {
        step: wgpu::VertexStepMode::Vertex,
        stride: size_of::<ClipVertex>() as u64,
        attributes: ClipVertex::ATTRIBUTES.into(),
        buffer: buffers.add(bytemuck::cast_slice(&vertices).to_vec()),
    };

    let mut bindings = Vec::new();
    if let Some(id) = draw.texture {
        bindings = vec![
            Binding::in_first_group(TEXTURE_BINDING, Resource::Texture(id.into())),
            Binding::in_first_group(SAMPLER_BINDING, Resource::Sampler(draw.sampler)),
        ];
    }
    Program {
        vertex: stage(VERTEX_ENTRY),
        fragment: stage(fragment_entry(draw)),
        own_vertex_stage: false,
        buffers: vec![vertex_buffer],
        bindings,
        instances: 1,
    }
}
