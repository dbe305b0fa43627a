//! The values that each swept parameter takes. They are computed when asked for, never listed.

pub(crate) mod axis;
mod flags;
mod keys;
mod points;
mod read;
mod usage;

pub(crate) use flags::{Strategy, SweepFlags};
pub(crate) use keys::AxisKeys;
pub(crate) use points::Sweep;
pub(crate) use read::swept_names;
pub(super) use usage::{asks_a_server, is_named};
