//! Shows a change in the terminal, with its pictures if the terminal can draw them.

use std::io::IsTerminal;
use std::path::Path;

use super::state::ReviewState;
use crate::base::paths;
use crate::cli::printer::Printer;
use crate::golden::store::Golden;
use crate::picture::{Frame, decode};
use crate::report::folder::{AFTER, TRIPTYCH};
use crate::report::inline_picture;
use crate::report::terminal::{self, NOTE};
use crate::results::{CaseResult, PendingFrame};

/// Shows every frame that accepting the case would make a golden.
pub(super) fn show(state: &ReviewState, case: &CaseResult, printer: Printer) {
    printer.text(&terminal::details(case));

    for pending in &case.pending {
        let own_picture = own_picture(case, pending);
        let name = match own_picture {
            Some(name) => name.clone(),
            None => format!("{}/{TRIPTYCH}", case.name),
        };
        let Some(picture) = paths::below(&state.reports, &name) else {
            continue;
        };

        if pending.removes {
            printer.labelled(
                NOTE,
                "to be removed",
                &format!("the golden {}", pending.golden),
            );
        }
        // The details name the case's triptych, which is enough if it shows all that there is.
        if !pending.removes && (case.pending.len() > 1 || own_picture.is_some()) {
            let shown = paths::shown(&picture);
            let text = format!("{}.png, shown in {shown}", pending.golden);
            printer.labelled(NOTE, "to be accepted", &text);
        }

        if std::io::stdout().is_terminal()
            && let Some(drawing) = draw_in_terminal(state, case, pending, &picture)
        {
            Printer::raw(drawing.as_bytes());
        }
    }
}

/// The picture that shows this frame, unless the case's triptych does.
fn own_picture<'a>(case: &CaseResult, pending: &'a PendingFrame) -> Option<&'a String> {
    if let Some(triptych) = &pending.triptych {
        return Some(triptych);
    }
    // An older release's report gives no frame a triptych of its own, so there only its file tells.
    if pending.file != format!("{}/{AFTER}", case.name) {
        return Some(&pending.file);
    }
    None
}

/// The picture itself by a graphics protocol, or else the frames in coloured blocks.
fn draw_in_terminal(
    state: &ReviewState,
    case: &CaseResult,
    pending: &PendingFrame,
    picture: &Path,
) -> Option<String> {
    let png = std::fs::read(picture).ok()?;
    if let Some(sequence) = inline_picture::graphics(&png) {
        return Some(sequence);
    }
    if !has_true_color() {
        return None;
    }

    let after_path = paths::below(&state.reports, &pending.file)?;
    let after = decode::read(&after_path).ok()?;
    let before = current_golden(state, case, pending);
    let (_, columns) = console::Term::stdout().size();
    Some(inline_picture::blocks(
        before.as_ref(),
        &after,
        columns.into(),
    ))
}

fn has_true_color() -> bool {
    let depth = std::env::var("COLORTERM").unwrap_or_default();
    matches!(depth.as_str(), "truecolor" | "24bit") && console::colors_enabled()
}

fn current_golden(state: &ReviewState, case: &CaseResult, pending: &PendingFrame) -> Option<Frame> {
    let suite = state.suite_of(case).ok()?;
    let golden = Golden::named(&suite, &case.name, &pending.golden).ok()?;
    golden.read().ok()?
}
