//! A suite and its cases. A case is parsed once, then read for any values of its parameters.

pub(crate) mod adapter;
mod decoded_images;
mod document;
pub(crate) mod files;
mod frame_spec;
mod golden_id;
mod golden_name;
mod golden_settings;
pub(crate) mod header;
mod install;
pub(crate) mod kind;
mod load;
mod sequence;
pub(crate) mod suite;
pub(crate) mod sweep;
pub(crate) mod values;

pub(crate) use document::Case;
pub(crate) use frame_spec::FrameSpec;
pub(crate) use golden_id::GoldenId;
pub(crate) use golden_settings::{GoldenMode, Tolerance};
