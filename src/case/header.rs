//! The top-level keys of a case.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::values::{ClearValue, Deferred, Literal, NamesOf};
use super::{GoldenMode, ToleranceKeys};
use crate::picture::geometry::Size;
use crate::picture::raw::RawLayout;
use crate::scene::Format;

/// The keys that are read once.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct About {
    /// What the case shows.
    pub description: Option<Literal>,
    /// Labels for `--tag`.
    #[serde(default)]
    pub tags: Vec<Literal>,
    /// How the frame is held against its golden.
    pub golden: Option<GoldenMode>,
    /// Keep a golden for each adapter.
    #[serde(default)]
    pub per_adapter: bool,
    /// What the golden comparison lets pass. Nothing by default.
    #[serde(default)]
    pub tolerance: ToleranceKeys,
    /// An image of how the frame should look, for the triptych.
    pub reference: Option<String>,
    /// Why the case is known to fail. If it passes, the run fails.
    pub xfail: Option<Literal>,
    /// Why the case is not run.
    pub skip: Option<Literal>,
    /// Draws a sequence of frames, and gives expressions `frame` and `time`.
    pub frames: Option<SequenceKeys>,
}

/// The keys that are read for every frame, since parameters may change them.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct FrameKeys {
    /// The frame's width and height. Optional with `image` or `renderer`.
    pub size: Option<Size>,
    /// The colour the frame starts as, or the numbers if its format has more than 8 bits. Opaque black by default.
    #[expect(dead_code, reason = "read once the format is known")]
    clear: Option<ClearValue>,
    /// How the frame is stored while it is drawn: a colour format that holds no integers.
    #[serde(default)]
    pub format: Format,
    /// Samples a pixel: 1 or 4.
    pub msaa: Option<u32>,
    /// The depth buffer's format: `depth16unorm`, `depth24plus`, `depth24plus-stencil8`, `depth32float` or `depth32float-stencil8`.
    #[schemars(with = "Option<NamesOf<DepthFormat>>")]
    pub depth_format: Option<DepthFormat>,
    /// The depth the buffer starts with: 1, or 0 under a camera with `reversed_z`.
    pub depth_clear: Option<f32>,
    /// Judge this image file instead of drawing.
    pub image: Option<String>,
    /// The layout of `image`, if it is a raw dump.
    pub raw: Option<RawLayout>,
    /// Judge the frame from this command of `rendercheck.toml` instead of drawing.
    pub renderer: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DepthFormat {
    Depth16Unorm,
    Depth24Plus,
    #[serde(rename = "depth24plus-stencil8")]
    Depth24PlusStencil8,
    Depth32Float,
    #[serde(rename = "depth32float-stencil8")]
    Depth32FloatStencil8,
}

/// The top-level tables that other modules read.
pub(crate) const SECTIONS: &[&str] = &[
    "params", "bug", "sweep", "camera", "texture", "draw", "expect",
];

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "Frames")]
pub(crate) struct SequenceKeys {
    /// How many frames to draw, numbered from 0.
    pub count: u32,
    /// Seconds between frames. 1/60 by default.
    pub dt: Option<f64>,
    /// The seed of `random()`.
    #[serde(default)]
    pub seed: u64,
    /// Recorded inputs: each has a `frame`, and new values for parameters from that frame on.
    #[serde(default)]
    pub inputs: Vec<BTreeMap<String, Deferred>>,
    /// The frames that have goldens: a list, or "all". The last one by default.
    pub golden: Option<GoldenFrames>,
    /// How many frames up to a failure the report keeps. 300 by default.
    pub keep: Option<u32>,
}

// The deserializer picks a variant by its name and the shape of the value.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub(crate) enum GoldenFrames {
    List(Vec<u32>),
    Scalar(AllFrames),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(crate) enum AllFrames {
    All,
}
