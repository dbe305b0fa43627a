//! Asks a worker about a frame, and prints the answer.

use serde_json::json;

use super::{InspectArgs, colors, draws, history};
use crate::base::paths;
use crate::base::problem::Result;
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::selection::OneCase;
use crate::picture::contents::Line;
use crate::report::terminal::{self, GOOD};
use crate::results::VERSION;
use crate::task::InspectRequest;
use crate::worker;

pub(crate) fn inspect(args: &InspectArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let case = OneCase::find_or_picture(&args.case, &args.overrides, global)?;
    let rows = args.row.iter().copied().map(Line::Row);
    let columns = args.column.iter().copied().map(Line::Column);
    let request = InspectRequest {
        pixel: args.pixel,
        lines: rows.chain(columns).collect(),
        frame: args.frame,
        overlay: args.output.as_deref().map(paths::absolute),
    };
    let (answer, adapter) = worker::ask(request, &case.suite, &case.file, &case.setup)?;
    let inspection = answer.reply;

    if !adapter.is_none() {
        printer.text(&terminal::adapter(&adapter));
    }
    if let Some(pixel) = &inspection.pixel {
        printer.text(&history::describe(pixel, &inspection.draws, &adapter.name));
    } else if inspection.lines.is_empty() {
        printer.text(&draws::describe_all(&inspection.draws));
    }
    if let Some(census) = &inspection.colors {
        printer.text(&colors::describe_census(census, inspection.size));
    }
    for line in &inspection.lines {
        printer.text(&colors::describe_runs(line));
    }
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
        "size": inspection.size,
        "colors": inspection.colors,
        "lines": inspection.lines,
    }));
    Ok(Exit::SUCCESS)
}
