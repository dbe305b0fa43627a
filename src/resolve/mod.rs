//! From a case and the values of its parameters to a scene.

mod blind_depth;
pub(crate) mod buffers;
pub(crate) mod camera;
mod context;
pub(crate) mod draw;
pub(crate) mod mesh;
mod plan;
mod program;
pub(crate) mod shapes;
mod standard_attribute;
mod state;
mod surface;
pub(crate) mod texture;
pub(crate) mod views;

pub(crate) use context::Context;
pub(crate) use plan::{Origin, Plan, plan};
