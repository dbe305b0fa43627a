//! What drew a frame.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AdapterInfo {
    /// As `--adapter` takes it.
    pub name: String,
    pub description: String,
    /// `auto` found no software adapter and took this one instead.
    pub fallback: bool,
}

impl AdapterInfo {
    /// The name that is stored for a frame drawn elsewhere.
    pub(crate) const NONE: &str = "none";

    pub(crate) fn none() -> Self {
        Self {
            name: Self::NONE.into(),
            description: "no case needed an adapter".into(),
            fallback: false,
        }
    }

    pub(crate) fn is_none(&self) -> bool {
        self.name == Self::NONE
    }
}
