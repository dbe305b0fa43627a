//! `[texture.NAME]` tables.

mod general;
mod kept;
mod keys;
mod ktx;
mod layers;
mod legend;
mod mipmaps;
mod pattern;
mod resolver;
mod target;
mod view;

pub(crate) use keys::TextureKeys;
pub(crate) use legend::Legend;
pub(super) use resolver::resolve_all;
pub(crate) use resolver::resolve_alone;
