//! Turns SPIR-V, a user's or glslang's, into a module that WebGPU can run.
//!
//! naga reads only what WebGPU could have written, so each file here rewrites one thing that it would refuse or misread.

mod conventions;
mod editor;
mod interface;
mod layout;
mod leaves;
mod linking;
mod lower;
mod non_finite;
mod operations;
mod refusal;
mod sampler_variables;
mod samplers;
mod slots;
mod specialize;
mod switches;
mod to_naga;
mod uniforms;
mod unsupported;

pub(super) use linking::{Linking, Varying};
pub(super) use lower::lower;
pub(super) use refusal::{Place, Refusal};
