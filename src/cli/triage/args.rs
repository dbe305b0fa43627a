//! The arguments of `triage`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::options::Overrides;

#[derive(Args)]
pub(crate) struct TriageArgs {
    /// An image, or a case
    pub subject: PathBuf,
    /// How it should look
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// How it looked before: a file, or a git revision of the golden or image
    #[arg(long, value_name = "FILE|REVISION")]
    pub before: Option<String>,
    /// Where the triptych and Markdown go [default: reports/triage/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The texture that the image was drawn from, to find wrong source offsets and bleeding
    #[arg(long, value_name = "FILE")]
    pub atlas: Vec<PathBuf>,
    /// Also write a case that fails on this fault
    #[arg(long)]
    pub starter: bool,
    #[command(flatten)]
    pub overrides: Overrides,
}
