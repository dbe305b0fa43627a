//! The rasteriser against the rules of WebGPU and Vulkan, on scenes small enough to work out by hand.

mod color;
mod coverage;
mod depth;
mod drivers;
mod history;
mod passes;
mod sampling;
mod scenes;
