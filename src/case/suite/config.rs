//! The keys of `rendercheck.toml`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Result, require};
use crate::case::GoldenMode;
use crate::case::adapter::AdapterChoice;
use crate::case::values::Literal;
use crate::picture::raw::RawLayout;

/// The longest time limit. Far longer ones overflow the clock that they are added to.
const MOST_SECONDS: f64 = 1e6;

/// Settings for a whole suite. Paths are relative to this file.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Config {
    /// Where the suite keeps its files.
    pub folders: Folders,
    /// How frames are held against goldens, unless a case says otherwise.
    pub golden: GoldenMode,
    /// The adapter to use unless `--adapter` or `RENDERCHECK_ADAPTER` names one.
    pub adapter: Option<AdapterChoice>,
    /// Seconds a case may go without finishing a frame. 60 by default.
    pub timeout: Option<f64>,
    /// Folders searched for shader imports and includes, besides `shaders`.
    pub shader_paths: Vec<String>,
    /// Folders outside the repository that cases may read.
    pub read_paths: Vec<String>,
    /// Commands that draw a frame, by the name a case's `renderer` gives.
    pub renderer: BTreeMap<String, CommandKeys>,
}

impl Config {
    pub(super) fn validate(&self) -> Result<()> {
        require!(
            self.timeout.is_none_or(is_usable_timeout),
            "timeout",
            "`timeout` must be more than 0 and at most {MOST_SECONDS} seconds"
        );

        for (name, renderer) in &self.renderer {
            require!(
                !renderer.command.is_empty(),
                "renderer",
                "the `command` of renderer `{name}` is empty"
            );
            require!(
                renderer.timeout.is_none_or(is_usable_timeout),
                "renderer",
                "the `timeout` of renderer `{name}` must be more than 0 and at most {MOST_SECONDS} seconds"
            );
        }
        Ok(())
    }
}

fn is_usable_timeout(seconds: f64) -> bool {
    seconds > 0.0 && seconds <= MOST_SECONDS
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Folders {
    /// The cases. `cases` by default.
    pub cases: Option<String>,
    /// The accepted frames. `golden` by default.
    pub golden: Option<String>,
    /// What a run writes. `reports` by default.
    pub reports: Option<String>,
}

/// An external program that draws a frame.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "Renderer")]
pub(crate) struct CommandKeys {
    /// The program and its arguments, run in the suite root and never through a shell. `{output}`,
    /// `{scene}`, `{width}`, `{height}`, `{frame}`, `{time}`, `{case}` and `{PARAMETER}` are filled in.
    pub command: Vec<Literal>,
    /// The extension of the file that `{output}` names. `png` by default.
    pub extension: Option<String>,
    /// The file that the program writes, if it cannot be told where to.
    pub output: Option<String>,
    /// The layout of the output, if it is a raw dump.
    pub raw: Option<RawLayout>,
    /// Variables added to the program's environment; placeholders work here too.
    #[serde(default)]
    pub env: BTreeMap<String, Literal>,
    /// Seconds the program may run. The suite's time limit by default.
    pub timeout: Option<f64>,
}
