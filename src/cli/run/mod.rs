//! `run`: checks cases, and never writes a golden.

mod affected;
mod args;
mod branches;
mod check;
mod command;
mod folder_watcher;
mod next_steps;
mod plan;
mod provenance;
mod publish;
mod round;
mod summary;
mod watch;

pub(super) use args::RunArgs;
pub(super) use command::run;
