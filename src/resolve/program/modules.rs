//! Finds a draw's shader files, and has them compiled with its definitions.

use std::path::PathBuf;
use std::sync::Arc;

use naga::ShaderStage;

use super::LinkRequest;
use crate::base::paths;
use crate::base::problem::{Result, require};
use crate::case::Case;
use crate::input::node::Value;
use crate::input::{expression, spelling};
use crate::scene::program::Module;
use crate::shader::compile::{StageModules, compile};
use crate::shader::request::{
    Constants, Conventions, Coordinates, Defines, Language, ShaderRequest, StageFile,
};
use crate::shader::wesl::packages;

const GLSL_VERTEX_EXTENSIONS: [&str; 3] = ["vert", "vs", "vsh"];

pub(super) fn compiled(file: &str, request: &LinkRequest<'_>) -> Result<StageModules> {
    let keys = request.keys;
    let fragment =
        stage_file(file, "fragment_defines", request).map_err(|problem| problem.key("shader"))?;
    for extension in GLSL_VERTEX_EXTENSIONS {
        require!(
            !paths::has_extension(&fragment.path, extension),
            "shader",
            "`shader` names the fragment stage; a vertex shader goes in `vertex_shader`"
        );
    }

    let vertex =
        vertex_file(file, &fragment, request).map_err(|problem| problem.key("vertex_shader"))?;
    for stage in vertex.iter().chain([&fragment]) {
        check_conventions(stage, request)?;
    }

    let named = [&keys.vertex_entry, &keys.fragment_entry];
    let shader = ShaderRequest {
        constants: constants_for(vertex.iter().chain([&fragment]), request)?,
        main: fragment,
        main_stage: ShaderStage::Fragment,
        vertex,
        entry_points: named.into_iter().filter_map(Option::as_deref).collect(),
        lists_inputs: keys.inputs.is_some(),
        coordinates: Coordinates::new(request.conventions(), request.target_size.height),
    };
    once(&shader, request).map_err(|problem| problem.key("shader"))
}

/// For a compute stage, or a vertex stage with no fragment stage after it.
pub(super) fn alone(
    file: &str,
    stage: ShaderStage,
    entry: Option<&str>,
    request: &LinkRequest<'_>,
) -> Result<Arc<Module>> {
    let main = stage_file(file, "vertex_defines", request)?;
    let shader = ShaderRequest {
        constants: constants_for([&main].into_iter(), request)?,
        main,
        main_stage: stage,
        vertex: None,
        entry_points: entry.into_iter().collect(),
        lists_inputs: request.keys.inputs.is_some(),
        coordinates: Coordinates::new(request.conventions(), request.target_size.height),
    };
    check_conventions(&shader.main, request)?;
    Ok(once(&shader, request)?.main)
}

fn constants_for<'a>(
    mut stages: impl Iterator<Item = &'a StageFile>,
    request: &LinkRequest<'_>,
) -> Result<Constants> {
    let mut constants = Constants::new();
    if request.keys.constants.is_some() && stages.any(|stage| stage.language != Language::Wgsl) {
        for entry in request.node.table("constants")? {
            constants.insert(
                entry.key.clone(),
                expression::number(&entry.node, request.context.params)?,
            );
        }
    }
    Ok(constants)
}

fn once(shader: &ShaderRequest<'_>, request: &LinkRequest<'_>) -> Result<StageModules> {
    let files = &request.context.case.files;
    files.once(format!("{shader:?}"), || compile(shader, files))
}

fn check_conventions(stage: &StageFile, request: &LinkRequest<'_>) -> Result<()> {
    require!(
        stage.language != Language::Wgsl || request.conventions() == Conventions::WebGpu,
        "conventions",
        "`conventions` is for GLSL and SPIR-V, and {} is WGSL",
        paths::shown(&stage.path)
    );
    Ok(())
}

/// `None` if the fragment stage's module is the one to look in.
fn vertex_file(
    file: &str,
    fragment: &StageFile,
    request: &LinkRequest<'_>,
) -> Result<Option<StageFile>> {
    let keys = request.keys;
    let vertex = stage_file(
        keys.vertex_shader.as_deref().unwrap_or(file),
        "vertex_defines",
        request,
    )?;

    // Any other language has both stages in one module.
    let is_needed = match fragment.language {
        Language::Glsl => {
            keys.vertex_shader.is_some()
                || keys.vertex_defines.is_some()
                || paths::has_extension(&fragment.path, "slang")
        }
        Language::Wgsl | Language::SpirV => vertex != *fragment,
    };
    Ok(is_needed.then_some(vertex))
}

/// `own_defines` is the key of the definitions for this stage alone.
fn stage_file(written: &str, own_defines: &str, request: &LinkRequest<'_>) -> Result<StageFile> {
    let path = find(written, request.context.case)?;
    let language = Language::of(&path)?;

    let mut defines = Defines::new();
    for key in ["defines", own_defines] {
        add_defines(&mut defines, key, language, request)?;
    }
    Ok(StageFile {
        path,
        language,
        defines,
    })
}

fn find(written: &str, case: &Case) -> Result<PathBuf> {
    if written.contains("::") {
        return packages::module_file(written, &case.files);
    }
    case.find_also_in(written, &case.suite().shader_folders())
}

fn add_defines(
    defines: &mut Defines,
    key: &str,
    language: Language,
    request: &LinkRequest<'_>,
) -> Result<()> {
    let params = request.context.params;
    let Some(table) = request.node.get(key) else {
        return Ok(());
    };

    for entry in params.substitute(table)?.entries() {
        let name = entry.key.clone();
        let node = params.substitute(&entry.node)?;
        match node.value {
            // Left undefined, so that a test for the name alone fails too.
            Value::Bool(false) => defines.remove(&name),
            // GLSL's `#if` takes only integers.
            Value::Bool(true) if language == Language::Glsl => defines.insert(name, "1".to_owned()),
            _ => defines.insert(name, spelling::for_shader(node, params)),
        };
    }
    Ok(())
}
