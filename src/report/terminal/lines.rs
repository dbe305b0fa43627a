//! The styles, and the few shapes of line that all output is made of.

use anstyle::{AnsiColor, Style};

use crate::base::problem::{Location, Problem};
use crate::base::words::{one_line, printable};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const NOTE: Style = AnsiColor::Cyan.on_default().bold();
pub(super) const BOLD: Style = Style::new().bold();
const GUTTER: Style = AnsiColor::Blue.on_default().bold();

/// A longer span is underlined at its start only.
const MOST_CARETS: usize = 100;

/// A verb in cargo's right-aligned column, then one line of text.
pub(crate) fn status(style: Style, verb: &str, text: &str) -> String {
    format!("{style}{verb:>12}{style:#} {}\n", one_line(text))
}

/// `label: text`, with further lines indented so that none can pose as a line of ours.
pub(crate) fn labelled(style: Style, label: &str, text: &str) -> String {
    let text = printable(text).replace('\n', "\n    ");
    format!("{style}{label}{style:#}: {text}\n")
}

pub(super) fn indented(text: &str) -> String {
    let mut indented = String::new();
    for line in printable(text).lines() {
        indented += &format!("    {line}\n");
    }
    indented
}

/// The place, its line of source, and carets under the span.
pub(super) fn snippet(location: &Location) -> String {
    let place = one_line(&location.to_string());
    let number = location.line.to_string();
    let pad = " ".repeat(number.len());
    let source = printable(&location.text);

    let mut text = format!("{pad}{GUTTER}-->{GUTTER:#} {place}\n");
    text += &format!("{GUTTER}{number} |{GUTTER:#} {source}\n");
    text += &format!(
        "{pad} {GUTTER}|{GUTTER:#} {BAD}{}{BAD:#}\n",
        underline(location)
    );
    text
}

fn underline(location: &Location) -> String {
    let characters_before = location.column.saturating_sub(1);
    let before: String = location.text.chars().take(characters_before).collect();
    // A character may take more of the terminal's columns than one.
    let indent = console::measure_text_width(&printable(&before));
    let carets = location.width.clamp(1, MOST_CARETS);
    " ".repeat(indent) + &"^".repeat(carets)
}

pub(crate) fn problem(level: &str, problem: &Problem) -> String {
    let mut text = labelled(BAD, level, &problem.message);
    if let Some(location) = &problem.location {
        text += &snippet(location);
    }
    if let Some(help) = &problem.help {
        text += &labelled(NOTE, "help", help);
    }
    text
}
