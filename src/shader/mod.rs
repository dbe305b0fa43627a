//! From the user's own shader files, unedited, to validated modules, and ways to change those.

pub(crate) mod compile;
pub(crate) mod conditions;
pub(crate) mod glsl;
pub(crate) mod graft;
pub(crate) mod imports;
pub(crate) mod new_stage;
mod text;
