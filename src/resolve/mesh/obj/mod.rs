//! Wavefront OBJ: faces, lines and points.

mod reader;
mod statements;
mod vertices;

pub(super) use reader::read;
