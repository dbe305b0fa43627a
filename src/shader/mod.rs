//! The user's own shaders: loading them unedited, and feeding them by reflection.

mod bindings;
mod compile;
mod conditions;
mod glsl;
mod imports;
mod input_names;
mod inputs;
mod link;
mod text;
mod uniforms;

pub(crate) use link::{Request, link};
