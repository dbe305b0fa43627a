//! Picks the reader for a mesh file.

use std::path::Path;

use super::data::MeshData;
use super::{gltf, obj};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;

pub(crate) fn read(path: &Path, files: &Files) -> Result<MeshData> {
    let read = || {
        if paths::has_extension(path, "obj") {
            obj::read(&*files.text(path)?)
        } else if paths::has_extension(path, "gltf") || paths::has_extension(path, "glb") {
            gltf::read(path, files)
        } else {
            Err(problem!("it is not an .obj, .gltf or .glb file")
                .help("describe a raw vertex buffer with `layout`"))
        }
    };
    files
        .once(format!("mesh {}", path.display()), read)
        .map_err(|problem| problem.context(paths::shown(path)))
}
