//! Feeds a draw's own shader, by reflection.

mod bindings;
mod bound_names;
mod buffers;
mod built_in_stage;
mod compute;
mod constants;
mod conventions;
mod entry_points;
mod feeds;
mod input_names;
mod link;
mod locations;
mod modules;
mod request;
mod textures;
mod type_names;
mod uniforms;
mod variables;
mod vertex_buffers;

pub(super) use compute::link_compute;
pub(super) use link::link;
pub(super) use request::LinkRequest;
