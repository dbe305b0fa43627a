//! Where a suite's files are, and finding its cases.

pub(crate) mod config;
pub(crate) mod discover;
mod flags;
mod frame_folder;
mod layout;
pub(crate) mod listing;
mod locator;
mod names;
mod overrides;
mod patterns;
mod renderer_files;
mod repository;

pub(crate) use flags::{SuiteFlags, Variant};
pub(crate) use frame_folder::FrameFolder;
pub(crate) use layout::resolve;
pub(crate) use layout::{CONFIG_FILE, Suite};
pub(crate) use locator::{ShaderFolders, SuiteLocator};
pub(super) use overrides::check_reasons;
pub(crate) use patterns::Patterns;
pub(crate) use renderer_files::RendererFile;
