//! How a scene differs from an earlier one: which draws, and which of their values.

mod compare;
mod draw;
mod program;
mod reach;

pub(super) use compare::between;
pub(super) use reach::{footprint, name_of};
