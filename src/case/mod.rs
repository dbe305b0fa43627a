//! A suite and its cases. A case is parsed once, then read for any values of its parameters.

pub(crate) mod adapter;
pub(crate) mod bases;
mod decoded_images;
mod document;
mod doubts;
pub(crate) mod files;
mod frame_spec;
mod golden_id;
mod golden_name;
mod golden_settings;
pub(crate) mod header;
mod inherit;
mod install;
pub(crate) mod kind;
mod load;
pub(crate) mod permutations;
mod pixel_allowance;
mod sequence;
mod shared_files;
mod strictness;
pub(crate) mod suite;
pub(crate) mod sweep;
pub(crate) mod values;

pub(crate) use document::Case;
pub(crate) use frame_spec::FrameSpec;
pub(crate) use golden_id::GoldenId;
pub(crate) use golden_settings::{GoldenMode, Tolerance, ToleranceKeys};
pub(crate) use pixel_allowance::PixelAllowance;
pub(crate) use strictness::ToleranceOrigin;
