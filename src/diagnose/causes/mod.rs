//! The mechanisms, one a file. Each estimates its few numbers, predicts the image from the
//! reference, and says how much of the difference that prediction removes.

mod bleed;
mod blend_mode;
pub(super) mod cracks;
mod double_blend;
pub(super) mod edge_ties;
pub(super) mod flip;
mod fringe;
pub(super) mod motion;
pub(super) mod seam;
mod source_offset;
pub(super) mod stride;
pub(super) mod tone;

use super::Finding;
use super::measure::{FramePair, Region};
use crate::picture::Frame;

/// A mechanism that fits a region.
pub(super) struct Explanation {
    pub finding: Finding,
    /// The share of the region's difference that its prediction removes.
    pub removed: f32,
    /// The part of the region that it is about, if it leaves some separate changes out.
    pub covers: Option<Region>,
}

impl Explanation {
    fn new(removed: f32, finding: Finding) -> Self {
        Self {
            finding,
            removed,
            covers: None,
        }
    }

    /// `None` unless it removes at least `least`.
    fn if_at_least(least: f32, removed: f32, finding: Finding) -> Option<Self> {
        if removed < least {
            return None;
        }
        Some(Self::new(removed, finding))
    }
}

/// A mechanism that fits the whole frame.
pub(super) struct FrameExplanation {
    pub finding: Finding,
    /// The share of the frame's difference that its prediction removes.
    pub removed: f32,
    /// The reference as it would look with that fault.
    pub predicted: Frame,
    /// A rasteriser would have drawn the edges again, so they cannot be predicted to the pixel.
    pub redraws_edges: bool,
}

type Mechanism = fn(&FramePair<'_>, &Region) -> Option<Explanation>;

/// The first that fits is named, so those that assume least, or know most, come first.
pub(super) const OF_A_REGION: &[Mechanism] = &[
    blend_mode::explain,
    tone::explain_part,
    bleed::explain,
    double_blend::explain,
    edge_ties::explain,
    motion::explain_shift,
    flip::explain_part,
    source_offset::explain,
    motion::explain_scale_or_turn,
    motion::explain_pieces,
    fringe::explain,
    cracks::explain,
];
