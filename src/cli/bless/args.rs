//! The arguments of `bless`.

use std::fs::File;
use std::path::PathBuf;

use clap::Args;

use crate::case::suite::Suite;
use crate::cli::lock::lock_reports;
use crate::cli::options::Selection;

#[derive(Args)]
pub(crate) struct BlessArgs {
    #[command(flatten)]
    pub selection: Selection,
    /// Say what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Why, for the sidecar
    #[arg(long)]
    pub reason: Option<String>,
    /// Also remove goldens whose case file or frame is gone
    #[arg(long)]
    pub prune: bool,
    /// Accept the frames in this reports folder instead of drawing
    #[arg(long, value_name = "REPORTS", conflicts_with = "image")]
    pub from: Option<PathBuf>,
    /// Accept this image for the one case named
    #[arg(long, value_name = "FILE", conflicts_with = "images")]
    pub image: Option<PathBuf>,
    /// Bless even if assertions fail or the old golden is unreadable; prune pictures that no bless wrote
    #[arg(long)]
    pub force: bool,
}

impl BlessArgs {
    /// A dry run takes no lock, since taking one writes a file.
    pub(super) fn lock(&self, suite: &Suite) -> Option<File> {
        if self.dry_run {
            return None;
        }
        lock_reports(&suite.reports)
    }
}
