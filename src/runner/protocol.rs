//! What the main process and a worker say to each other, one JSON line at a time.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::case::Moment;
use crate::geometry::Pixel;
use crate::golden::accept::Terms;
use crate::input::params::Setting;
use crate::outcome::Outcome;
use crate::render::adapter::{AdapterChoice, AdapterInfo};
use crate::replay::Unpacked;
use crate::suite::discover::CaseFile;
use crate::sweep::Strategy;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Task {
    #[default]
    Run,
    Bless(Terms),
    /// With no moment given, the case's last frame.
    Render {
        output: PathBuf,
        triptych: bool,
        frame: Option<u32>,
    },
    Replay {
        output: PathBuf,
        moment: Moment,
    },
    Triage {
        out: PathBuf,
        before: Option<String>,
        reference: Option<PathBuf>,
    },
    Audit,
    Inspect {
        pixel: Option<Pixel>,
        frame: Option<u32>,
        /// By default, in the reports folder.
        overlay: Option<PathBuf>,
    },
    /// Only opens the adapter.
    Probe,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Options {
    pub task: Task,
    pub adapter: Option<AdapterChoice>,
    pub timeout: Option<f64>,
    pub settings: Vec<Setting>,
    /// Draw with `[bug]` put back.
    pub bug: bool,
    pub image: Option<PathBuf>,
    pub tags: Vec<String>,
    pub sweeps: Vec<Setting>,
    pub strategy: Strategy,
    /// Further times to draw each case.
    pub repeats: u32,
    pub bundle: bool,
    pub timings: bool,
    pub list_inputs: bool,
    pub verbosity: u8,
    /// The cases come from this bundle, not from a suite on disk.
    pub unpacked: Option<Unpacked>,
}

impl Options {
    /// Whether `--tag` lets a case with these tags through.
    pub(crate) fn selects(&self, tags: &[String]) -> bool {
        self.tags.is_empty() || tags.iter().any(|tag| self.tags.contains(tag))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Order {
    pub root: PathBuf,
    pub options: Options,
    pub cases: Vec<CaseFile>,
}

/// Numbers are places in [`Order::cases`].
#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    Adapter(AdapterInfo),
    /// The worker is busy with this case alone, and making progress.
    Alive(usize),
    /// An external renderer's process and the seconds it may take; `None` once it has ended.
    Child(Option<(u32, f64)>),
    /// `None` if a tag filter left the case out.
    Done(usize, Option<Box<Outcome>>),
}
