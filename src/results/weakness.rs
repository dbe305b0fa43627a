//! What `audit` finds.

use serde::{Deserialize, Serialize};

use crate::base::problem::Location;

/// Something that a passing case would fail to notice.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Weakness {
    pub kind: WeaknessKind,
    pub message: String,
    pub remedy: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WeaknessKind {
    /// A planted fault changed the picture, and every check still held.
    Unnoticed,
    /// A tolerance is larger than the frame needs.
    Tolerance,
    BlankGolden,
    /// One draw satisfies `covered` all by itself.
    Backdrop,
}

impl WeaknessKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unnoticed => "unnoticed",
            Self::Tolerance => "tolerance",
            Self::BlankGolden => "blank-golden",
            Self::Backdrop => "backdrop",
        }
    }
}
