//! Users' shaders.

mod fullscreen;
mod glsl;
mod glsl_dialects;
mod glsl_language;
mod glsl_stages;
mod spirv;
mod wesl;
mod wgsl;
