//! GLSL as a driver reads it. glslang compiles it to SPIR-V, by OpenGL's rules or by Vulkan's.

mod glslang;
mod literals;
mod log;
mod preprocessed;
mod readings;
mod sources;
mod stage;

pub(super) use stage::{GlslStage, compile};
