//! `history`: lists the commits that changed a golden, and says what each did to it.

mod args;
mod command;
mod golden;
mod versions;

pub(super) use args::HistoryArgs;
pub(super) use command::history;
