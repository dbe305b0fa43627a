//! Accepted frames: keeping them, and holding a frame against one.

pub(crate) mod accept;
pub(crate) mod compare;
mod perceptual;
pub(crate) mod portable;
mod settings;
pub(crate) mod sidecar;
pub(crate) mod store;

pub(crate) use settings::{Mode, Tolerance};
