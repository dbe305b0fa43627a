//! Accepted frames: keeping them, and holding a frame against one.

pub(crate) mod accept;
pub(crate) mod blessed_case;
pub(crate) mod compare;
pub(crate) mod orphans;
mod perceptual;
pub(crate) mod portable;
pub(crate) mod renames;
pub(crate) mod saved;
mod settings;
pub(crate) mod sidecar;
pub(crate) mod store;

pub(crate) use settings::{Mode, Tolerance};
