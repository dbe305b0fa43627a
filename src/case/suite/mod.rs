//! Where a suite's files are, and finding its cases.

pub(crate) mod config;
pub(crate) mod discover;
mod layout;
mod locator;
mod names;
mod repository;

pub(super) use layout::resolve;
pub(crate) use layout::{CONFIG_FILE, Suite};
pub(crate) use locator::SuiteLocator;
