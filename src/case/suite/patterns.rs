//! Patterns of names, such as `text/*`.

use std::fmt;
use std::path::Path;

use globset::{Glob, GlobSet};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::paths;
use crate::case::values::{Literal, OneOrMore};
use crate::picture::decode;

/// One pattern, or a list. `*` matches anything, `/` included; `?`, `[a-z]` and `{a,b}` work as in a shell.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "OneOrMore<Literal>")]
#[schemars(inline)]
pub(crate) struct Patterns {
    written: Vec<String>,
    #[schemars(skip)]
    globs: GlobSet,
}

impl Patterns {
    pub(crate) fn new(written: Vec<String>) -> Result<Self, String> {
        let mut globs = Vec::new();
        for pattern in &written {
            let pattern = pattern.replace('\\', "/");
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            globs.push(Glob::new(pattern).map_err(|error| error.to_string())?);
        }
        let globs = GlobSet::new(globs).map_err(|error| error.to_string())?;
        Ok(Self { written, globs })
    }

    pub(crate) fn with(&self, other: &Self) -> Result<Self, String> {
        Self::new([&self.written[..], &other.written].concat())
    }

    fn matches(&self, name: &str) -> bool {
        self.globs.is_match(name)
    }

    /// By its path or its name, or by those of a folder that it is in.
    pub(crate) fn matches_file(&self, file: &Path) -> bool {
        let mut paths = file.ancestors().chain(file.iter().map(Path::new));
        paths.any(|path| !path.as_os_str().is_empty() && self.globs.is_match(path))
    }

    /// A case has no extension in its name, but people write `*.png`. `file` is where it comes from.
    pub(crate) fn matches_case(&self, name: &str, file: &Path) -> bool {
        if self.matches(name) {
            return true;
        }
        let is_named_after_file = paths::has_extension(file, "toml")
            || paths::has_any_extension(file, decode::EXTENSIONS);
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        is_named_after_file && self.matches(&format!("{name}.{extension}"))
    }
}

impl TryFrom<OneOrMore<Literal>> for Patterns {
    type Error = String;

    fn try_from(written: OneOrMore<Literal>) -> Result<Self, String> {
        let patterns = written.as_slice().iter();
        Self::new(patterns.map(|pattern| pattern.0.clone()).collect())
    }
}

impl fmt::Display for Patterns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written.join(", "))
    }
}
