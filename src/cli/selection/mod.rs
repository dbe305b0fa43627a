//! The cases that a command is about.

mod asked;
mod folders;
mod one_case;
mod overrides;
mod select;
mod verify;

pub(crate) use folders::fill_folder;
pub(crate) use one_case::OneCase;
pub(crate) use select::{Selected, SelectedSuite, case_names};
