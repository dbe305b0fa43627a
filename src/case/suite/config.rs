//! The keys of `rendercheck.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::overrides::Override;
use super::{Patterns, Variant, resolve};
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
    /// The folder of each WESL package, by the name that imports give it.
    pub shader_packages: BTreeMap<String, String>,
    /// Folders outside the repository that cases may read.
    pub read_paths: Vec<String>,
    /// Commands that draw a frame, by the name a case's `renderer` gives.
    pub renderer: BTreeMap<String, CommandKeys>,
    /// Folders of frames. Each picture in one is a case.
    pub images: Vec<ImagesKeys>,
    /// Settings for the cases whose names fit a pattern.
    #[serde(rename = "override")]
    pub overrides: Vec<Override>,
    /// The names that `--variant` takes. Any name by default.
    pub variants: Option<Vec<Variant>>,
}

impl Config {
    pub(super) fn validate(&self) -> Result<()> {
        require!(
            self.timeout.is_none_or(is_usable_timeout),
            "timeout",
            "`timeout` must be more than 0 and at most {MOST_SECONDS} seconds"
        );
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

/// A folder of frames that a program of yours writes. Each picture below it is a case.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(rename = "Images")]
pub(crate) struct ImagesKeys {
    /// Where the frames are.
    pub folder: Literal,
    /// Where their goldens are, under the same names.
    pub goldens: Literal,
    /// A renderer that is run once first, to fill the folder. In its command, `{output}` is the folder.
    pub renderer: Option<Literal>,
    /// Files in either folder that are no frames, by their names or paths, or those of their folders.
    #[serde(default)]
    pub exclude: Patterns,
    /// Goes before the names of its cases, with a `/`, to tell them from those of another folder.
    pub prefix: Option<Literal>,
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
    /// Seconds the program may take over a frame, or to fill a folder. The suite's time limit by default.
    pub timeout: Option<f64>,
    /// The program stays alive, and is asked for each frame by a line of JSON on its standard input.
    #[serde(default)]
    pub serve: bool,
    /// With `serve`, each request also names a JSON file of the case's draws.
    #[serde(default)]
    pub scene: bool,
    /// Files and folders that the program reads, besides the scripts that `command` names.
    #[serde(default)]
    pub inputs: Vec<Literal>,
}

impl CommandKeys {
    pub(super) fn validate(&self, name: &str, root: &Path) -> Result<()> {
        require!(
            !self.command.is_empty(),
            "command",
            "the `command` of renderer `{name}` is empty"
        );
        require!(
            self.timeout.is_none_or(is_usable_timeout),
            "timeout",
            "the `timeout` of renderer `{name}` must be more than 0 and at most {MOST_SECONDS} seconds"
        );
        require!(
            !self.serve || self.output.is_none(),
            "output",
            "with `serve`, each request names its own `output`; remove this one"
        );
        require!(
            self.serve || !self.scene,
            "scene",
            "`scene` needs `serve = true`; without it, put {{scene}} in the `command`"
        );
        for Literal(input) in &self.inputs {
            require!(
                resolve(root, input).exists(),
                "inputs",
                "there is no file or folder {input}; `inputs` takes no patterns"
            );
        }
        Ok(())
    }
}
