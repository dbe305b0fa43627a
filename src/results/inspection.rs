//! What a scene draws where, and what happened to one pixel.

use serde::{Deserialize, Serialize};

use super::{Number, Trace};
use crate::picture::color::Rgba;
use crate::picture::contents::{ColorShare, Line, Run};
use crate::picture::geometry::{Pixel, Size};
use crate::scene::Primitive;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DrawSummary {
    pub name: Option<String>,
    pub kind: String,
    pub line: usize,
    /// The file of that line, if it is one that the case extends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub primitive: Primitive,
    pub vertices: usize,
    pub primitives: usize,
    pub target: Option<String>,
    pub texture: Option<String>,
    pub shader: Option<String>,
    pub blend: String,
    /// `[x, y, width, height]` in pixels; absent if only the user's vertex shader knows.
    pub bounds: Option<[f64; 4]>,
    /// Column-major.
    pub transform: [f32; 16],
    pub view_projection: [f32; 16],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    pub draws: Vec<DrawSummary>,
    pub overlay: Option<String>,
    pub pixel: Option<PixelHistory>,
    pub size: Size,
    /// For a frame that was drawn elsewhere, if nothing else was asked.
    pub colors: Option<ColorCensus>,
    pub lines: Vec<LineRuns>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ColorCensus {
    pub count: usize,
    pub commonest: Vec<ColorShare>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LineRuns {
    #[serde(flatten)]
    pub line: Line,
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PixelHistory {
    pub at: Pixel,
    /// `None` for a frame that was drawn elsewhere, of which only the colour is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clear: Option<Rgba>,
    /// As the reference rasteriser has it.
    pub touches: Vec<Touch>,
    /// As the adapter drew it.
    pub color: Rgba,
    /// What `color` stands for, in a frame of floats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floats: Option<[Number; 4]>,
    /// As the adapter ran the shaders: this pixel, then the texels of targets that it came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<Trace>,
}

/// A primitive that touched the pixel or just missed it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Touch {
    /// Places in the scene's draws, and in that draw's primitives.
    pub draw: usize,
    pub primitive: usize,
    /// Pixels from the pixel's centre to the nearest edge; negative outside.
    pub edge_distance: f64,
    pub fate: Fate,
    pub samples_covered: usize,
    pub depth: f64,
    pub uv: Option<[f64; 2]>,
    pub texels: Vec<Tap>,
    /// What the shader gave, from 0 to 1.
    pub source: [f32; 4],
    /// The first covered sample, before and after the blend.
    pub before: Rgba,
    pub after: Rgba,
}

/// A texel that a pixel read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tap {
    pub level: usize,
    pub texel: Pixel,
    pub weight: f32,
    pub color: Rgba,
}

/// What became of a primitive at a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fate {
    Drawn,
    Missed,
    Culled,
    Scissored,
    StencilFailed,
    DepthFailed,
    /// Too close to the depth already there for every driver to agree.
    Undecided,
}
