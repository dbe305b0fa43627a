//! The shader of a draw that has none of its own, and the vertices that it takes.

use wgpu::VertexAttribute;

use crate::scene::Draw;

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
