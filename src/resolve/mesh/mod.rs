//! Vertex data, and the files that hold it.

mod attribute;
pub(crate) mod data;
pub(crate) mod file;
mod gltf;
mod obj;
mod parts;
mod polygon;
mod scalar;
mod strips;
pub(crate) mod vertex_buffer;
