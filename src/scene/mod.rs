//! A fully resolved scene: plain vertices, textures and state, the same for every renderer.

mod digest;
mod draw;
pub(crate) mod export;
mod passes;
pub(crate) mod program;
mod resources;
pub(crate) mod state;
mod texture;

pub(crate) use draw::{Draw, Primitive, Vertex, fullscreen_triangle};
pub(crate) use passes::{Attachments, Pass, Scene};
pub(crate) use resources::{BufferId, Buffers, DepthId, Resources, TargetId, TextureId};
pub(crate) use texture::{ColorFormat, Content, Surface, Texels, Texture};
