//! All that decides what a shader file is compiled to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::paths;
use crate::base::problem::{Result, problem};

pub(crate) type Defines = BTreeMap<String, String>;

/// Values of specialisation constants, by name or by id.
pub(crate) type Constants = BTreeMap<String, f64>;

/// One stage of a draw.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StageFile {
    pub path: PathBuf,
    pub language: Language,
    pub defines: Defines,
}

/// The stages of a draw.
#[derive(Debug)]
pub(crate) struct ShaderRequest<'a> {
    pub main: StageFile,
    /// The fragment stage, unless there is none.
    pub main_stage: naga::ShaderStage,
    /// `None` if the main stage's module has it, or nothing does.
    pub vertex: Option<StageFile>,
    /// Those that the draw names, which may be in imported files.
    pub entry_points: Vec<&'a str>,
    /// The draw says what feeds each input, so one that nothing reads still counts.
    pub lists_inputs: bool,
    pub coordinates: Coordinates,
    /// Empty for WGSL, whose constants are all set as the pipeline is made.
    pub constants: Constants,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Language {
    /// With WESL, and the directives of naga_oil and of C.
    Wgsl,
    Glsl,
    SpirV,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match extension.to_lowercase().as_str() {
            "wgsl" | "wesl" => Ok(Self::Wgsl),
            "glsl" | "vert" | "frag" | "vs" | "fs" | "vsh" | "fsh" | "comp" | "slang" => {
                Ok(Self::Glsl)
            }
            "spv" | "spirv" => Ok(Self::SpirV),
            _ => Err(
                problem!("cannot tell the language of {}", paths::shown(path))
                    .help("name it .wgsl, .wesl, .vert, .frag, .comp, .glsl, .slang or .spv"),
            ),
        }
    }
}

/// The API whose coordinates a GLSL or SPIR-V shader was written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Conventions {
    /// Clip y is up, clip z runs from 0 to 1, and rows count from the top.
    #[default]
    WebGpu,
    /// Clip z runs from -1 to 1, and `gl_FragCoord` and render targets count rows from the bottom.
    OpenGl,
    /// Clip y is down.
    Vulkan,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Coordinates {
    pub conventions: Conventions,
    /// Of the target. It is 0 where it does not matter, so that targets of all sizes share a module.
    pub height: u32,
}

impl Coordinates {
    pub(crate) fn new(conventions: Conventions, height: u32) -> Self {
        let height = if conventions == Conventions::OpenGl {
            height
        } else {
            0
        };
        Self {
            conventions,
            height,
        }
    }
}
