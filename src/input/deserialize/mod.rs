//! Fills serde types from a node, evaluating expressions and `"$name"` on the way.
//!
//! Unknown keys are errors. Two kinds of name have a meaning here: see `shape` for the variants of
//! an enum, and `reader` for the newtype `Literal`.

mod access;
mod errors;
mod keys;
mod names;
mod reader;
mod shape;

pub(crate) use keys::{BRITISH_SPELLINGS, Keys, check_keys};
pub(crate) use names::names_of;
pub(crate) use reader::{read, read_part};
