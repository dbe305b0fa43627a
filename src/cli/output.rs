//! Standard output. A reader that goes away is no error: the exit code must still be right.

use std::io::Write;

use super::args::OutputFormat;

#[derive(Clone, Copy)]
pub(super) struct Output(pub OutputFormat);

impl Output {
    /// For people; dropped under `--format json`.
    pub(super) fn text(self, text: &str) {
        if self.0 == OutputFormat::Text {
            drop(anstream::stdout().write_all(text.as_bytes()));
            drop(std::io::stdout().flush());
        }
    }

    pub(super) fn json(self, document: &impl serde::Serialize) {
        if self.0 == OutputFormat::Json {
            let json = serde_json::to_string_pretty(document).unwrap_or_default();
            Self::raw((crate::base::words::printable_json(json) + "\n").as_bytes());
        }
    }

    pub(super) fn raw(bytes: &[u8]) {
        drop(
            std::io::stdout()
                .write_all(bytes)
                .and_then(|()| std::io::stdout().flush()),
        );
    }

    pub(super) fn error(text: &str) {
        drop(anstream::stderr().write_all(text.as_bytes()));
    }
}
