//! The frame, or a part of it, has moved, grown or turned.

mod chance;
mod copy;
mod filter;
mod fit;
mod guesses;
mod part;
mod pieces;
mod sprite;
mod telling;
mod transform;
mod whole;
mod wording;

pub(crate) use part::{explain_scale_or_turn, explain_shift};
pub(crate) use pieces::explain_pieces;
pub(crate) use transform::resampled;
pub(crate) use whole::{adjustment, explain_frame};
pub(crate) use wording::offset_finding;
