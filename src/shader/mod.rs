//! From the user's own shader files, unedited, to validated modules.

pub(crate) mod compile;
pub(crate) mod conditions;
pub(crate) mod glsl;
pub(crate) mod imports;
mod text;
