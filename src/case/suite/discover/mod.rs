//! From the paths on the command line to case files, suite by suite.

mod asked_folders;
mod clashes;
mod found;
mod frames;
mod misplaced;
mod missing;
mod named_frames;
mod permuted;
mod pictures;
mod select;
mod stamps;
mod toml_files;
mod variants;
mod walk;

pub(crate) use asked_folders::{named_folder, root_of_named_folder};
pub(crate) use found::{AskedFolder, CaseFile, CaseForm, Discovered, Vanished};
pub(crate) use frames::list_frames;
pub(crate) use named_frames::{is_asked_for, one_frame};
pub(crate) use permuted::permutations_of;
pub(crate) use select::{discover, one_case, working_root};
pub(crate) use stamps::FrameStamps;
pub(crate) use toml_files::toml_files;
