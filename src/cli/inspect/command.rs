//! Asks a worker about a frame, and prints the answer.

use serde_json::json;

use super::{InspectArgs, draws, history};
use crate::base::paths;
use crate::base::problem::Result;
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::selection::OneCase;
use crate::report::terminal::{self, GOOD};
use crate::results::VERSION;
use crate::task::InspectRequest;
use crate::worker;

pub(crate) fn inspect(args: &InspectArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let case = OneCase::find(&args.case, &args.overrides, global)?;
    let request = InspectRequest {
        pixel: args.pixel,
        frame: args.frame,
        overlay: args.output.as_deref().map(paths::absolute),
    };
    let (answer, adapter) = worker::ask(request, &case.suite, &case.file, &case.setup)?;
    let inspection = answer.reply;

    let text = match &inspection.pixel {
        Some(pixel) => history::describe(pixel, &inspection.draws, &adapter.name),
        None => draws::describe_all(&inspection.draws),
    };
    printer.text(&terminal::adapter(&adapter));
    printer.text(&text);
    if let Some(overlay) = &inspection.overlay {
        printer.status(GOOD, "Overlay", overlay);
    }

    // `json!` widens each `f32` to an `f64`. A struct in its place would print other digits.
    printer.json(&json!({
        "version": VERSION,
        "adapter": adapter,
        "draws": inspection.draws,
        "pixel": inspection.pixel,
        "overlay": inspection.overlay,
    }));
    Ok(Exit::SUCCESS)
}
