//! `inspect`: shows a case's draws, or one pixel's history.

mod args;
mod command;
mod draws;
mod history;

pub(super) use args::InspectArgs;
pub(super) use command::inspect;
