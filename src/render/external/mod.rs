//! Frames from a program that `rendercheck.toml` declares.

mod command;
mod placeholders;
mod program;

pub(crate) use command::CommandRenderer;
