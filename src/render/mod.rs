//! From scenes to frames: through wgpu, the reference rasteriser, or a user's command.

mod adapters;
mod built_in;
pub(crate) mod external;
pub(crate) mod gpu;
pub(crate) mod nudged;
pub(crate) mod probe;
pub(crate) mod reference;
mod renderer;

pub(crate) use adapters::Adapters;
pub(crate) use renderer::{Capture, Invocation, Job, Renderer, Stored};
