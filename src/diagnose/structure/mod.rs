//! What a structural golden holds to be more than noise.
//!
//! The diagnosis weighs whole regions, so it overlooks a small or faint change amid much noise.
//! Each file here looks for one kind of those, pixel by pixel and to the level.

mod blots;
mod judgement;
mod lines;
mod marks;
mod moves;
mod overlooked;
mod runs;
mod smoothing;
mod strays;
mod tone;

pub(crate) use judgement::{Harmless, StructureJudgement};
pub(super) use overlooked::add_overlooked;
