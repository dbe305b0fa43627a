//! Trying a case at many values of its parameters.

mod features;
mod points;
mod record;
mod search;

pub(super) use points::{of_case, run, specs};
