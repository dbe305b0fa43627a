//! The user's vertex data reaches the user's shader as it is.

mod buffers;
mod gltf;
mod obj;
mod probe;
