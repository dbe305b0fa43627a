//! A text file, however an editor saved it, and places in it.

use std::path::{Path, PathBuf};

use crate::problem::{Location, Problem, Result, Span, problem};
use crate::{limits, paths};

#[derive(Debug)]
pub(crate) struct Source {
    pub path: PathBuf,
    /// UTF-8 with `\n` line ends and no byte order mark.
    pub text: String,
}

impl Source {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::decode(path, paths::read(path, limits::TEXT_BYTES)?)
    }

    pub(crate) fn decode(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let not_text = |line: usize| {
            problem!("{}:{line}: the file is neither UTF-8 nor UTF-16", paths::shown(path)).help("save it as UTF-8")
        };
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let (pairs, rest) = bytes.as_chunks::<2>();
            let units: Vec<u16> = pairs.iter().map(|&pair| unit(pair)).collect();
            String::from_utf16(&units).ok().filter(|_| rest.is_empty()).ok_or_else(|| not_text(1))
        };
        let mut text = match bytes[..] {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(u16::from_le_bytes)?,
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(u16::from_be_bytes)?,
            _ => String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                not_text(valid.split(|&byte| byte == b'\n').count())
            })?,
        };
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(Self { path: path.to_owned(), text })
    }

    pub(crate) fn location(&self, span: Span) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |at| start + at);
        let end = self.text.floor_char_boundary(span.end.clamp(start, line_end));
        Location {
            file: paths::shown(&self.path),
            line: self.text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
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
