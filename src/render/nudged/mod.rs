//! Makes the present adapter draw a scene as another driver might.
//!
//! The reference rasteriser cannot run a user's shader. So the shader is wrapped instead, and a
//! uniform tells the wrapping how far to push each thing that drivers are free in.

mod helpers;
mod nudge;
mod operations;
mod positions;
mod programs;
mod reads;
mod scene;
mod stages;

pub(crate) use helpers::is_nudge;
pub(crate) use nudge::{DoubtedPixels, Nudge, Snapping};
pub(crate) use scene::NudgeableScene;
