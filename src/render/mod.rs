//! From scenes to frames: through wgpu, the reference rasteriser, or a user's command.

mod adapters;
pub(crate) mod external;
pub(crate) mod gpu;
pub(crate) mod reference;
mod renderer;

pub(crate) use adapters::Adapters;
pub(crate) use renderer::{Capture, Invocation, Job, Renderer};
