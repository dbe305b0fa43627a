//! A fully resolved scene: plain vertices, textures and state, the same for every renderer.

mod digest;
pub(crate) mod export;
pub(crate) mod program;
pub(crate) mod state;
mod types;

pub(crate) use types::*;
