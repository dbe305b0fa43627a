//! Holds a case's frames against all that it asks of them. It needs renderers, and no worker process.

mod assertions;
pub(crate) mod audit;
pub(crate) mod bless;
mod bug;
pub(crate) mod evidence;
pub(crate) mod expect;
mod frames;
mod goldens;
pub(crate) mod inspect;
mod judgement;
mod options;
mod other_case;
pub(crate) mod panels;
mod playback;
mod repeat;
pub(crate) mod replay;
mod scene_changes;
mod scene_facts;
mod stream;
mod sweep;
#[cfg(test)]
mod tests;
mod xfail;

pub(crate) use frames::{CaseFrame, FrameSource, GivenFrame, Progress, Sources};
pub(crate) use goldens::GoldenCheck;
pub(crate) use judgement::{Judge, Judgement};
pub(crate) use options::{JudgeOptions, Purpose};
pub(crate) use playback::Playback;
pub(crate) use stream::BATCH_WEIGHT;
