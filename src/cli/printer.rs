//! Writes to standard output and standard error.
//!
//! A reader that goes away is no error: the exit code must still be right.

use std::io::Write;

use anstyle::Style;
use serde::Serialize;

use super::options::OutputFormat;
use crate::base::words::printable_json;
use crate::report::terminal;

/// A command gives it both its text and its JSON, and it prints the one that was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Printer {
    format: OutputFormat,
}

impl Printer {
    pub(crate) fn new(format: OutputFormat) -> Self {
        Self { format }
    }

    pub(crate) fn prints_json(self) -> bool {
        self.format == OutputFormat::Json
    }

    pub(crate) fn text(self, text: &str) {
        if self.prints_json() {
            return;
        }
        drop(anstream::stdout().write_all(text.as_bytes()));
        drop(std::io::stdout().flush());
    }

    /// One line of text, with its verb in the margin.
    pub(crate) fn status(self, style: Style, verb: &str, text: &str) {
        self.text(&terminal::status(style, verb, text));
    }

    /// Text that follows a label.
    pub(crate) fn labelled(self, style: Style, label: &str, text: &str) {
        self.text(&terminal::labelled(style, label, text));
    }

    pub(crate) fn json(self, document: &impl Serialize) {
        if !self.prints_json() {
            return;
        }
        let json = serde_json::to_string_pretty(document).unwrap_or_default();
        let text = printable_json(json) + "\n";
        Self::raw(text.as_bytes());
    }

    /// To standard output in either format, with any escape sequences left in.
    pub(crate) fn raw(bytes: &[u8]) {
        let mut stdout = std::io::stdout();
        if stdout.write_all(bytes).is_ok() {
            drop(stdout.flush());
        }
    }

    /// To standard error in either format.
    pub(crate) fn error(text: &str) {
        drop(anstream::stderr().write_all(text.as_bytes()));
    }
}
