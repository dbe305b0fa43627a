//! Reads a raw vertex buffer by the layout that a case gives.

use schemars::JsonSchema;
use serde::Deserialize;

use super::format::AttributeFormat;
use crate::base::limits;
use crate::base::problem::{Result, require};
use crate::resolve::mesh::attribute::{COLOR, POSITION};
use crate::resolve::mesh::data::MeshData;

/// The layout of an interleaved, little-endian vertex buffer.
#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Layout")]
pub(crate) struct VertexLayout {
    /// Bytes from one vertex to the next. Tightly packed by default.
    stride: Option<u32>,
    /// Bytes to skip before the first vertex.
    #[serde(default)]
    offset: u32,
    /// How many vertices to read. All of them by default.
    count: Option<u32>,
    /// The parts of a vertex. One must be named "position".
    attributes: Vec<AttributeKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(rename = "Attribute")]
struct AttributeKeys {
    /// "position", "color", "uv", "normal", or any name that a shader's `inputs` gives.
    name: String,
    /// A WebGPU vertex format, such as "float32x3" or "unorm8x4".
    format: AttributeFormat,
    /// Bytes from the start of the vertex. Just after the previous attribute by default.
    offset: Option<u32>,
}

/// A layout with its defaults worked out. All is in bytes.
struct Packing {
    /// Where each attribute starts in a vertex.
    starts: Vec<usize>,
    /// From the start of a vertex to the end of its furthest attribute.
    size: usize,
    stride: usize,
}

impl VertexLayout {
    pub(crate) fn read(&self, bytes: &[u8]) -> Result<MeshData> {
        require!(
            self.attributes.iter().any(|keys| keys.name == POSITION),
            "layout",
            "no attribute is named \"position\""
        );

        let packing = self.packing()?;
        let bytes = bytes.get(self.offset as usize..).unwrap_or_default();
        let count = self.vertex_count(&packing, bytes.len())?;

        let mut data = MeshData::default();
        for (keys, start) in self.attributes.iter().zip(&packing.starts) {
            let values = (0..count)
                .map(|vertex| keys.format.read(&bytes[vertex * packing.stride + start..]))
                .collect();

            let name = &keys.name;
            let earlier = data
                .attributes
                .insert(name.replace("colour", COLOR), values);
            require!(
                earlier.is_none(),
                "layout",
                "two attributes are named \"{name}\""
            );
        }
        Ok(data)
    }

    fn packing(&self) -> Result<Packing> {
        let mut starts = Vec::new();
        let mut previous_end = 0;
        let mut size = 0;
        for keys in &self.attributes {
            let start = keys.offset.map_or(previous_end, |offset| offset as usize);
            starts.push(start);
            previous_end = start + keys.format.byte_count();
            size = size.max(previous_end);
        }

        let stride = self.stride.map_or(size, |stride| stride as usize);
        require!(
            stride >= size,
            "layout",
            "a stride of {stride} is less than the {size} bytes of one vertex; it counts bytes, not floats"
        );
        Ok(Packing {
            starts,
            size,
            stride,
        })
    }

    /// How many vertices to read from `length` bytes.
    fn vertex_count(&self, packing: &Packing, length: usize) -> Result<usize> {
        let Packing { size, stride, .. } = *packing;
        // The last vertex needs no padding after it.
        let held = (length + stride - size) / stride;

        let count = match self.count {
            Some(count) => count as usize,
            None => {
                let spare = length % stride;
                require!(
                    spare == 0 || spare >= size,
                    "layout",
                    "{length} bytes are not a whole number of {stride}-byte vertices; check `stride`, or give a `count`"
                );
                held
            }
        };
        require!(
            count <= held,
            "layout",
            "the file holds {held} vertices, not {count}"
        );

        limits::check("vertices", count as u64, limits::VERTICES)?;
        Ok(count)
    }
}
