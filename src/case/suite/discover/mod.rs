//! From the paths on the command line to case files, suite by suite.

mod clashes;
mod found;
mod misplaced;
mod missing;
mod select;
mod toml_files;
mod walk;

pub(crate) use found::{CaseFile, Discovered};
pub(crate) use select::{discover, one_case};
pub(crate) use toml_files::toml_files;
