//! What the shaders did at one pixel, and at the texels of earlier passes that it read.

use serde::{Deserialize, Serialize};

use crate::picture::geometry::Pixel;

/// JSON has no NaN or infinity, so those are the strings `"NaN"`, `"inf"` and `"-inf"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub(crate) struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() {
            serializer.serialize_f64(self.0)
        } else {
            serializer.collect_str(&self.0)
        }
    }
}

impl TryFrom<serde_json::Value> for Number {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        number.map(Self).ok_or("not a number")
    }
}

/// One pixel of the frame or of a target, up to the draw that read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Trace {
    /// `None` for the frame.
    pub target: Option<String>,
    pub layer: u32,
    pub mip: u32,
    pub at: Pixel,
    /// The place among the scene's draws of the one that read it.
    pub read_by: Option<usize>,
    /// Before any draw.
    pub first: Vec<Number>,
    pub steps: Vec<TraceStep>,
}

/// A draw that ran at the pixel, or a dispatch that changed it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TraceStep {
    pub draw: usize,
    /// It is false if every fragment failed the depth or the stencil test.
    pub reached: bool,
    pub fragments: Vec<Fragment>,
    /// What the target holds afterwards.
    pub stored: Vec<Number>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fragment {
    pub depth: Number,
    /// What the shader put out, before blending and rounding.
    pub output: Vec<Number>,
    /// It is known to be the last that passed its tests.
    pub last: bool,
    /// The first few of `read_count`.
    pub reads: Vec<TextureRead>,
    pub read_count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TextureRead {
    /// `None` if it is not known, or the draw left it out.
    pub texture: Option<String>,
    /// As the shader gave them: texels for a load, and otherwise from 0 to 1 or a direction.
    pub coordinates: Vec<Number>,
    /// The texel that they lie in, where that is certain. A filter also reads those around it.
    pub texel: Option<Pixel>,
    pub value: Vec<Number>,
}
