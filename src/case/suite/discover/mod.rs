//! From the paths on the command line to case files, suite by suite.

mod asked_folders;
mod clashes;
mod found;
mod frames;
mod misplaced;
mod missing;
mod permuted;
mod select;
mod toml_files;
mod variants;
mod walk;

pub(crate) use asked_folders::{named_folder, root_of_named_folder};
pub(crate) use found::{AskedFolder, CaseFile, CaseForm, Discovered, Vanished};
pub(crate) use frames::{FrameStamps, is_asked_for, list_frames, one_frame};
pub(crate) use permuted::permutations_of;
pub(crate) use select::{discover, one_case};
pub(crate) use toml_files::toml_files;
