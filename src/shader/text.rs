//! Shader text put together from several files, which remembers where each line came from.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::base::limits;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::input::params::in_identifier;
use crate::input::source::Source;

#[derive(Clone)]
pub(super) struct SourceLine {
    pub text: String,
    source: Rc<Source>,
    /// Where the line starts in its source.
    start: usize,
}

impl SourceLine {
    pub(super) fn blame(&self, problem: Problem) -> Problem {
        let indent = self.text.len() - self.text.trim_start().len();
        self.blame_part(problem, indent, usize::MAX / 2)
    }

    fn blame_part(&self, problem: Problem, column: usize, width: usize) -> Problem {
        let length = self.source.text[self.start..]
            .lines()
            .next()
            .map_or(0, str::len);
        let start = self.start + column.min(length.saturating_sub(1));
        self.source.locate(Problem {
            span: Some((start..start + width.max(1)).into()),
            ..problem
        })
    }
}

pub(super) fn lines_of(source: &Rc<Source>) -> Vec<SourceLine> {
    let mut start = 0;
    let line = |text: &str| {
        let line = SourceLine {
            text: text.to_owned(),
            source: source.clone(),
            start,
        };
        start += text.len() + 1;
        line
    };
    source.text.split('\n').map(line).collect()
}

pub(super) fn joined(lines: &[SourceLine]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

/// Points a problem at the user's line behind a range of [`joined`] text.
pub(super) fn blame(
    lines: &[SourceLine],
    range: Option<std::ops::Range<usize>>,
    problem: Problem,
) -> Problem {
    let Some(range) = range else { return problem };
    let mut start = 0;
    for line in lines {
        if range.start <= start + line.text.len() {
            return line.blame_part(problem, range.start - start, range.len());
        }
        start += line.text.len() + 1;
    }
    lines
        .iter()
        .rfind(|line| !line.text.trim().is_empty())
        .into_iter()
        .fold(problem, |problem, line| line.blame(problem))
}

/// Blanks out comments, so that nothing in one is taken for code. Lengths and lines are kept.
pub(super) fn strip_comments(lines: &mut [SourceLine], nested: bool) {
    let mut depth = 0;
    for line in lines {
        let (mut rest, mut kept) = (line.text.as_str(), String::new());
        let is_directive = rest.trim_start().starts_with("//!include")
            || rest.trim_start().starts_with("#import \"");
        while let Some(next) = rest.chars().next().filter(|_| !is_directive || depth > 0) {
            let (length, blank) = match rest.as_bytes() {
                [b'/', b'/', ..] if depth == 0 => (rest.len(), true),
                [b'/', b'*', ..] if nested || depth == 0 => (2, {
                    depth += 1;
                    true
                }),
                [b'*', b'/', ..] if depth > 0 => (2, {
                    depth -= 1;
                    true
                }),
                _ => (next.len_utf8(), depth > 0),
            };
            if blank {
                kept.extend(std::iter::repeat_n(' ', length))
            } else {
                kept.push(next)
            }
            rest = &rest[length..];
        }
        line.text = kept + rest;
    }
}

/// Splices in `#include "file"`, `#include <file>` and `//!include file`, each file once.
pub(super) struct Includer<'a> {
    files: &'a Files,
    included: Vec<PathBuf>,
    nested_comments: bool,
}

/// Decides line by line what is kept, and may rewrite it.
pub(super) type LineFilter<'a> = dyn FnMut(&mut SourceLine) -> Result<bool> + 'a;

impl<'a> Includer<'a> {
    pub(super) fn new(files: &'a Files, nested_comments: bool) -> Self {
        Self {
            files,
            included: Vec::new(),
            nested_comments,
        }
    }

    pub(super) fn read(
        &mut self,
        path: &Path,
        depth: usize,
        filter: &mut LineFilter<'_>,
    ) -> Result<Vec<SourceLine>> {
        if self.included.iter().any(|seen| seen == path) {
            return Ok(Vec::new());
        }
        self.included.push(path.to_owned());
        let mut written = lines_of(&self.files.text(path)?);
        strip_comments(&mut written, self.nested_comments);
        let mut lines = Vec::new();
        for mut line in written {
            if !filter(&mut line).map_err(|problem| line.blame(problem))? {
                continue;
            }
            let Some(file) = ["#include", "//!include"]
                .iter()
                .find_map(|directive| line.text.trim().strip_prefix(directive))
            else {
                lines.push(line);
                continue;
            };
            if depth >= limits::INCLUDE_DEPTH {
                return Err(line.blame(problem!(
                    "includes are nested past the limit of {}",
                    limits::INCLUDE_DEPTH
                )));
            }
            let found = self.files.find(
                file.trim().trim_matches(['"', '<', '>', ';']),
                path,
                &self.files.suite.shader_folders(),
            );
            lines.extend(
                found
                    .and_then(|found| self.read(&found, depth + 1, filter))
                    .map_err(|problem| line.blame(problem))?,
            );
        }
        Ok(lines)
    }
}

/// A word, `::`, a quoted string or one other character, and where it stands.
#[derive(Clone, Debug)]
pub(super) struct Token {
    pub text: String,
    pub line: usize,
    pub start: usize,
}

impl Token {
    pub(super) fn is_word(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
    }
}

pub(super) fn tokens(lines: &[SourceLine]) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let mut rest = line.text.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' => rest[1..].find('"').map_or(rest.len(), |end| end + 2),
                ':' if rest.starts_with("::") => 2,
                _ if in_identifier(first) => rest.find(|c| !in_identifier(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            tokens.push(Token {
                text: rest[..length].to_owned(),
                line: number,
                start: line.text.len() - rest.len(),
            });
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

/// Overwrites tokens with spaces, so that those around them stay where they are.
pub(super) fn blank(lines: &mut [SourceLine], tokens: &[Token]) {
    for token in tokens {
        lines[token.line].text.replace_range(
            token.start..token.start + token.text.len(),
            &" ".repeat(token.text.len()),
        );
    }
}
