//! Picks the reader for a mesh file.

use std::path::Path;

use super::data::MeshData;
use super::{gltf, obj};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;

pub(crate) fn read(path: &Path, files: &Files) -> Result<MeshData> {
    let key = format!("mesh {}", path.display());
    files
        .once(key, || read_by_extension(path, files))
        .map_err(|problem| problem.context(paths::shown(path)))
}

fn read_by_extension(path: &Path, files: &Files) -> Result<MeshData> {
    if paths::has_extension(path, "obj") {
        let source = files.text(path)?;
        return obj::read(&source);
    }
    if paths::has_extension(path, "gltf") || paths::has_extension(path, "glb") {
        return gltf::read(path, files);
    }

    Err(problem!("it is not an .obj, .gltf or .glb file")
        .help("describe a raw vertex buffer with `layout`"))
}
