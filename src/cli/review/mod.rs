//! `review`: steps through the last run's changes, to accept or reject each.

mod args;
mod command;
mod follow;
mod preview;
mod prompt;
mod server;
mod state;

pub(super) use args::ReviewArgs;
pub(super) use command::review;
