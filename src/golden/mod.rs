//! Accepted frames: keeping them, and holding a frame against one.

pub(crate) mod accept;
pub(crate) mod blessed_case;
pub(crate) mod branches;
mod claims;
pub(crate) mod compare;
mod git;
pub(crate) mod history;
pub(crate) mod orphans;
mod perceptual;
mod portable;
pub(crate) mod renames;
pub(crate) mod saved;
mod sidecar;
pub(crate) mod store;
#[cfg(test)]
mod tests;
pub(crate) mod verdict;
