//! The arguments of `inspect`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::options::Overrides;
use crate::picture::geometry::Pixel;

#[derive(Args)]
pub(crate) struct InspectArgs {
    pub case: PathBuf,
    /// The pixel whose history to show
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel)]
    pub pixel: Option<Pixel>,
    /// Which frame [default: the last]
    #[arg(long)]
    pub frame: Option<u32>,
    /// Where the overlay goes [default: reports/inspect/NAME.png]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

fn parse_pixel(text: &str) -> Result<Pixel, &'static str> {
    const HELP: &str = "write it as X,Y, in whole pixels from 0";

    // It may be pasted from a message or from JSON, brackets and all.
    let bare = text.trim().trim_matches(['(', ')', '[', ']']);
    let (x, y) = bare.split_once(',').ok_or(HELP)?;
    let x = x.trim().parse().or(Err(HELP))?;
    let y = y.trim().parse().or(Err(HELP))?;
    Ok(Pixel::new(x, y))
}
