//! The arguments of `run`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;

use crate::cli::options::{ForCi, Overrides, Selection};
use crate::results::Setting;

#[derive(Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Judge this image instead of drawing the one case named
    #[arg(
        long,
        value_name = "FILE",
        conflicts_with_all = ["sweep", "bug", "search", "samples", "repeat", "images"]
    )]
    pub image: Option<PathBuf>,
    /// Sweep a parameter over a range, or over a list as name=a,b,c
    #[arg(long, value_name = "NAME=FROM..TO:STEP")]
    pub sweep: Vec<Setting>,
    /// Cover each swept range with this many random values
    #[arg(long, value_name = "N", conflicts_with = "search")]
    pub samples: Option<u64>,
    /// The seed of those values
    #[arg(long)]
    pub seed: Option<u64>,
    /// Cover each swept range where edges and texel borders cross pixel centres
    #[arg(long)]
    pub search: bool,
    /// Draw each case this many times, and fail those that vary
    #[arg(long, value_name = "N")]
    pub repeat: Option<NonZeroU32>,
    /// Give the verdicts and their pictures, and look for no cause
    #[arg(long)]
    pub no_diagnosis: bool,
    /// Save each failure as a replay bundle
    #[arg(long)]
    pub bundle: bool,
    /// Run again whatever a saved file affects
    #[arg(long)]
    pub watch: bool,
    /// For `git bisect run`: exit 125, which skips the commit, where something could not be checked
    #[arg(long, conflicts_with = "watch")]
    pub bisect: bool,
    /// Show where the time and memory went, and write reports/trace.json for Perfetto
    #[arg(long)]
    pub timings: bool,
    #[command(flatten)]
    pub ci: ForCi,
}
