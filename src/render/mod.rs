//! From scenes to frames: through wgpu, the reference rasteriser, or an external program.

pub(crate) mod adapter;
pub(crate) mod external;
pub(crate) mod gpu;
pub(crate) mod reference;
mod renderers;

pub(crate) use renderers::{Job, Renderers};
