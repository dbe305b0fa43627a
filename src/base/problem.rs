//! Something that could not be checked: what went wrong, where, and what to do about it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// A range of bytes in a source text. The empty default points nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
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
    pub line: usize,
    pub column: usize,
    pub width: usize,
    pub text: String,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<Box<str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Box<Location>>,
    #[serde(skip)]
    pub span: Option<Span>,
    /// The key to point at, until the table that holds it is known.
    #[serde(skip)]
    pub key: Option<&'static str>,
}

impl Problem {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: None,
            location: None,
            span: None,
            key: None,
        }
    }

    /// `action` completes "cannot …", as in "read" or "write".
    pub(crate) fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        use std::io::ErrorKind as Kind;
        let problem = Self::new(format!(
            "cannot {action} {}: {error}",
            crate::base::paths::shown(path)
        ));
        match error.kind() {
            Kind::StorageFull | Kind::QuotaExceeded => {
                problem.help("free some disk space and run again")
            }
            Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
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

    pub(crate) fn key(mut self, key: &'static str) -> Self {
        self.key.get_or_insert(key);
        self
    }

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

pub(crate) fn nearest<'a>(name: &str, known: &'a [String]) -> Option<&'a str> {
    let name: String = name
        .chars()
        .take(200)
        .flat_map(char::to_lowercase)
        .collect();
    known
        .iter()
        .map(|candidate| {
            (
                strsim::damerau_levenshtein(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= name.len().div_ceil(3))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate.as_str())
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)?;
        self.help
            .iter()
            .try_for_each(|help| write!(f, "\nhelp: {help}"))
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
