//! `merge`: joins the reports of a run's shards into one.

mod args;
mod command;
mod one_run;
mod shard;

pub(super) use args::MergeArgs;
pub(super) use command::merge;
