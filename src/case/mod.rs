//! A case file: parsed once, then resolved for any values of its parameters.

mod document;
mod golden_name;
pub(crate) mod header;
pub(crate) mod kind;
pub(crate) mod schema;
pub(crate) mod values;

pub(crate) use document::{Case, Moment};
