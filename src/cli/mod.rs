//! The `rendercheck` command.

// What the commands share.
mod ci_files;
mod commands;
mod dispatch;
mod exit;
mod folder_args;
mod lock;
mod misuse;
mod options;
mod printer;
mod progress;
mod selection;
mod tolerance_args;

// One module for each command, with its arguments.
mod adapters;
mod audit;
mod bless;
mod compare;
mod history;
mod init;
mod inspect;
mod merge;
mod render;
mod replay;
mod review;
mod run;
mod schema;
mod suggest;
mod triage;

pub use dispatch::command_line;
