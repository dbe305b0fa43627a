//! The record that `bless` keeps beside a golden.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::AdapterInfo;
use crate::picture::geometry::Size;

/// It explains a comparison, and tells a portable golden whether the scene is still the one that was blessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sidecar {
    pub version: u32,
    pub adapter: String,
    pub driver: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub size: Size,
    /// The digest of the pixels, which tells whether the golden was replaced by hand.
    pub pixels: String,
    /// The digest of the scene, if the frame was drawn from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scene: Option<String>,
    /// It was blessed although an assertion failed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    /// What the assertions found.
    pub measured: Vec<String>,
    /// The case as it was, to show what has changed in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// Digests by path from the suite root.
    pub inputs: BTreeMap<String, String>,
    /// What the passes wrote besides the frame, in order. What is read and then written again comes once for each state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<TargetRecord>,
}

/// A texture or a buffer, as a pass left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TargetRecord {
    pub name: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub buffer: bool,
    pub digest: String,
}

impl Sidecar {
    /// Whether this adapter and its driver drew the blessed frame, so that what it draws now can be held against it.
    pub(crate) fn is_of(&self, adapter: &AdapterInfo) -> bool {
        self.adapter == adapter.name && self.driver == adapter.description
    }

    pub(crate) fn used_an_adapter(&self) -> bool {
        self.adapter != AdapterInfo::NONE
    }
}
