//! What the command line says of every case in a suite.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::problem::{Problem, problem};
use crate::case::{GoldenMode, ToleranceKeys};

/// With its case's name, a longer one may not fit a file's name.
const MOST_VARIANT_BYTES: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SuiteFlags {
    pub variant: Option<Variant>,
    /// These two come after every `[[override]]`.
    pub mode: Option<GoldenMode>,
    pub tolerance: ToleranceKeys,
}

/// The name of a back end or a platform, which may have goldens of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub(crate) struct Variant(String);

impl Variant {
    /// From `RENDERCHECK_VARIANT`. A CI matrix may set that to nothing.
    pub(crate) fn from_environment() -> Result<Option<Self>, Problem> {
        let name = std::env::var_os("RENDERCHECK_VARIANT").unwrap_or_default();
        match name.to_string_lossy().trim() {
            "" => Ok(None),
            name => name
                .parse()
                .map(Some)
                .map_err(|why| problem!("RENDERCHECK_VARIANT is `{name}`").help(why)),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Variant {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let fits_file_name = name.starts_with(char::is_alphanumeric)
            && name.len() <= MOST_VARIANT_BYTES
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if !fits_file_name {
            return Err(
                "a variant is a short name of letters, digits, `-`, `_` and `.`, such as webgpu",
            );
        }
        if name.to_lowercase().starts_with("frame-") {
            return Err("`@frame-` marks the golden of a frame, so a variant cannot start so");
        }
        Ok(Self(name.to_owned()))
    }
}

impl TryFrom<String> for Variant {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
