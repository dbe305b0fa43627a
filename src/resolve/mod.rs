//! From a case and the values of its parameters to a scene.

pub(crate) mod camera;
pub(crate) mod draw;
mod mesh_file;
mod plan;
mod polygon;
pub(crate) mod shapes;
pub(crate) mod state;
pub(crate) mod texture;
pub(crate) mod vertex_buffer;

pub(crate) use plan::{Context, Origin, Plan, plan};
