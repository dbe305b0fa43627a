//! The part of a glTF or GLB file that holds geometry, with its buffers.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use gltf::Glb;
use gltf::json::buffer::View;
use gltf::json::root::Get;
use gltf::json::{Index, Root};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::extensions;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::input::source::Source;

/// Nothing else is read, so nothing in materials, textures or animations can be a reason to refuse
/// a file.
const GEOMETRY_KEYS: [&str; 8] = [
    "asset",
    "scene",
    "scenes",
    "nodes",
    "meshes",
    "accessors",
    "bufferViews",
    "buffers",
];

/// A GLB file begins with this, then its version and its length.
const GLB_MAGIC: &[u8] = b"glTF";
const GLB_LENGTH_OFFSET: usize = 8;
const GLB_HEADER_BYTES: u32 = 12;

pub(super) struct GltfDocument {
    pub root: Root,
    buffers: Vec<Arc<Vec<u8>>>,
}

/// A buffer view from some offset on.
#[derive(Clone, Copy)]
pub(super) struct ViewBytes<'a> {
    pub bytes: &'a [u8],
    pub stride: Option<usize>,
}

pub(super) fn invalid(cause: impl Display) -> Problem {
    problem!("it is not a valid glTF file: {cause}")
}

impl GltfDocument {
    pub(super) fn read(path: &Path, files: &Files) -> Result<Self> {
        let bytes = files.bytes(path)?;
        let chunks = GltfChunks::split(&bytes)?;
        let source = Source::decode(path, &chunks.json)?;
        let root = parse_geometry(&source.text)?;

        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let bytes = match (&buffer.uri, &chunks.binary) {
                (Some(uri), _) => linked_buffer(uri, path, files)?,
                (None, Some(binary)) => binary.clone(),
                (None, None) => return Err(invalid("its binary chunk is missing")),
            };
            buffers.push(bytes);
        }
        Ok(Self { root, buffers })
    }

    /// `what` is how a message names a `T`.
    pub(super) fn get<T>(&self, index: Index<T>, what: &str) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root
            .get(index)
            .ok_or_else(|| invalid(format!("it has no {what} {}", index.value())))
    }

    pub(super) fn view(&self, index: Index<View>, offset: u64) -> Result<ViewBytes<'_>> {
        let view = self.get(index, "buffer view")?;
        let Some(bytes) = self.bytes_of(view, offset) else {
            let number = index.value();
            return Err(invalid(format!(
                "buffer view {number} does not fit its buffer"
            )));
        };

        Ok(ViewBytes {
            bytes,
            stride: view.byte_stride.map(|stride| stride.0),
        })
    }

    fn bytes_of(&self, view: &View, offset: u64) -> Option<&[u8]> {
        let buffer = self.buffers.get(view.buffer.value())?;
        let start = view.byte_offset.unwrap_or_default().0 as usize;
        let length = view.byte_length.0 as usize;

        let whole_view = buffer.get(start..)?.get(..length)?;
        whole_view.get(offset as usize..)
    }
}

struct GltfChunks {
    json: Vec<u8>,
    /// Only a GLB file can have one.
    binary: Option<Arc<Vec<u8>>>,
}

impl GltfChunks {
    fn split(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(GLB_MAGIC) {
            return Ok(Self {
                json: bytes.to_vec(),
                binary: None,
            });
        }

        // The crate subtracts the header from the stated length without looking.
        if stated_length(bytes).is_none_or(|length| length < GLB_HEADER_BYTES) {
            return Err(invalid("its header is damaged"));
        }

        let glb = Glb::from_slice(bytes).map_err(invalid)?;
        Ok(Self {
            json: glb.json.into_owned(),
            binary: glb.bin.map(|chunk| Arc::new(chunk.into_owned())),
        })
    }
}

fn stated_length(glb: &[u8]) -> Option<u32> {
    let word = glb.get(GLB_LENGTH_OFFSET..)?.first_chunk()?;
    Some(u32::from_le_bytes(*word))
}

fn parse_geometry(json: &str) -> Result<Root> {
    let mut top_level: Map<String, Value> = serde_json::from_str(json).map_err(invalid)?;
    let required = top_level.remove("extensionsRequired").unwrap_or_default();

    top_level.retain(|key, _| GEOMETRY_KEYS.contains(&key.as_str()));
    let geometry = Value::Object(top_level);
    extensions::check_required(&required, &geometry)?;

    serde_json::from_str(&geometry.to_string()).map_err(invalid)
}

/// The bytes in a data URI, or in the file that a URI names from the glTF file at `from`.
fn linked_buffer(uri: &str, from: &Path, files: &Files) -> Result<Arc<Vec<u8>>> {
    if let Some(content) = uri.strip_prefix("data:")
        && let Some((_media_type, encoded)) = content.split_once(";base64,")
    {
        let bytes = BASE64
            .decode(encoded)
            .map_err(|error| problem!("a buffer is not base64: {error}"))?;
        return Ok(Arc::new(bytes));
    }

    let written = percent_decode_str(uri).decode_utf8_lossy();
    let path = files.find(&written, from, &[])?;
    files.bytes(&path)
}
