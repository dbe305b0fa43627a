//! From a case and the values of its parameters to a scene.

mod bake;
pub(crate) mod camera;
pub(crate) mod draw;
pub(crate) mod mesh;
mod plan;
mod program;
pub(crate) mod shapes;
pub(crate) mod state;
pub(crate) mod texture;

pub(crate) use plan::{Context, Origin, Plan, plan};
