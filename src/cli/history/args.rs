//! The arguments of `history`.

use std::num::NonZeroU8;
use std::path::PathBuf;

use clap::Args;

use crate::cli::folder_args::FolderArgs;

#[derive(Args)]
pub(crate) struct HistoryArgs {
    /// A case, or any picture that git tracks
    pub case: PathBuf,
    /// The golden of which frame [default: the last]
    #[arg(long)]
    pub frame: Option<u32>,
    /// How many of the latest commits
    #[arg(long, value_name = "N", default_value = "12")]
    pub limit: NonZeroU8,
    /// Where the strip of pictures goes [default: reports/history/NAME.png]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub folder: FolderArgs,
}
