//! How strictly a frame is held against its golden.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::PixelAllowance;
use crate::base::problem::{Result, problem};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Mode")]
pub(crate) enum GoldenMode {
    /// Every stored value must be the same.
    #[default]
    Exact,
    /// Also forgives what the graphics specifications leave to the driver.
    Portable,
    /// Forgives rounding and scattered coverage along edges, on anyone's frames.
    Structural,
    /// Forgives what the FLIP metric says a viewer would not see.
    Perceptual,
    /// No golden; only the assertions count.
    #[cfg_attr(feature = "cli", value(skip))]
    Off,
}

/// What one place says of the tolerance. A key that it leaves out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Tolerance")]
pub(crate) struct ToleranceKeys {
    /// Levels of 255 that any pixel may differ by.
    pub channel: Option<u32>,
    /// How many pixels may exceed that: a number, or a share of those compared such as "0.1%".
    pub pixels: Option<PixelAllowance>,
    /// Rectangles that are not compared.
    pub ignore: Option<Vec<[u32; 4]>>,
    /// Rows and columns that the frame may have more or fewer of, at its right and bottom.
    pub size: Option<u32>,
    /// For a perceptual golden, the largest FLIP error a pixel may have, from 0 to 1. 0.1 by default.
    pub flip: Option<f32>,
}

/// What a comparison lets pass. Nothing by default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tolerance {
    pub channel: u32,
    pub pixels: PixelAllowance,
    pub ignore: Vec<[u32; 4]>,
    pub size: u32,
    pub flip: Option<f32>,
}

impl ToleranceKeys {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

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

impl Tolerance {
    pub(crate) fn apply(&mut self, keys: &ToleranceKeys) {
        self.channel = keys.channel.unwrap_or(self.channel);
        self.pixels = keys.pixels.unwrap_or(self.pixels);
        self.size = keys.size.unwrap_or(self.size);
        self.flip = keys.flip.or(self.flip);
        if let Some(ignore) = &keys.ignore {
            self.ignore.clone_from(ignore);
        }
    }
}
