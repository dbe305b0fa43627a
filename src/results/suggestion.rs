//! What `suggest` finds.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Suggestions {
    /// Each is one `[[expect]]`, as TOML.
    pub assertions: Vec<String>,
    /// The faults that changed the picture, by whether these catch them.
    pub caught: Vec<String>,
    pub missed: Vec<String>,
    pub notes: Vec<String>,
}
