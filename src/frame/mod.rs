//! Pixels and nothing else: reading, writing and comparing them.

mod animation;
pub(crate) mod decode;
pub(crate) mod difference;
pub(crate) mod encode;
mod jpeg;
mod pixels;
pub(crate) mod raw;
pub(crate) mod stream;

pub(crate) use pixels::Frame;
