//! The commands.

mod adapters;
mod args;
mod bless;
mod compare;
mod compare_folders;
mod dispatch;
mod init;
mod inspect;
mod merge;
mod misuse;
mod output;
mod provenance;
mod prune;
mod publish;
mod render;
mod replay;
mod review;
mod review_server;
mod review_state;
mod run;
mod schema;
mod select;
mod triage;
mod watch;

pub use dispatch::command_line;
