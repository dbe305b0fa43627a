//! How one attribute of a vertex is stored.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::resolve::mesh::scalar::{ScalarType, leading};

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, with = "String")]
pub(super) enum AttributeFormat {
    Vector {
        scalar: ScalarType,
        count: usize,
    },
    /// Four channels of eight bits, with blue first.
    Bgra,
    /// Three channels of ten bits and one of two, from the low bits up.
    Packed,
}

impl TryFrom<String> for AttributeFormat {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        // The deserializer takes a second line for the help.
        Self::named(&name).ok_or_else(|| {
            format!(
                "`{name}` is not a vertex format\n\
                 use WebGPU's names, such as float32x3, unorm8x4, unorm8x4-bgra or uint16x2"
            )
        })
    }
}

impl AttributeFormat {
    fn named(name: &str) -> Option<Self> {
        match name {
            "unorm10-10-10-2" => Some(Self::Packed),
            "unorm8x4-bgra" => Some(Self::Bgra),
            _ => Self::vector_named(name),
        }
    }

    /// Such as `float32x3`, or `float32` for one number.
    fn vector_named(name: &str) -> Option<Self> {
        let (scalar, count) = name.split_once('x').unwrap_or((name, "1"));
        let scalar = ScalarType::named(scalar)?;
        let count = count.parse().ok()?;
        if !(1..=4).contains(&count) {
            return None;
        }
        Some(Self::Vector { scalar, count })
    }

    pub(super) fn byte_count(self) -> usize {
        match self {
            Self::Vector { scalar, count } => scalar.byte_count() * count,
            Self::Bgra | Self::Packed => 4,
        }
    }

    /// The value at the start of `bytes`.
    pub(super) fn read(self, bytes: &[u8]) -> [f64; 4] {
        match self {
            Self::Vector { scalar, count } => scalar.read_vector(bytes, count),
            Self::Bgra => {
                let [blue, green, red, alpha] = ScalarType::Unorm8.read_vector(bytes, 4);
                [red, green, blue, alpha]
            }
            Self::Packed => {
                let word = u32::from_le_bytes(leading(bytes));
                let red = lowest_channel(word, 10);
                let green = lowest_channel(word >> 10, 10);
                let blue = lowest_channel(word >> 20, 10);
                let alpha = lowest_channel(word >> 30, 2);
                [red, green, blue, alpha]
            }
        }
    }
}

/// From 0 to 1.
fn lowest_channel(word: u32, bits: u32) -> f64 {
    let largest = (1 << bits) - 1;
    f64::from(word & largest) / f64::from(largest)
}
