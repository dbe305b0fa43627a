//! Holds a case's frames against all that it asks of them. It needs renderers, and no worker process.

mod assertions;
pub(crate) mod audit;
pub(crate) mod bless;
mod bug;
mod calls;
pub(crate) mod evidence;
pub(crate) mod expect;
mod frames;
mod goldens;
pub(crate) mod inspect;
mod judgement;
mod moments;
mod not_finite;
mod options;
mod other_case;
pub(crate) mod panels;
mod playback;
mod repeat;
pub(crate) mod replay;
mod scene_changes;
mod scene_facts;
mod stream;
pub(crate) mod suggest;
mod sweep;
mod target_changes;
pub(crate) mod targets;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod versions;
mod xfail;

pub(crate) use frames::{CaseFrame, FrameSource, GivenFrame, Progress, Sources};
pub(crate) use goldens::{Destination, GoldenCheck};
pub(crate) use judgement::{Judge, Judgement};
pub(crate) use options::{JudgeOptions, Purpose};
pub(crate) use playback::Playback;
