//! Pixels and nothing else: their places and colours, and reading, writing and comparing them.

mod animation;
pub(crate) mod color;
pub(crate) mod color_space;
pub(crate) mod contents;
pub(crate) mod decode;
pub(crate) mod difference;
pub(crate) mod encode;
mod frame;
pub(crate) mod geometry;
mod held;
mod jpeg;
pub(crate) mod metadata;
pub(crate) mod raw;
pub(crate) mod stream;

pub(crate) use frame::Frame;
pub(crate) use held::HeldFrame;
