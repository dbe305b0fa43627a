//! The only code that talks to a wgpu device.

mod allocator;
mod blit;
mod calls;
mod confine;
mod device;
mod faults;
mod gl_flat;
mod gl_layout;
mod gl_views;
mod lavapipe_uniforms;
mod ledger;
mod needs;
mod open;
mod pass;
mod pipelines;
#[cfg(test)]
mod planted;
mod point_size;
pub(crate) mod read_back;
mod renderer;
mod rewrite;
mod scene_objects;
mod slots;
mod stages;
mod steer;
mod textures;
mod uploads;
mod zeros;

pub(crate) use open::{Opened, Steering, open};
pub(crate) use renderer::WgpuRenderer;
pub(crate) use steer::{ORIGINAL_ENVIRONMENT, worker_environment};
