//! Reads the first error out of glslang's log.

use super::glslang::Log;
use crate::base::problem::{Problem, problem};

pub(super) struct LoggedError {
    pub place: Option<LoggedPlace>,
    /// The word that it is about, or nothing.
    pub token: String,
    message: String,
}

pub(super) struct LoggedPlace {
    pub file: usize,
    /// From 1.
    pub line: usize,
    pub column: usize,
}

impl LoggedError {
    /// An error reads `ERROR: file:line:column: 'token' : message`, or has only the message.
    pub(super) fn first_in(log: &Log) -> Self {
        let mut lines = log.0.lines();
        let error = lines.find_map(|line| line.strip_prefix("ERROR: "));
        let error = error.or(log.0.lines().next()).unwrap_or_default();

        let (place, rest) = match split_place(error) {
            Some((place, rest)) => (Some(place), rest),
            None => (None, error),
        };
        let quoted = rest
            .strip_prefix('\'')
            .and_then(|rest| rest.split_once("' :"));
        let (token, message) = quoted.unwrap_or(("", rest));

        // A link error names its function on the next line.
        let mut message = message.trim().to_owned();
        if message.ends_with(':') {
            message = format!("{message} {}", lines.next().unwrap_or_default().trim());
        }
        Self {
            place,
            token: token.to_owned(),
            message,
        }
    }

    pub(super) fn problem(&self) -> Problem {
        let Self { token, message, .. } = self;
        if token.is_empty() {
            return problem!("the shader does not compile: {message}");
        }
        problem!("the shader does not compile: `{token}`: {message}")
    }
}

fn split_place(error: &str) -> Option<(LoggedPlace, &str)> {
    let (numbers, rest) = error.split_once(": ")?;
    let mut numbers = numbers.split(':');
    let file = numbers.next()?.parse().ok()?;
    let line = numbers.next()?.parse().ok()?;
    let column = numbers.next().and_then(|text| text.parse().ok());
    let column = column.unwrap_or(0);
    Some((LoggedPlace { file, line, column }, rest))
}
