//! Accepted frames: keeping them, and holding a frame against one.

pub(crate) mod accept;
pub(crate) mod blessed_case;
pub(crate) mod compare;
pub(crate) mod history;
pub(crate) mod orphans;
mod perceptual;
pub(crate) mod portable;
pub(crate) mod renames;
pub(crate) mod saved;
mod sidecar;
pub(crate) mod store;
