//! What became of a case and of a run. Plain data: every report is a view of it.

mod adapter;
mod case;
mod check;
mod evidence;
mod groups;
mod inspection;
mod memory;
mod run;
mod setting;
mod shard;
mod sidecar;
mod suggestion;
mod sweep;
mod trace;
mod weakness;

pub(crate) use adapter::AdapterInfo;
pub(crate) use case::{CaseResult, Status};
pub(crate) use check::{Check, CheckKind, GoldenFigures, JudgedTarget, Measured, Verdict};
pub(crate) use evidence::{Blessed, Evidence, FolderRecord, PendingFrame};
pub(crate) use groups::Group;
pub(crate) use inspection::{
    ColorCensus, DrawSummary, Fate, Inspection, LineRuns, PixelHistory, Tap, Touch,
};
pub(crate) use memory::Memory;
pub(crate) use run::{Results, VERSION};
pub(crate) use setting::Setting;
pub(crate) use shard::{Provenance, Shard};
pub(crate) use sidecar::{Sidecar, TargetRecord};
pub(crate) use suggestion::Suggestions;
pub(crate) use sweep::{Plot, Ranges, SweepResult};
pub(crate) use trace::{Fragment, Number, TextureRead, Trace, TraceStep};
pub(crate) use weakness::{Weakness, WeaknessKind};
