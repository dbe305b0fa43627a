//! From the user's own shader files, unedited, to validated modules, and ways to change those.

pub(crate) mod alone;
pub(crate) mod compile;
mod glsl;
pub(crate) mod graft;
pub(crate) mod insertion;
pub(crate) mod names;
pub(crate) mod new_stage;
pub(crate) mod request;
mod spirv;
mod text;
pub(crate) mod validate;
pub(crate) mod wesl;
