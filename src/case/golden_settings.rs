//! How strictly a frame is held against its golden.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::problem::{Result, problem};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Mode")]
pub(crate) enum GoldenMode {
    /// Every stored value must be the same.
    #[default]
    Exact,
    /// Also forgives what the graphics specifications leave to the driver.
    Portable,
    /// Forgives what the FLIP metric says a viewer would not see.
    Perceptual,
    /// No golden; only the assertions count.
    Off,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Tolerance {
    /// Levels of 255 that any pixel may differ by.
    pub channel: u32,
    /// How many pixels may exceed that.
    pub pixels: u32,
    /// Rectangles that are not compared.
    pub ignore: Vec<[u32; 4]>,
    /// For a perceptual golden, the largest FLIP error a pixel may have, from 0 to 1. 0.1 by default.
    pub flip: Option<f32>,
}

impl Tolerance {
    pub(crate) fn validate(&self, mode: GoldenMode) -> Result<()> {
        let Some(flip) = self.flip else {
            return Ok(());
        };
        if mode != GoldenMode::Perceptual {
            return Err(problem!("`flip` needs golden = \"perceptual\""));
        }
        if !(0.0..1.0).contains(&flip) {
            return Err(problem!("`flip` must be at least 0 and less than 1"));
        }
        Ok(())
    }
}
