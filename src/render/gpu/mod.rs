//! The only code that talks to a wgpu device.

mod calls;
mod confine;
mod device;
mod gl_flat;
mod gl_layout;
mod ledger;
mod open;
mod pass;
mod pipelines;
pub(crate) mod read_back;
mod resources;
mod rewrite;

pub(crate) use device::{Flight, Gpu};
pub(crate) use ledger::Memory;
pub(crate) use open::{ORIGINAL_ENVIRONMENT, Opened, open};
