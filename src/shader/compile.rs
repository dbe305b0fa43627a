//! From a draw's shader files to validated modules, with errors at the user's own line.

use std::sync::Arc;

use naga::ShaderStage;

use super::glsl::{self, GlslStage};
use super::request::{Language, ShaderRequest, StageFile};
use super::spirv::{self, Linking};
use super::validate::validate;
use super::wesl;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;
use crate::scene::program::Module;

/// The modules that hold the vertex stage and the main one; often the same one.
#[derive(Clone)]
pub(crate) struct StageModules {
    pub vertex: Arc<Module>,
    pub main: Arc<Module>,
}

pub(crate) fn compile(request: &ShaderRequest<'_>, files: &Files) -> Result<StageModules> {
    let Some(vertex) = &request.vertex else {
        let main = alone(&request.main, request.main_stage, request, files)?;
        let vertex = main.clone();
        return Ok(StageModules { vertex, main });
    };
    if vertex.language == Language::Glsl && request.main.language == Language::Glsl {
        return linked_glsl(vertex, request, files);
    }
    Ok(StageModules {
        vertex: alone(vertex, ShaderStage::Vertex, request, files)?,
        main: alone(&request.main, ShaderStage::Fragment, request, files)?,
    })
}

/// `stage` matters to GLSL alone, which is compiled for one stage at a time.
fn alone(
    file: &StageFile,
    stage: ShaderStage,
    request: &ShaderRequest<'_>,
    files: &Files,
) -> Result<Arc<Module>> {
    let module = match file.language {
        Language::Wgsl => wesl::compile(file, &request.entry_points, files)?,
        Language::Glsl => glsl::compile(file, stage, None, request, files)?.module,
        Language::SpirV => binary(file, request, files)?,
    };
    Ok(Arc::new(module))
}

/// Two GLSL stages pass values by name.
fn linked_glsl(
    vertex: &StageFile,
    request: &ShaderRequest<'_>,
    files: &Files,
) -> Result<StageModules> {
    let fragment = glsl::compile(&request.main, ShaderStage::Fragment, None, request, files)?;
    let wanted = Some(&fragment.varyings[..]);
    let GlslStage {
        module,
        varyings: missing,
        ..
    } = glsl::compile(vertex, ShaderStage::Vertex, wanted, request, files)?;

    if let Some(varying) = missing.first() {
        let problem = problem!(
            "`{}` is read here, but {} does not put it out",
            varying.name,
            module.file
        );
        return Err(fragment.text.blame_name(&varying.name, problem));
    }
    Ok(StageModules {
        vertex: Arc::new(module),
        main: Arc::new(fragment.module),
    })
}

fn binary(file: &StageFile, request: &ShaderRequest<'_>, files: &Files) -> Result<Module> {
    let name = paths::shown(&file.path);
    let bytes = files.bytes(&file.path)?;
    let parsed = rspirv::dr::load_bytes(&*bytes)
        .map_err(|error| problem!("{name} is not valid SPIR-V: {error}"))?;

    let coordinates = request.coordinates;
    let lowered = spirv::lower(parsed, &Linking::default(), request, false)
        .map_err(|refusal| refusal.problem.context(&name))?;

    let digest = format!(
        "{} {coordinates:?}{}",
        paths::digest(&bytes),
        lowered.specialization(request)
    );
    let module = validate(lowered.ir, name, digest, &|_, problem| problem)?;
    Ok(Module {
        initial_values: lowered.initial_values,
        rearranged: lowered.rearranged,
        idle_names: lowered.fixed_constants,
        ..module
    })
}
