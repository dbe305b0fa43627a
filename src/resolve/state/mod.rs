//! How a case spells blending, sampling, depth and stencil.

mod blend;
mod depth;
mod sampler;
mod stencil;

pub(super) use blend::Blend;
pub(super) use depth::DepthKeys;
pub(super) use sampler::{SamplerKeys, Wrap};
pub(super) use stencil::StencilKeys;
