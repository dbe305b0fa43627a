//! What is kept of a failure, and what a bless makes of it.

use serde::{Deserialize, Serialize};

use super::Sidecar;

/// What a failure left in the reports folder, and what is known about it besides the findings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The frame and sweep point shown, if the case has several.
    pub moment: String,
    /// What the findings hold the frame against.
    pub against: String,
    /// Where Before, After and Reference came from.
    pub panels: [String; 3],
    pub verdict: String,
    pub notes: Vec<String>,
    pub changed_since_bless: Vec<String>,
    /// The golden is of the same case and files, drawn by another adapter.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub only_adapter_changed: bool,
    /// The run was asked for verdicts alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub undiagnosed: bool,
    /// Paths from the reports folder.
    pub files: Vec<String>,
    /// The triptych, as a path to show the user.
    pub triptych: String,
}

/// A frame in the reports that could become a golden.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PendingFrame {
    pub golden: String,
    /// The frame, from the reports folder. Its digest is in the sidecar.
    pub file: String,
    /// The digest of the golden that it was held against.
    pub replaces: Option<String>,
    pub sidecar: Sidecar,
    /// Its own triptych, if it is not the frame that the case's triptych shows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triptych: Option<String>,
    /// Accepting it removes the golden: its frame has vanished, or its variant needs it no more.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removes: bool,
}

/// The folder of frames that a case is in. Its paths are from the suite's root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FolderRecord {
    pub images: String,
    pub goldens: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub prefix: String,
}

/// A file that a bless wrote, and how it changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blessed {
    pub file: String,
    pub change: String,
    /// It was removed instead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

impl Blessed {
    pub(crate) fn verb(&self) -> &'static str {
        if self.removed { "Removed" } else { "Blessed" }
    }
}
