//! A fully resolved scene: plain vertices, textures and state, the same for every renderer.

mod digest;
mod draw;
pub(crate) mod export;
mod passes;
pub(crate) mod program;
mod resources;
mod route;
pub(crate) mod state;
mod texture;
mod weight;

pub(crate) use crate::picture::format::Format;
pub(crate) use draw::{Draw, Primitive, Vertex, fullscreen_triangle};
pub(crate) use passes::{Attachments, Scene, Written};
pub(crate) use resources::{
    BufferId, Buffers, DepthId, NamedBuffer, NumberType, Resources, TargetId, TextureId,
};
pub(crate) use route::{ColorOutput, Route, View};
pub(crate) use texture::{Content, Dimension, Extent, Filling, General, Surface, Texels, Texture};
pub(crate) use weight::BatchWeight;
