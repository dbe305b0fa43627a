//! The arguments of `inspect`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::options::{Overrides, whole_numbers};
use crate::picture::geometry::Pixel;

#[derive(Args)]
pub(crate) struct InspectArgs {
    /// A case, or a picture
    pub case: PathBuf,
    /// The pixel whose colour to show, with its history if the case is drawn here
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel)]
    pub pixel: Option<Pixel>,
    /// List the runs of one colour along this row; may be repeated
    #[arg(long, value_name = "Y")]
    pub row: Vec<u32>,
    /// The same down this column
    #[arg(long, value_name = "X")]
    pub column: Vec<u32>,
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
    let [x, y] = whole_numbers(text).ok_or("write it as X,Y, in whole pixels from 0")?;
    Ok(Pixel::new(x, y))
}
