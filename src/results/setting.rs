//! A value given to a parameter from outside the case.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One `name=value` from `--set`, a sweep or a bundle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub name: String,
    pub value: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HELP: &str = "write it as name=value";
        let (name, value) = text.split_once('=').ok_or(HELP)?;
        if name.trim().is_empty() || value.trim().is_empty() {
            return Err(HELP);
        }
        Ok(Self {
            name: name.trim().to_owned(),
            // Our own messages print this minus, and people paste them.
            value: value.trim().replace('−', "-"),
        })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}
