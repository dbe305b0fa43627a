//! A deterministic CPU rasteriser, written from the WebGPU and Vulkan rules.
//!
//! Every value is a range. For the reference frame each range is one number; for portable goldens
//! a [`Driver`] widens them to what a conforming implementation may produce.

mod blend;
mod brush;
mod clip;
mod color_range;
mod cut_lines;
mod depth;
mod doubts;
mod driver;
mod history;
mod interpolate;
mod needs;
mod pixel_set;
mod primitives;
mod raster;
mod renderer;
mod sample;
mod setup;
mod stencil;
mod target;
#[cfg(test)]
mod tests;
mod triangle;

pub(crate) use color_range::StoredColor;
pub(crate) use cut_lines::lines_cut_at_eye;
pub(crate) use doubts::doubted_pixels;
pub(crate) use driver::{Driver, Latitude, LineRule};
pub(crate) use history::pixel_history;
pub(crate) use pixel_set::PixelSet;
pub(crate) use raster::{bounds, bounds_at, render};
pub(crate) use renderer::ReferenceRenderer;
