//! `suggest`: prints assertions that hold on a frame. All that it prints is TOML, to be added to the case.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::exit::Exit;
use super::options::{Global, Overrides};
use super::printer::Printer;
use super::selection::OneCase;
use crate::base::problem::Result;
use crate::base::words::{one_line, plural};
use crate::results::{Suggestions, VERSION};
use crate::task::SuggestRequest;
use crate::worker;

#[derive(Args)]
pub(crate) struct SuggestArgs {
    /// A case, or a picture
    pub case: PathBuf,
    /// Which frame [default: the last]
    #[arg(long)]
    pub frame: Option<u32>,
    #[command(flatten)]
    pub overrides: Overrides,
}

pub(super) fn suggest(args: &SuggestArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let case = OneCase::find_or_picture(&args.case, &args.overrides, global)?;
    let request = SuggestRequest { frame: args.frame };
    let (answer, adapter) = worker::ask(request, &case.suite, &case.file, &case.setup)?;
    let mut suggestions = answer.reply;
    suggestions.notes.extend(answer.warnings);

    let toml = as_toml(&suggestions);
    printer.text(&toml);
    printer.json(&json!({
        "version": VERSION,
        "adapter": adapter,
        "toml": toml,
        "caught": suggestions.caught,
        "missed": suggestions.missed,
        "notes": suggestions.notes,
    }));
    Ok(Exit::SUCCESS)
}

fn as_toml(suggestions: &Suggestions) -> String {
    let caught = suggestions.caught.len();
    let faults = plural(caught + suggestions.missed.len(), "planted fault");
    let mut comments = vec![
        "These hold on the frame as it is now, right or wrong. Look at it before you keep them."
            .to_owned(),
        format!("They catch {caught} of {faults}."),
    ];
    if !suggestions.missed.is_empty() {
        comments.push(format!("They miss: {}.", suggestions.missed.join("; ")));
    }
    for note in &suggestions.notes {
        comments.push(format!("Note: {note}."));
    }

    // The blank line parts it from a case whose last line has no end.
    let mut text = String::from("\n");
    for comment in comments {
        text += &format!("# {}\n", one_line(&comment));
    }
    for assertion in &suggestions.assertions {
        text += &format!("\n{assertion}");
    }
    text
}
