//! Assertions that hold on a frame, and that catch the audit's faults.

mod candidates;
mod choose;

pub(crate) use choose::suggest;
