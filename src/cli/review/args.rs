//! The arguments of `review`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::folder_args::FolderArgs;

#[derive(Args)]
pub(crate) struct ReviewArgs {
    /// A folder of the suite [default: the working folder]
    pub suite: Option<PathBuf>,
    /// Review in the report, through a server on this machine only
    #[arg(long)]
    pub serve: bool,
    /// The server's port [default: any free one]
    #[arg(long, requires = "serve")]
    pub port: Option<u16>,
    /// Review this reports folder instead of the suite's
    #[arg(long, value_name = "REPORTS")]
    pub from: Option<PathBuf>,
    /// Why, for the sidecars
    #[arg(long)]
    pub reason: Option<String>,
    #[command(flatten)]
    pub folder: FolderArgs,
}
