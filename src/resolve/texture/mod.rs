//! `[texture.NAME]` tables.

mod keys;
mod legend;
mod mipmaps;
mod pattern;
mod resolver;
mod view;

pub(crate) use keys::TextureKeys;
pub(crate) use legend::Legend;
pub(crate) use resolver::resolve_all;
