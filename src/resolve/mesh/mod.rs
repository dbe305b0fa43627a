//! Vertex data, and the files that hold it.

pub(crate) mod data;
pub(crate) mod file;
mod gltf;
mod gltf_accessor;
mod gltf_document;
mod obj;
mod polygon;
mod scalar;
pub(crate) mod vertex_buffer;
