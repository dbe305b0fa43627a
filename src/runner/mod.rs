//! Takes cases from file to outcome, in worker processes.

mod bless;
mod evidence;
mod goldens;
mod judge;
pub(crate) mod pool;
pub(crate) mod protocol;
pub(crate) mod session;
pub(crate) mod stage;
mod tasks;
pub(crate) mod worker;

pub(crate) use goldens::{golden_of, hold_against};
pub(crate) use judge::{Playback, Still, judge};
