//! Brings a picture from a bug report onto the reference's grid: crops, enlargements, fractional
//! scales, and a window or a desktop around the frame.

mod aligned;
mod blocks;
mod compression;
mod copies;
mod corners;
mod filters;
mod overview;
mod placement;
mod resample;
mod search;

pub(super) use aligned::Aligned;
pub(crate) use aligned::Alignment;
pub(super) use blocks::{BlockGrid, block_grid};
pub(super) use compression::looks_compressed;
pub(super) use copies::{Copies, copies};
pub(super) use corners::round_corners;
pub(super) use search::stretched_to_fit;
