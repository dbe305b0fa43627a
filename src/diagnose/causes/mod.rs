//! One hypothesis a file. Each estimates its parameters and predicts the image from the reference.

mod alpha;
mod bleed;
pub(super) mod cracks;
mod double_blend;
pub(super) mod edge_ties;
mod flip;
pub(super) mod offset;
mod scale;
pub(super) mod seam;
mod source_offset;
mod sprite_moved;
pub(super) mod stride;
pub(super) mod tone;

use super::pair::{FramePair, Proposal};

type Hypothesis = fn(&FramePair<'_>) -> Option<Proposal>;

/// Of two that explain as much, the earlier is named.
pub(super) const ALL: &[Hypothesis] = &[
    tone::propose,
    flip::propose,
    offset::propose,
    scale::propose,
    stride::propose,
    alpha::propose_blend_mode,
    bleed::propose,
    double_blend::propose,
    edge_ties::propose,
    offset::propose_part,
    sprite_moved::propose,
    source_offset::propose,
    seam::propose,
    alpha::propose_fringe,
    cracks::propose,
];

/// Those that move the whole frame, and may come with a change of its colours.
pub(super) const MOVES: &[Hypothesis] = &[
    flip::propose,
    offset::propose,
    scale::propose,
    stride::propose,
];
