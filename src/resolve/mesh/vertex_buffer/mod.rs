//! Vertex and index buffers: raw, as an engine dumps them, or written out in a case.

mod format;
mod indices;
mod layout;
mod written;

pub(crate) use indices::IndexFormat;
pub(crate) use layout::VertexLayout;
pub(crate) use written::padded;
