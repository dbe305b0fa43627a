//! Where a suite's files are, and which of them a case may read.

pub(crate) mod config;
pub(crate) mod discover;
pub(crate) mod files;
mod layout;
mod misplaced;

pub(crate) use layout::{CONFIG_FILE, Suite};
