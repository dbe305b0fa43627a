//! `bless`: accepts new and changed frames as goldens.

mod args;
mod command;
mod from_reports;
mod prune;

pub(super) use args::BlessArgs;
pub(super) use command::bless;
