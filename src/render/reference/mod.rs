//! A deterministic CPU rasteriser, written from the WebGPU and Vulkan rules.
//!
//! Every value is a range. For the reference frame each range is one number; for portable goldens
//! a [`Driver`] widens them to what a conforming implementation may produce.

mod blend;
mod depth;
mod driver;
mod raster;
mod renderer;
mod sample;
mod setup;
mod target;

pub(crate) use driver::{Driver, Latitude};
pub(crate) use raster::{Only, bounds, pixel_history, render};
pub(crate) use renderer::ReferenceRenderer;
