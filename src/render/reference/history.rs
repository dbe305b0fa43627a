//! What happened to one pixel.

use serde::{Deserialize, Serialize};

pub(crate) use super::target::Fate;
use crate::color::Rgba;
use crate::geometry::Pixel;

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tap {
    pub level: usize,
    pub texel: Pixel,
    pub weight: f32,
    pub color: Rgba,
}
