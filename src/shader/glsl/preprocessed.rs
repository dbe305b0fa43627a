//! A shader after its preprocessor, with the way back from each line to the user's.

use super::literals;
use super::sources::Sources;
use crate::base::problem::Problem;
use crate::input::params::in_identifier;
use crate::shader::text::{self, SourceLine};

/// The extension that is switched on only to have files included.
pub(super) const INCLUDE_EXTENSION: &str = "GL_GOOGLE_include_directive";

pub(in crate::shader) struct Preprocessed {
    lines: Vec<Line>,
}

struct Line {
    text: String,
    /// `None` for what was put before the shader.
    origin: Option<SourceLine>,
}

impl Preprocessed {
    /// glslang marks each change of file with a `#line`.
    pub(super) fn new(output: &str, sources: &Sources<'_>) -> Self {
        let mut lines = Vec::new();
        let mut file = 0;
        let mut number = 1;
        // Before GLSL 3.30, a `#line` gives its own number and not the next line's. The first tells which.
        let mut first_number = None;

        for written in output.lines() {
            if let ("line", marker) = text::directive(written) {
                let mut words = marker.split_whitespace();
                let stated: usize = words.next().and_then(|word| word.parse().ok()).unwrap_or(0);
                let name = words.next().and_then(|word| word.strip_prefix('"'));
                file = name
                    .and_then(|name| name.trim_end_matches('"').parse().ok())
                    .unwrap_or(file);
                number = (stated + 1).saturating_sub(*first_number.get_or_insert(stated));
                continue;
            }

            if !written.trim().is_empty() && !written.contains(INCLUDE_EXTENSION) {
                lines.push(Line {
                    text: literals::in_single_precision(written),
                    origin: sources.line(file, number).cloned(),
                });
            }
            number += 1;
        }
        Self { lines }
    }

    pub(super) fn text(&self) -> String {
        self.lines
            .iter()
            .flat_map(|line| [&line.text, "\n"])
            .collect()
    }

    /// `line` is from 1. The problem points at `word`, if the user's line has it.
    pub(super) fn blame_line(&self, line: usize, word: &str, problem: Problem) -> Problem {
        let line = self.lines.get(line.saturating_sub(1)).or(self.lines.last());
        match line.and_then(|line| line.origin.as_ref()) {
            Some(origin) => origin.blame_word(problem, word),
            None => problem,
        }
    }

    /// Points at the first line that has the name.
    pub(in crate::shader) fn blame_name(&self, name: &str, problem: Problem) -> Problem {
        match self.first_line_with(name) {
            Some(line) => self.blame_line(line, name, problem),
            None => problem,
        }
    }

    pub(super) fn first_line_with(&self, name: &str) -> Option<usize> {
        let has_name = |line: &Line| {
            line.text
                .split(|letter| !in_identifier(letter))
                .any(|word| word == name)
        };
        Some(self.lines.iter().position(has_name)? + 1)
    }

    /// The name of the first uniform that has an initialiser.
    pub(super) fn initialised_uniform(&self) -> Option<String> {
        let words = self.outermost_words();
        for statement in words.split(|word| word == ";") {
            let Some(sign) = statement.iter().position(|word| word == "=") else {
                continue;
            };
            let declared = &statement[..sign];
            if declared.iter().any(|word| word == "uniform") {
                let mut before_size = declared
                    .iter()
                    .rev()
                    .skip_while(|word| !word.starts_with(char::is_alphabetic));
                return before_size.next().cloned();
            }
        }
        None
    }

    /// The words outside all brackets, in order. Every variable of the whole shader is first named among them.
    pub(super) fn outermost_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        let mut depth = 0;
        for line in &self.lines {
            for (_, token) in text::split_tokens(&line.text) {
                match token {
                    "(" | "{" => depth += 1,
                    ")" | "}" => depth -= 1,
                    word if depth == 0 => words.push(word.to_owned()),
                    _ => {}
                }
            }
        }
        words
    }
}
