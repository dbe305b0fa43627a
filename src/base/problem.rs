//! Something that could not be checked: what went wrong, where, and what to do about it.

use std::fmt;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::paths;

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// Only this much of a misspelt name is compared, since the time taken grows with its length.
const MOST_CHARACTERS_COMPARED: usize = 200;

/// A name counts as a misspelling if it is within one edit for every this many bytes.
const BYTES_PER_EDIT: usize = 3;

/// A range of bytes in a source text. The empty default points nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start,
            end: range.end,
        }
    }
}

/// A place in a user's file. It carries its line, so reports need not open the file again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Location {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// How many characters are pointed at.
    pub width: usize,
    /// The line itself.
    pub text: String,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The crate's one error. Its rarer parts are boxed to keep every `Result` small.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Box<Location>>,
    /// The bytes to point at, until the file that holds them is known.
    #[serde(skip)]
    pub span: Option<Span>,
    /// The key to point at, until the table that holds it is known.
    #[serde(skip)]
    pub key: Option<&'static str>,
    /// Another adapter may not have it.
    #[serde(skip)]
    pub is_of_adapter: bool,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            location: None,
            span: None,
            key: None,
            is_of_adapter: false,
        }
    }

    /// `action` completes "cannot …", as in "read" or "write".
    pub(crate) fn io(action: &str, path: &Path, error: &io::Error) -> Self {
        let problem = Self::new(format!("cannot {action} {}: {error}", paths::shown(path)));
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                problem.help("free some disk space and run again")
            }
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                problem.help("check the permissions of the file and its folder")
            }
            _ => problem,
        }
    }

    pub(crate) fn help(mut self, help: impl Into<Box<str>>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Points at `span`, unless the problem already points somewhere more exact.
    pub(crate) fn at(mut self, span: Span) -> Self {
        if self.span.is_none() && span != Span::default() {
            self.span = Some(span);
        }
        self
    }

    /// Points at `key`, unless the problem names one already.
    pub(crate) fn key(mut self, key: &'static str) -> Self {
        self.key.get_or_insert(key);
        self
    }

    pub(crate) fn of_adapter(mut self) -> Self {
        self.is_of_adapter = true;
        self
    }

    /// Puts `context` and a colon before the message.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// A name that is not among `known`, with the nearest one suggested.
    pub(crate) fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<String> = known
            .into_iter()
            .map(|name| name.as_ref().to_owned())
            .collect();

        let list = if known.is_empty() {
            "there are none".to_owned()
        } else {
            format!("known: {}", known.join(", "))
        };
        let help = match nearest(name, &known) {
            Some(near) => format!("did you mean `{near}`? ({list})"),
            None => list,
        };
        Self::new(format!("unknown {what} `{name}`")).help(help)
    }
}

/// The first of the known names that are closest to `name`, if it could be a misspelling of them.
pub(crate) fn nearest<'a>(name: &str, known: &'a [String]) -> Option<&'a str> {
    let name: String = name
        .chars()
        .take(MOST_CHARACTERS_COMPARED)
        .flat_map(char::to_lowercase)
        .collect();
    let most_edits = name.len().div_ceil(BYTES_PER_EDIT);

    let mut nearest = None;
    let mut fewest_edits = usize::MAX;
    for candidate in known {
        let edits = strsim::damerau_levenshtein(&name, &candidate.to_lowercase());
        if edits <= most_edits && edits < fewest_edits {
            nearest = Some(candidate.as_str());
            fewest_edits = edits;
        }
    }
    nearest
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(f, "\nhelp: {help}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Problem {}

/// Builds a [`Problem`] from a format string.
macro_rules! problem {
    ($($format:tt)*) => { $crate::base::problem::Problem::new(format!($($format)*)) };
}

/// Returns a [`Problem`] that points at `key` unless the condition holds.
macro_rules! require {
    ($holds:expr, $key:literal, $($format:tt)*) => {{
        // By a name, so that a comparison with NaN counts as not holding without clippy objecting to `!`.
        let holds: bool = $holds;
        if !holds {
            return Err($crate::base::problem::problem!($($format)*).key($key));
        }
    }};
}

pub(crate) use {problem, require};
