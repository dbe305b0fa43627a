//! Shader text that remembers where each of its lines came from.

use std::iter;
use std::ops::Range;
use std::rc::Rc;

use crate::base::problem::Problem;
use crate::input::params::in_identifier;
use crate::input::source::Source;

/// A comment that includes a file.
const INCLUDE_COMMENT: &str = "//!include";

#[derive(Clone)]
pub(super) struct SourceLine {
    /// It may have been changed since it was read.
    pub text: String,
    source: Rc<Source>,
    /// Where the line starts in its source.
    start: usize,
}

impl SourceLine {
    pub(super) fn blame(&self, problem: Problem) -> Problem {
        let written = self.as_written();
        let indent = written.len() - written.trim_start().len();
        self.blame_part(problem, indent..written.len())
    }

    /// Points at `word` if the line has it once, and else at the whole line.
    pub(super) fn blame_word(&self, problem: Problem, word: &str) -> Problem {
        let mut places = split_tokens(self.as_written()).filter(|(_, token)| *token == word);
        match (places.next(), places.next()) {
            (Some((start, _)), None) => self.blame_part(problem, start..start + word.len()),
            _ => self.blame(problem),
        }
    }

    fn blame_part(&self, problem: Problem, part: Range<usize>) -> Problem {
        let last_column = self.as_written().len().saturating_sub(1);
        let start = self.start + part.start.min(last_column);
        self.source.locate(Problem {
            span: Some((start..start + part.len().max(1)).into()),
            ..problem
        })
    }

    /// Whether `word` was written in it, outside a line comment, and has been taken out.
    pub(super) fn has_lost(&self, word: &str) -> bool {
        let has_word = |text: &str| split_tokens(text).any(|(_, token)| token == word);
        let code = self.as_written().split("//").next().unwrap_or_default();
        has_word(code) && !has_word(&self.text)
    }

    fn as_written(&self) -> &str {
        self.source.text[self.start..]
            .lines()
            .next()
            .unwrap_or_default()
    }
}

/// Whether one block comment can hold another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Comments {
    Flat,
    Nested,
}

/// Its lines, with spaces in the place of comments, so that nothing in one is taken for code.
pub(super) fn code_of(source: &Rc<Source>, comments: Comments) -> Vec<SourceLine> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for written in source.text.split('\n') {
        lines.push(SourceLine {
            text: without_comments(written, &mut depth, comments),
            source: source.clone(),
            start,
        });
        start += written.len() + 1;
    }
    lines
}

/// `depth` counts the block comments that are open.
fn without_comments(line: &str, depth: &mut usize, comments: Comments) -> String {
    if *depth == 0 && line.trim_start().starts_with(INCLUDE_COMMENT) {
        return line.to_owned();
    }
    // Only a directive has strings, in which a path may have two slashes.
    let has_strings = !directive(line).0.is_empty();

    let mut code = String::with_capacity(line.len());
    let mut rest = line;
    while let Some(next) = rest.chars().next() {
        let was_in_comment = *depth > 0;
        let (length, is_comment) = match rest.as_bytes() {
            [b'/', b'/', ..] if !was_in_comment => (rest.len(), true),
            [b'/', b'*', ..] if !was_in_comment || comments == Comments::Nested => {
                *depth += 1;
                (2, true)
            }
            [b'*', b'/', ..] if was_in_comment => {
                *depth -= 1;
                (2, true)
            }
            [b'"', ..] if has_strings && !was_in_comment => {
                (string_length(rest).unwrap_or(1), false)
            }
            _ => (next.len_utf8(), was_in_comment),
        };

        let (taken, after) = rest.split_at(length);
        if is_comment {
            code.extend(iter::repeat_n(' ', length));
        } else {
            code += taken;
        }
        rest = after;
    }
    code
}

/// With both quotes, if the text starts a string and ends it.
fn string_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('"')?.find('"')?;
    Some(inside + 2)
}

/// The word after a line's `#`, and the rest. Both are empty for any other line.
pub(super) fn directive(line: &str) -> (&str, &str) {
    let text = line
        .trim()
        .strip_prefix('#')
        .unwrap_or_default()
        .trim_start();
    let length = text
        .find(|letter| !in_identifier(letter))
        .unwrap_or(text.len());
    let (word, rest) = text.split_at(length);
    (word, rest.trim_start())
}

/// The file in `#include "file"`, `#include <file>` or `//!include file`.
pub(super) fn included_file(line: &str) -> Option<&str> {
    let written = match directive(line) {
        ("include", written) => written,
        _ => line.trim().strip_prefix(INCLUDE_COMMENT)?,
    };
    Some(written.trim().trim_matches(['"', '<', '>', ';']))
}

pub(super) fn joined(lines: &[SourceLine]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}

/// Points a problem at the user's line behind a range of [`joined`] text.
pub(super) fn blame(lines: &[SourceLine], range: Range<usize>, problem: Problem) -> Problem {
    let mut start = 0;
    for line in lines {
        if range.start <= start + line.text.len() {
            return line.blame_part(problem, range.start - start..range.end - start);
        }
        start += line.text.len() + 1;
    }

    // It is about the end of the text.
    match lines.iter().rfind(|line| !line.text.trim().is_empty()) {
        Some(last) => last.blame(problem),
        None => problem,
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
            .starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
    }
}

/// The text of the token at this place, or nothing if there is none.
pub(super) fn text_at(tokens: &[Token], place: usize) -> &str {
    tokens.get(place).map_or("", |token| &token.text)
}

pub(super) fn tokens(lines: &[SourceLine]) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (line, written) in lines.iter().enumerate() {
        for (start, text) in split_tokens(&written.text) {
            let text = text.to_owned();
            tokens.push(Token { text, line, start });
        }
    }
    tokens
}

/// Each token with the byte that it starts at.
pub(super) fn split_tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let length = match first {
            '"' => string_length(rest).unwrap_or(rest.len()),
            ':' if rest.starts_with("::") => 2,
            _ if in_identifier(first) => rest
                .find(|letter| !in_identifier(letter))
                .unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };

        let start = text.len() - rest.len();
        let (token, after) = rest.split_at(length);
        rest = after;
        Some((start, token))
    })
}

/// Tokens, and what is to stand in their place.
pub(super) type Edit<'a> = (&'a [Token], String);

/// `edits` do not overlap. What follows one stays where it is, unless the new text is longer than the old.
pub(super) fn edit(lines: &mut [SourceLine], mut edits: Vec<Edit<'_>>) {
    edits.sort_by_key(|(tokens, _)| tokens.first().map(|first| (first.line, first.start)));

    for (tokens, new_text) in edits.iter().rev() {
        let Some(first) = tokens.first() else {
            continue;
        };
        let mut end = first.start;
        for token in *tokens {
            let old = token.start..token.start + token.text.len();
            if token.line == first.line {
                end = old.end;
            }
            lines[token.line]
                .text
                .replace_range(old, &" ".repeat(token.text.len()));
        }

        let end = end.min(first.start + new_text.len());
        let line = &mut lines[first.line].text;
        line.replace_range(first.start..line.floor_char_boundary(end), new_text);
    }
}
