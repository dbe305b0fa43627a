//! Users' shaders.

mod fullscreen;
mod glsl;
mod spirv;
mod wgsl;
