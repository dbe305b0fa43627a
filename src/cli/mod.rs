//! The commands.

mod adapters;
mod args;
mod bless;
mod compare;
mod dispatch;
mod init;
mod inspect;
mod merge;
mod output;
mod render;
mod replay;
mod review;
mod review_server;
mod run;
mod select;
mod triage;
mod watch;

pub use dispatch::command_line;
