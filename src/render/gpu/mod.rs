//! The only code that talks to a wgpu device.

mod calls;
mod device;
mod gl_flat;
mod gl_layout;
mod gl_viewport;
mod ledger;
mod open;
mod pass;
mod pipelines;
pub(crate) mod read_back;
mod resources;

pub(crate) use device::{Flight, Gpu};
pub(crate) use ledger::Memory;
pub(crate) use open::{ORIGINAL_ENVIRONMENT, Opened, open};
