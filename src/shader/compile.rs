//! From a shader file to a validated naga module, with errors at the user's own line.

use std::path::Path;
use std::sync::Arc;

use naga::ShaderStage;

use super::conditions::Defines;
use super::text::{self, SourceLine};
use super::{glsl, imports};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::scene::program::Module;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    Wgsl,
    Glsl,
    SpirV,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "wgsl" | "wesl" => Ok(Self::Wgsl),
            "glsl" | "vert" | "frag" | "vs" | "fs" | "vsh" | "fsh" => Ok(Self::Glsl),
            "spv" | "spirv" => Ok(Self::SpirV),
            _ => Err(
                problem!("cannot tell the language of {}", paths::shown(path))
                    .help("name it .wgsl, .wesl, .vert, .frag, .glsl or .spv"),
            ),
        }
    }
}

/// `stage` and `varyings` matter to GLSL alone, whose files hold one stage each.
pub(crate) fn compile(
    path: &Path,
    stage: ShaderStage,
    defines: &Defines,
    varyings: &mut Vec<String>,
    files: &Files,
) -> Result<Arc<Module>> {
    let file = paths::shown(path);
    let (ir, lines, digest) = match Language::of(path)? {
        Language::Wgsl => {
            let lines = imports::link(path, defines, files)?;
            let text = text::joined(&lines);
            (wgsl(&text, &lines)?, lines, paths::digest(text.as_bytes()))
        }
        Language::Glsl => {
            let lines = glsl::read(path, stage, varyings, files)?;
            let text = text::joined(&lines);
            let options = naga::front::glsl::Options {
                stage,
                defines: defines.clone().into_iter().collect(),
            };
            let ir = naga::front::glsl::Frontend::default()
                .parse(&options, &text)
                .map_err(|failure| {
                    let first = failure.errors.first();
                    let message = first
                        .map(|error| error.kind.to_string())
                        .unwrap_or_default();
                    text::blame(
                        &lines,
                        first.and_then(|error| error.meta.to_range()),
                        problem!("{file} does not compile: {message}"),
                    )
                })?;
            (
                ir,
                lines,
                paths::digest(format!("{text}{stage:?}{defines:?}").as_bytes()),
            )
        }
        Language::SpirV => {
            let bytes = files.bytes(path)?;
            let options = naga::front::spv::Options {
                adjust_coordinate_space: false,
                strict_capabilities: false,
                ..Default::default()
            };
            let ir = naga::front::spv::parse_u8_slice(&bytes, &options).map_err(|error| {
                problem!("{file} is not SPIR-V that naga can read: {error}")
                    .help("textures and samplers must be separate variables")
            })?;
            (ir, Vec::new(), paths::digest(&bytes))
        }
    };
    validate(ir, &lines, file, digest)
}

/// For WGSL that was written here, not by the user.
pub(crate) fn compile_generated(text: &str) -> Result<Arc<Module>> {
    validate(
        wgsl(text, &[])?,
        &[],
        "the built-in vertex stage".to_owned(),
        paths::digest(text.as_bytes()),
    )
}

/// For a module that was built or changed here. `digest` must tell it from every other.
pub(crate) fn validated(ir: naga::Module, file: &str, digest: String) -> Result<Arc<Module>> {
    validate(ir, &[], file.to_owned(), digest)
}

fn wgsl(text: &str, lines: &[SourceLine]) -> Result<naga::Module> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let mut problem = problem!(
            "the shader does not compile: {}",
            imports::plain(error.message())
        );
        let notes: Vec<&str> = error
            .labels()
            .map(|(_, label)| label)
            .chain(error.notes())
            .filter(|note| !note.is_empty())
            .collect();
        if !notes.is_empty() {
            problem = problem.help(imports::plain(&notes.join("; ")));
        }
        text::blame(
            lines,
            error.labels().find_map(|(span, _)| span.to_range()),
            problem,
        )
    })
}

fn validate(
    mut ir: naga::Module,
    lines: &[SourceLine],
    file: String,
    digest: String,
) -> Result<Arc<Module>> {
    // Push constants are set by name like any uniform, and not every adapter has them.
    for (_, global) in ir
        .global_variables
        .iter_mut()
        .filter(|(_, global)| global.space == naga::AddressSpace::Immediate)
    {
        global.space = naga::AddressSpace::Uniform;
        global.binding = Some(naga::ResourceBinding {
            group: 0,
            binding: 900,
        });
    }
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::all(),
    );
    let info = validator.validate(&ir).map_err(|error| {
        let causes =
            std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |error| {
                error.source()
            });
        let message = causes
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(": ");
        let innermost = error.spans().filter_map(|(span, _)| span.to_range()).last();
        text::blame(
            lines,
            innermost,
            Problem::new(format!("{file} is not valid: {}", imports::plain(&message))),
        )
    })?;
    Ok(Arc::new(Module {
        file,
        digest,
        ir,
        info,
    }))
}
