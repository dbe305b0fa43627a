//! The part of a glTF or GLB file that holds geometry, with its buffers.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use gltf::json::{self, Index, Root};
use serde_json::Value;

use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::input::source::Source;

/// Nothing else is read, so nothing in materials, textures or animations can be a reason to refuse a file.
const GEOMETRY: [&str; 8] = [
    "asset",
    "scene",
    "scenes",
    "nodes",
    "meshes",
    "accessors",
    "bufferViews",
    "buffers",
];

/// Extensions that hang on a node or a primitive and leave its vertices alone, by the start of their names.
const HARMLESS: [&str; 7] = [
    "KHR_lights_",
    "EXT_lights_",
    "KHR_materials_",
    "KHR_xmp",
    "KHR_audio",
    "KHR_node_selectability",
    "KHR_node_hoverability",
];

pub(super) struct Document {
    pub root: Root,
    buffers: Vec<Arc<Vec<u8>>>,
}

pub(super) fn invalid(cause: impl std::fmt::Display) -> Problem {
    problem!("it is not a valid glTF file: {cause}")
}

impl Document {
    pub(super) fn read(path: &Path, files: &Files) -> Result<Self> {
        let bytes = files.bytes(path)?;
        let (text, chunk) = split(&bytes)?;
        let mut whole: serde_json::Map<String, Value> =
            serde_json::from_str(&Source::decode(path, &text)?.text).map_err(invalid)?;
        let required = whole.remove("extensionsRequired").unwrap_or_default();
        whole.retain(|key, _| GEOMETRY.contains(&key.as_str()));
        let geometry = Value::Object(whole);
        check_extensions(&required, &geometry)?;
        let root: Root = serde_json::from_str(&geometry.to_string()).map_err(invalid)?;
        let chunk = chunk.map(Arc::new);
        let buffer = |buffer: &json::Buffer| match &buffer.uri {
            Some(uri) => linked_buffer(uri, path, files),
            None => chunk
                .clone()
                .ok_or_else(|| invalid("its binary chunk is missing")),
        };
        let buffers = root.buffers.iter().map(buffer).collect::<Result<_>>()?;
        Ok(Self { root, buffers })
    }

    pub(super) fn get<T>(&self, index: Index<T>, what: &str) -> Result<&T>
    where
        Root: json::root::Get<T>,
    {
        self.root
            .get(index)
            .ok_or_else(|| invalid(format!("it has no {what} {}", index.value())))
    }

    /// A view's bytes from `offset` on, and its stride if it has one.
    pub(super) fn view(
        &self,
        index: Index<json::buffer::View>,
        offset: u64,
    ) -> Result<(&[u8], Option<usize>)> {
        let view = self.get(index, "buffer view")?;
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        let bytes = self.buffers.get(view.buffer.value()).and_then(|buffer| {
            let whole = buffer.get(start..)?.get(..view.byte_length.0 as usize)?;
            whole.get(offset as usize..)
        });
        let bytes = bytes.ok_or_else(|| {
            invalid(format!(
                "buffer view {} does not fit its buffer",
                index.value()
            ))
        })?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }
}

/// The JSON, and the binary chunk of a GLB file.
fn split(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    /// The magic number, the version and the length.
    const HEADER_BYTES: u32 = 12;
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.to_vec(), None));
    }
    // The crate subtracts the header from the stated length without looking.
    if bytes
        .as_chunks::<4>()
        .0
        .get(2)
        .is_none_or(|length| u32::from_le_bytes(*length) < HEADER_BYTES)
    {
        return Err(invalid("its header is damaged"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(invalid)?;
    Ok((
        glb.json.into_owned(),
        glb.bin.map(|chunk| chunk.into_owned()),
    ))
}

/// Refuses a required extension that has a say in the geometry.
fn check_extensions(required: &Value, geometry: &Value) -> Result<()> {
    for name in required
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
    {
        let is_harmless = HARMLESS.iter().any(|start| name.starts_with(start));
        if !is_harmless
            && ["nodes", "meshes", "accessors", "bufferViews", "buffers"]
                .iter()
                .any(|key| uses(&geometry[key], name))
        {
            return Err(
                problem!("its geometry needs the extension {name}, which is not read")
                    .help("export it without that extension"),
            );
        }
    }
    Ok(())
}

fn uses(value: &Value, extension: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| uses(item, extension)),
        Value::Object(_) => {
            value["extensions"].get(extension).is_some() || uses(&value["primitives"], extension)
        }
        _ => false,
    }
}

fn linked_buffer(uri: &str, path: &Path, files: &Files) -> Result<Arc<Vec<u8>>> {
    if let Some((_, data)) = uri
        .strip_prefix("data:")
        .and_then(|data| data.split_once(";base64,"))
    {
        let bytes = base64::engine::general_purpose::STANDARD.decode(data);
        return bytes
            .map(Arc::new)
            .map_err(|error| problem!("a buffer is not base64: {error}"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    files.bytes(&files.find(&name, path, &[])?)
}
