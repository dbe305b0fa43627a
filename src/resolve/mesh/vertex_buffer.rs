//! Raw vertex and index buffers, as an engine dumps them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::data::{FILL, MeshData, RESTART};
use super::scalar::Scalar;
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::case::values::OneOrMore;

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
    attributes: Vec<Attribute>,
}

#[derive(Deserialize, JsonSchema)]
struct Attribute {
    /// "position", "color", "uv", "normal", or any name that a shader's `inputs` gives.
    name: String,
    /// A WebGPU vertex format, such as "float32x3" or "unorm8x4".
    format: Format,
    /// Bytes from the start of the vertex. Just after the previous attribute by default.
    offset: Option<u32>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String")]
enum Format {
    Vector {
        scalar: Scalar,
        count: usize,
    },
    Bgra {
        scalar: Scalar,
    },
    /// Three channels of ten bits and one of two, from the low bits up.
    Packed,
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| {
            format!(
                "`{name}` is not a vertex format\nuse WebGPU's names, such as float32x3, unorm8x4, unorm8x4-bgra or uint16x2"
            )
        })
    }
}

impl Format {
    fn named(name: &str) -> Option<Self> {
        match name {
            "unorm10-10-10-2" => Some(Self::Packed),
            "unorm8x4-bgra" => Some(Self::Bgra {
                scalar: Scalar::named("unorm8")?,
            }),
            _ => {
                let (scalar, count) = name.split_once('x').unwrap_or((name, "1"));
                let count = count.parse().ok().filter(|count| (1..=4).contains(count))?;
                Some(Self::Vector {
                    scalar: Scalar::named(scalar)?,
                    count,
                })
            }
        }
    }

    fn bytes(self) -> usize {
        match self {
            Self::Vector { scalar, count } => scalar.bytes * count,
            Self::Bgra { .. } | Self::Packed => 4,
        }
    }

    fn read(self, bytes: &[u8]) -> [f64; 4] {
        match self {
            Self::Vector { scalar, count } => scalar.vector(bytes, count),
            Self::Bgra { scalar } => {
                let [b, g, r, a] = scalar.vector(bytes, 4);
                [r, g, b, a]
            }
            Self::Packed => {
                let word = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
                [(0, 1023), (10, 1023), (20, 1023), (30, 3)]
                    .map(|(shift, most)| f64::from((word >> shift) & most) / f64::from(most))
            }
        }
    }
}

impl VertexLayout {
    pub(crate) fn read(&self, bytes: &[u8]) -> Result<MeshData> {
        require!(
            self.attributes
                .iter()
                .any(|attribute| attribute.name == "position"),
            "layout",
            "no attribute is named \"position\""
        );
        let (mut starts, mut end, mut size) = (Vec::new(), 0, 0);
        for attribute in &self.attributes {
            let start = attribute.offset.map_or(end, |offset| offset as usize);
            end = start + attribute.format.bytes();
            size = size.max(end);
            starts.push(start);
        }
        let stride = self.stride.map_or(size, |stride| stride as usize);
        require!(
            stride >= size,
            "layout",
            "a stride of {stride} is less than the {size} bytes of one vertex; it counts bytes, not floats"
        );
        let bytes = bytes.get(self.offset as usize..).unwrap_or_default();
        let (held, spare) = ((bytes.len() + stride - size) / stride, bytes.len() % stride);
        let count = self.count.map_or(held, |count| count as usize);
        require!(
            count <= held,
            "layout",
            "the file holds {held} vertices, not {count}"
        );
        let whole = self.count.is_some() || spare == 0 || spare >= size;
        require!(
            whole,
            "layout",
            "{} bytes are not a whole number of {stride}-byte vertices; check `stride`, or give a `count`",
            bytes.len()
        );
        limits::check("vertices", count as u64, limits::VERTICES)?;
        let mut data = MeshData::default();
        for (Attribute { name, format, .. }, start) in self.attributes.iter().zip(starts) {
            let value = |vertex: usize| format.read(&bytes[vertex * stride + start..]);
            let repeated = data
                .attributes
                .insert(
                    name.replace("colour", "color"),
                    (0..count).map(value).collect(),
                )
                .is_some();
            require!(!repeated, "layout", "two attributes are named \"{name}\"");
        }
        Ok(data)
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum IndexFormat {
    Uint16,
    Uint32,
}

impl IndexFormat {
    pub(crate) fn read(self, bytes: &[u8]) -> Result<Vec<u32>> {
        limits::check("bytes of indices", bytes.len() as u64, limits::INDICES * 4)?;
        let widen = |index: u16| {
            if index == u16::MAX {
                RESTART
            } else {
                index.into()
            }
        };
        match (self, bytes.as_chunks::<2>(), bytes.as_chunks::<4>()) {
            (Self::Uint16, (words, []), _) => Ok(words
                .iter()
                .map(|&word| widen(u16::from_le_bytes(word)))
                .collect()),
            (Self::Uint32, _, (words, [])) => {
                Ok(words.iter().map(|&word| u32::from_le_bytes(word)).collect())
            }
            _ => Err(
                problem!("{} bytes are not a whole number of indices", bytes.len())
                    .help("check `index_format`"),
            ),
        }
    }
}

/// Written attribute values, each filled up to four numbers.
pub(crate) fn padded(values: &[OneOrMore<f64>]) -> Result<Vec<[f64; 4]>> {
    let pad = |value: &OneOrMore<f64>| match value.as_slice() {
        numbers if (1..=4).contains(&numbers.len()) => Ok(std::array::from_fn(|c| {
            numbers.get(c).copied().unwrap_or(FILL[c])
        })),
        numbers => Err(problem!(
            "an attribute has 1 to 4 numbers, not {}",
            numbers.len()
        )),
    };
    values.iter().map(pad).collect()
}
