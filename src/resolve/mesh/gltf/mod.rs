//! glTF's default scene as one mesh, with node transforms and default morph weights applied.

mod accessor;
mod attributes;
mod document;
mod extensions;
mod instances;
mod primitives;

pub(super) use primitives::read;
