//! `inspect`: shows a case's draws, one pixel's history, or the colours of any picture.

mod args;
mod colors;
mod command;
mod draws;
mod history;
mod passes;

pub(super) use args::InspectArgs;
pub(super) use command::inspect;
