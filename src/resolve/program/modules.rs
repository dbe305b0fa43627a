//! Finds a draw's shader files, and has them compiled with its definitions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use naga::ShaderStage;

use super::LinkRequest;
use crate::base::paths;
use crate::base::problem::{Result, require};
use crate::case::Case;
use crate::case::files::Files;
use crate::input::node::Value;
use crate::input::spelling;
use crate::scene::program::Module;
use crate::shader::compile::{Language, compile};
use crate::shader::conditions::Defines;

const GLSL_VERTEX_EXTENSIONS: [&str; 3] = ["vert", "vs", "vsh"];

/// The modules that hold the vertex and the fragment stage; often the same one.
#[derive(Clone)]
pub(super) struct StageModules {
    pub vertex: Arc<Module>,
    pub fragment: Arc<Module>,
}

pub(super) fn compiled(file: &str, request: &LinkRequest<'_>) -> Result<StageModules> {
    let case = request.context.case;
    let fragment = find(file, "shader", case)?;
    let vertex = match &request.keys.vertex_shader {
        Some(file) => Some(find(file, "vertex_shader", case)?),
        None => None,
    };

    for extension in GLSL_VERTEX_EXTENSIONS {
        require!(
            !paths::has_extension(&fragment, extension),
            "shader",
            "`shader` names the fragment stage; a vertex shader goes in `vertex_shader`"
        );
    }

    let defines = defines(&fragment, request)?;
    let cache_key = format!("shaders {vertex:?} {fragment:?} {defines:?}");
    let modules = case.files.once(cache_key, || {
        compile_both(vertex.as_deref(), &fragment, &defines, &case.files)
    });
    modules.map_err(|problem| problem.key("shader"))
}

fn find(file: &str, key: &'static str, case: &Case) -> Result<PathBuf> {
    let folders = case.suite().shader_folders();
    case.find_also_in(file, &folders)
        .map_err(|problem| problem.key(key))
}

fn defines(fragment: &Path, request: &LinkRequest<'_>) -> Result<Defines> {
    let mut defines = Defines::new();
    if request.keys.defines.is_none() {
        return Ok(defines);
    }

    let params = request.context.params;
    for entry in request.node.table("defines").unwrap_or_default() {
        let node = params.substitute(&entry.node)?;
        let is_glsl = Language::of(fragment)? == Language::Glsl;
        let text = match node.value {
            // Left undefined, so that a test for the name alone fails too.
            Value::Bool(false) => continue,
            // GLSL's `#if` takes only integers.
            Value::Bool(true) if is_glsl => "1".to_owned(),
            _ => spelling::for_shader(node, params),
        };
        defines.insert(entry.key.clone(), text);
    }
    Ok(defines)
}

fn compile_both(
    vertex: Option<&Path>,
    fragment: &Path,
    defines: &Defines,
    files: &Files,
) -> Result<StageModules> {
    // Shared, so that both stages give a varying the same location.
    let mut varyings = Vec::new();

    let mut own_vertex = None;
    if let Some(path) = vertex {
        let module = compile(path, ShaderStage::Vertex, defines, &mut varyings, files)?;
        own_vertex = Some(module);
    }
    let fragment = compile(
        fragment,
        ShaderStage::Fragment,
        defines,
        &mut varyings,
        files,
    )?;

    let vertex = own_vertex.unwrap_or_else(|| fragment.clone());
    Ok(StageModules { vertex, fragment })
}
