//! The GPU memory of a case.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What one case used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub peak_bytes: u64,
    /// Still held now that the case is over.
    pub current_bytes: u64,
    /// The peak of each label.
    pub labels: BTreeMap<String, u64>,
    /// The labels of whatever outlived the case.
    pub leaks: Vec<String>,
    /// Targets and buffers that the worker keeps from case to case.
    pub pool_bytes: u64,
    pub draw_calls: u32,
    /// Buffers and textures that wgpu counts and this ledger does not.
    pub unaccounted: i64,
}
