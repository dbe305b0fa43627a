//! The keys that every `[[draw]]` takes, applied to its shape.

mod bake;
mod keys;
mod list;
mod outputs;
mod place;
mod placement;
mod project;
mod route;
mod state;

pub(crate) use keys::{DrawKeys, Unset};
pub(super) use list::{TargetedDraw, resolve_all};
pub(super) use outputs::kind_of;
