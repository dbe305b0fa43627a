//! Feeds a draw's own shader, by reflection.

mod bindings;
mod built_in_stage;
mod constants;
mod entry_points;
mod feeds;
mod input_names;
mod link;
mod locations;
mod modules;
mod request;
mod type_names;
mod uniforms;
mod variables;
mod vertex_buffers;

pub(super) use link::link;
pub(super) use request::LinkRequest;
