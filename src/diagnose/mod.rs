//! Says why two frames differ, or what is wrong with one. Pure functions of frames.

mod align;
mod cause;
mod causes;
mod describe;
mod evidence;
mod explain;
mod finding;
mod frames;
mod headline;
mod high_range;
mod hints;
mod lone;
mod measure;
mod notes;
mod structure;
#[cfg(test)]
mod tests;

pub(crate) use align::Alignment;
pub(crate) use causes::motion::resampled;
pub(crate) use evidence::evidence;
pub(crate) use finding::{Diagnosis, Finding, Noise};
pub(crate) use frames::{gaps, pair, pair_within};
pub(crate) use headline::{headline, telling};
pub(crate) use hints::{
    Alpha, BlendExchange, ChangeKind, Hints, SceneChange, SceneFacts, Setting, StrayTexel,
};
pub(crate) use lone::{lone, seams_across};
pub(crate) use structure::{Harmless, StructureJudgement};
