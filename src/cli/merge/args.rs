//! The arguments of `merge`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::options::ForCi;

#[derive(Args)]
pub(crate) struct MergeArgs {
    /// The shards' reports folders
    #[arg(required = true)]
    pub shards: Vec<PathBuf>,
    /// The folder of the joined report
    #[arg(short, long, value_name = "DIR", default_value = "reports")]
    pub out: PathBuf,
    #[command(flatten)]
    pub ci: ForCi,
}
