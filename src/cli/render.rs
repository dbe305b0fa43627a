//! `render`: writes a case's frame, and checks nothing.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::exit::Exit;
use super::options::{Global, Overrides};
use super::printer::Printer;
use super::selection::OneCase;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::report::terminal::{self, GOOD};
use crate::results::VERSION;
use crate::task::RenderRequest;
use crate::worker;

#[derive(Args)]
pub(crate) struct RenderArgs {
    pub case: PathBuf,
    /// The file to write: a PNG, or an EXR for floats
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Write the triptych instead
    #[arg(long)]
    pub triptych: bool,
    /// Which frame [default: the last]
    #[arg(long)]
    pub frame: Option<u32>,
}

pub(super) fn render(args: &RenderArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let output = paths::absolute(&args.output);
    let shown = paths::shown(&output);
    if !paths::has_extension(&output, "png") && !paths::has_extension(&output, "exr") {
        return Err(problem!(
            "frames are written as PNG or OpenEXR, but {shown} is not named .png or .exr"
        ));
    }

    let case = OneCase::find(&args.case, &args.overrides, global)?;
    let request = RenderRequest {
        output,
        triptych: args.triptych,
        frame: args.frame,
    };
    let (answer, adapter) = worker::ask(request, &case.suite, &case.file, &case.setup)?;

    let remarks = terminal::remarks(&case.file.name, &answer.warnings, &answer.log);
    printer.text(&terminal::adapter(&adapter));
    printer.text(&remarks);
    printer.status(GOOD, "Wrote", &shown);

    printer.json(&json!({
        "version": VERSION,
        "adapter": adapter,
        "output": shown,
    }));
    Ok(Exit::SUCCESS)
}
