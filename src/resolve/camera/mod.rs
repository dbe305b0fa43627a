//! Cameras, as view and projection matrices.

mod aimed;
mod kinds;
mod lens;
mod matrix;
mod pixel;
mod table;

pub(crate) use kinds::KINDS;
pub(super) use lens::{Window, YAxis, ZRange};
pub(super) use table::Camera;
pub(crate) use table::CameraKeys;
