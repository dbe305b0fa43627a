//! Pixels and nothing else: their places and colours, and reading, writing and comparing them.

mod animation;
pub(crate) mod color;
pub(crate) mod color_space;
pub(crate) mod contents;
pub(crate) mod decode;
pub(crate) mod difference;
pub(crate) mod encode;
pub(crate) mod exr;
pub(crate) mod floats;
pub(crate) mod format;
mod frame;
pub(crate) mod geometry;
mod held;
mod jpeg;
pub(crate) mod metadata;
pub(crate) mod plane;
pub(crate) mod raw;
pub(crate) mod stream;
pub(crate) mod texel;

pub(crate) use frame::Frame;
pub(crate) use held::HeldFrame;
