//! Feeds a draw's own shader, by reflection.

mod bindings;
mod input_names;
mod inputs;
mod link;
mod uniforms;

pub(super) use link::{Request, link};
