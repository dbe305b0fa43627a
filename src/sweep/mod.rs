//! Trying a case at many values of its parameters.

mod axis;
mod record;
mod search;

pub(crate) use axis::{AxisKeys, Strategy, Sweep, swept_names};
pub(crate) use record::{Plot, Recorder, SweepResult};
