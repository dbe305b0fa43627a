//! The keys that every `[[draw]]` takes, applied to its shape.

mod bake;
mod keys;
mod list;
mod place;
mod placement;
mod project;
mod state;

pub(crate) use keys::{Bound, DrawKeys, Unset};
pub(super) use list::{TargetedDraw, resolve_all};
