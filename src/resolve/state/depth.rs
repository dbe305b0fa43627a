//! A draw's `depth`.

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{CompareFunction, DepthBiasState};

use crate::case::values::NamesOf;
use crate::scene::state::Depth;

// The deserializer picks a variant by its name and the shape of the value.
#[derive(Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum DepthKeys {
    Bool(bool),
    Scalar(#[schemars(with = "NamesOf<CompareFunction>")] CompareFunction),
    Table(DepthTable),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct DepthTable {
    /// `less` by default, or `greater` under `reversed_z`.
    #[schemars(with = "Option<NamesOf<CompareFunction>>")]
    compare: Option<CompareFunction>,
    /// Whether passing fragments write their depth. True by default.
    write: Option<bool>,
    /// Added to the depth, in the buffer's smallest steps.
    bias: i32,
    /// Added to the depth, times the triangle's depth slope.
    slope_bias: f32,
    /// The largest bias, or 0 for no limit.
    bias_clamp: f32,
}

impl DepthKeys {
    /// `None` if there is no depth test.
    pub(crate) fn resolve(&self, default_compare: CompareFunction) -> Option<Depth> {
        match self {
            Self::Bool(false) => None,
            Self::Bool(true) => Some(DepthTable::default().resolve(default_compare)),
            Self::Scalar(compare) => Some(DepthTable::default().resolve(*compare)),
            Self::Table(table) => Some(table.resolve(default_compare)),
        }
    }
}

impl DepthTable {
    fn resolve(&self, default_compare: CompareFunction) -> Depth {
        Depth {
            compare: self.compare.unwrap_or(default_compare),
            write: self.write.unwrap_or(true),
            bias: DepthBiasState {
                constant: self.bias,
                slope_scale: self.slope_bias,
                clamp: self.bias_clamp,
            },
        }
    }
}
