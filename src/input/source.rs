//! A text file, however an editor saved it, and places in it.

use std::path::{Path, PathBuf};

use crate::base::problem::{Location, Problem, Result, Span, problem};
use crate::base::{limits, paths};

/// A location carries no more of its line than this.
const MOST_CHARACTERS_QUOTED: usize = 400;

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// UTF-8 with `\n` line ends and no byte order mark.
    pub text: String,
    /// Some bytes were not text, and U+FFFD stands in their place. That is harmless in a comment.
    pub is_lossy: bool,
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = paths::read(path, limits::TEXT_BYTES)?;
        Self::decode(path, &bytes)
    }

    /// UTF-8, unless a byte order mark says otherwise.
    pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);

        // Some exporters pad the end of a file.
        let text = text.trim_end_matches('\0');
        if let Some(first_nul) = text.find('\0') {
            let file = paths::shown(path);
            let line = line_number(text, first_nul);
            let problem = problem!(
                "{file}:{line}: the file holds NUL bytes, as UTF-16 without a byte order mark does"
            );
            return Err(problem.help("save it as UTF-8"));
        }

        Ok(Self {
            path: path.to_owned(),
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
            is_lossy,
        })
    }

    /// The same however the file was saved.
    pub(crate) fn digest(&self) -> String {
        paths::digest(self.text.as_bytes())
    }

    /// A span over several lines is cut at the end of its first.
    pub(crate) fn location(&self, span: Span) -> Location {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = match text[..start].rfind('\n') {
            Some(line_break) => line_break + 1,
            None => 0,
        };
        let line_end = match text[start..].find('\n') {
            Some(length) => start + length,
            None => text.len(),
        };
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));

        let line = &text[line_start..line_end];
        Location {
            file: paths::shown(&self.path),
            line: line_number(text, start),
            column: text[line_start..start].chars().count() + 1,
            width: text[start..end].chars().count().max(1),
            text: line.chars().take(MOST_CHARACTERS_QUOTED).collect(),
        }
    }

    /// Turns a problem's span into a place in this file.
    pub(crate) fn locate(&self, mut problem: Problem) -> Problem {
        let Some(span) = problem.span.take() else {
            return problem;
        };
        if problem.location.is_none() {
            problem.location = Some(Box::new(self.location(span)));
        }
        problem
    }
}

/// The line that holds the byte at `offset`, from 1.
fn line_number(text: &str, offset: usize) -> usize {
    let line_breaks = text[..offset].bytes().filter(|&byte| byte == b'\n');
    line_breaks.count() + 1
}
