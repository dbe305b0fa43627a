//! The arguments of `compare`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::tolerance_args::ToleranceArgs;

#[derive(Args)]
pub(crate) struct CompareArgs {
    /// The image or folder that is right
    pub a: PathBuf,
    /// The one to hold against it
    pub b: PathBuf,
    /// Write a triptych and a difference picture for each pair that differs
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Give the verdict alone, which is quicker
    #[arg(long)]
    pub no_diagnosis: bool,
    #[command(flatten)]
    pub tolerance: ToleranceArgs,
}
