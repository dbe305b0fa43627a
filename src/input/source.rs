//! A text file, however an editor saved it, and places in it.

use std::path::{Path, PathBuf};

use crate::base::problem::{Location, Problem, Result, Span, problem};
use crate::base::{limits, paths};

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
        Self::decode(path, &paths::read(path, limits::TEXT_BYTES)?)
    }

    /// UTF-8, unless a byte order mark says otherwise.
    pub(crate) fn decode(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        // Some exporters pad the end of a file.
        let text = text.trim_end_matches('\0');
        if let Some((before, _)) = text.split_once('\0') {
            let place = format!("{}:{}", paths::shown(path), before.split('\n').count());
            return Err(problem!(
                "{place}: the file holds NUL bytes, as UTF-16 without a byte order mark does"
            )
            .help("save it as UTF-8"));
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self {
            path: path.to_owned(),
            text,
            is_lossy,
        })
    }

    /// The same however the file was saved.
    pub(crate) fn digest(&self) -> String {
        paths::digest(self.text.as_bytes())
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = self.text[start..]
            .find('\n')
            .map_or(self.text.len(), |at| start + at);
        let end = self
            .text
            .floor_char_boundary(span.end.clamp(start, line_end));
        Location {
            file: paths::shown(&self.path),
            line: self.text[..start]
                .bytes()
                .filter(|&byte| byte == b'\n')
                .count()
                + 1,
            column: self.text[line_start..start].chars().count() + 1,
            width: self.text[start..end].chars().count().max(1),
            text: self.text[line_start..line_end].chars().take(400).collect(),
        }
    }

    /// Turns a problem's span into a place in this file.
    pub(crate) fn locate(&self, mut problem: Problem) -> Problem {
        if let Some(span) = problem.span.take().filter(|_| problem.location.is_none()) {
            problem.location = Some(Box::new(self.location(span)));
        }
        problem
    }
}
