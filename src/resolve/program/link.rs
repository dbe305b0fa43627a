//! Joins a draw and its shader into a program.

use std::sync::Arc;

use naga::ShaderStage;

use super::{bindings, inputs};
use crate::base::problem::{Problem, Result, problem, require};
use crate::input::node::{Node, Value};
use crate::input::{expression, spelling};
use crate::resolve::Context;
use crate::resolve::draw::DrawKeys;
use crate::resolve::shapes::Attributes;
use crate::scene::program::{EntryPoint, Module, Program};
use crate::scene::{Buffers, Draw};
use crate::shader::compile::{self, Language};
use crate::shader::conditions::Defines;
use crate::shader::imports;

pub(crate) struct Request<'a> {
    pub node: &'a Node,
    pub keys: &'a DrawKeys,
    pub draw: &'a Draw,
    pub attributes: &'a Attributes,
    pub instances: Option<u32>,
    pub context: &'a Context<'a>,
}

pub(crate) fn link(file: &str, request: &Request<'_>, store: &mut Buffers) -> Result<Program> {
    let Request { keys, context, .. } = request;
    require!(
        !keys.centroid,
        "centroid",
        "`centroid` is for the built-in shader; yours says @interpolate(perspective, centroid) itself"
    );
    let (vertex_module, fragment_module) = modules(file, request)?;
    let fragment = stage(
        &fragment_module,
        ShaderStage::Fragment,
        keys.fragment_entry.as_deref(),
    )
    .map_err(|problem| problem.key("fragment_entry"))?;
    let mut fragment = fragment.ok_or_else(|| {
        problem!("{} has no fragment stage", fragment_module.file)
            .key("shader")
            .help("a file with only a vertex stage goes in `vertex_shader`")
    })?;
    if writes_depth(&fragment) && request.draw.state.depth.is_none() {
        return Err(problem!(
            "the shader writes the fragment's depth, but the draw has no depth test"
        )
        .key("shader")
        .help("add `depth = true` to the draw"));
    }
    let own = stage(
        &vertex_module,
        ShaderStage::Vertex,
        keys.vertex_entry.as_deref(),
    )
    .map_err(|problem| problem.key("vertex_entry"))?;
    require!(
        own.is_some() || keys.vertex_shader.is_none(),
        "vertex_shader",
        "{} has no vertex stage",
        vertex_module.file
    );
    let own_vertex_stage = own.is_some();
    let (mut vertex, feeds) = match own {
        Some(vertex) => {
            let feeds = inputs::feeds(&vertex, request)?;
            (vertex, feeds)
        }
        None => {
            let (text, feeds) = inputs::built_in_vertex_stage(&fragment, request)?;
            let module = context
                .case
                .files
                .once(text.clone(), || compile::compile_generated(&text))?;
            (
                EntryPoint {
                    module,
                    entry: "place".to_owned(),
                    constants: Vec::new(),
                },
                feeds,
            )
        }
    };
    set_constants([&mut vertex, &mut fragment], request)
        .map_err(|problem| problem.key("constants"))?;
    let (buffers, instances) = inputs::buffers(&feeds, request, store)?;
    let bindings = bindings::resolve([&vertex, &fragment], request, store)?;
    Ok(Program {
        vertex,
        fragment,
        own_vertex_stage,
        buffers,
        bindings,
        instances,
    })
}

fn writes_depth(stage: &EntryPoint) -> bool {
    let ir = &stage.module.ir;
    let is_depth = |binding: &Option<naga::Binding>| {
        *binding == Some(naga::Binding::BuiltIn(naga::BuiltIn::FragDepth))
    };
    ir.entry_points[stage.index()]
        .function
        .result
        .as_ref()
        .is_some_and(|result| match &ir.types[result.ty].inner {
            naga::TypeInner::Struct { members, .. } => {
                members.iter().any(|member| is_depth(&member.binding))
            }
            _ => is_depth(&result.binding),
        })
}

/// The modules that hold the vertex and the fragment stage; often the same one.
fn modules(file: &str, request: &Request<'_>) -> Result<(Arc<Module>, Arc<Module>)> {
    let (case, params) = (request.context.case, request.context.params);
    let find = |file: &str, key| {
        case.files
            .find(file, &case.source.path, &case.suite().shader_folders())
            .map_err(|problem| problem.key(key))
    };
    let fragment = find(file, "shader")?;
    let vertex = request
        .keys
        .vertex_shader
        .as_deref()
        .map(|file| find(file, "vertex_shader"))
        .transpose()?;
    let is_vertex_glsl = ["vert", "vs", "vsh"]
        .iter()
        .any(|extension| crate::base::paths::has_extension(&fragment, extension));
    require!(
        !is_vertex_glsl,
        "shader",
        "`shader` names the fragment stage; a vertex shader goes in `vertex_shader`"
    );
    let mut defines = Defines::new();
    for entry in request
        .keys
        .defines
        .iter()
        .flat_map(|_| request.node.table("defines"))
        .flatten()
    {
        let value = params.substitute(&entry.node)?;
        let is_glsl = Language::of(&fragment)? == Language::Glsl;
        let text = match value.value {
            Value::Bool(false) => continue,
            Value::Bool(true) if is_glsl => "1".to_owned(),
            _ => spelling::for_shader(value, params),
        };
        defines.insert(entry.key.clone(), text);
    }
    let compile_both = || {
        let mut varyings = Vec::new();
        let mut compile =
            |path, stage| compile::compile(path, stage, &defines, &mut varyings, &case.files);
        let vertex = vertex
            .as_deref()
            .map(|path| compile(path, ShaderStage::Vertex))
            .transpose()?;
        let fragment = compile(&fragment, ShaderStage::Fragment)?;
        Ok((vertex.unwrap_or_else(|| fragment.clone()), fragment))
    };
    case.files
        .once(
            format!("shaders {vertex:?} {fragment:?} {defines:?}"),
            compile_both,
        )
        .map_err(|problem| problem.key("shader"))
}

/// The entry point that is named, or else the only one. Those of imported modules must be named.
fn stage(
    module: &Arc<Module>,
    kind: ShaderStage,
    named: Option<&str>,
) -> Result<Option<EntryPoint>> {
    let all = module
        .ir
        .entry_points
        .iter()
        .filter(|entry| entry.stage == kind)
        .map(|entry| &entry.name);
    let own: Vec<&String> = all
        .clone()
        .filter(|name| imports::plain(name) == **name)
        .collect();
    let entry = match (named, &own[..]) {
        (Some(name), _) => {
            let found = all.clone().find(|entry| imports::plain(entry) == name);
            found.ok_or_else(|| {
                Problem::unknown("entry point", name, all.map(|name| imports::plain(name)))
            })?
        }
        (None, []) => return Ok(None),
        (None, [only]) => *only,
        (None, several) => {
            let word = if kind == ShaderStage::Vertex {
                "vertex"
            } else {
                "fragment"
            };
            return Err(
                problem!("{} has several {word} entry points", module.file).help(format!(
                    "choose one with `{word}_entry`: {}",
                    crate::base::words::some_of(several, 20)
                )),
            );
        }
    };
    Ok(Some(EntryPoint {
        module: module.clone(),
        entry: entry.clone(),
        constants: Vec::new(),
    }))
}

fn set_constants(stages: [&mut EntryPoint; 2], request: &Request<'_>) -> Result<()> {
    let given = if request.keys.constants.is_some() {
        request.node.table("constants")?
    } else {
        &[]
    };
    let mut known = Vec::new();
    for stage in stages {
        for (_, constant) in stage.module.ir.overrides.iter() {
            let names = [
                constant.name.as_deref().map(imports::plain),
                constant.id.map(|id| id.to_string()),
            ];
            let names: Vec<String> = names.into_iter().flatten().collect();
            match given.iter().find(|entry| names.contains(&entry.key)) {
                Some(entry) => {
                    let value = expression::number(&entry.node, request.context.params)?;
                    let is_float = stage.module.ir.types[constant.ty].inner.scalar_kind()
                        == Some(naga::ScalarKind::Float);
                    if !is_float && value.fract() != 0.0 {
                        return Err(problem!(
                            "the constant `{}` is a whole number, not {value}",
                            entry.key
                        )
                        .at(entry.node.span));
                    }
                    // wgpu knows a constant by its id if it has one.
                    stage.constants.extend(
                        constant
                            .id
                            .map(|id| id.to_string())
                            .or(constant.name.clone())
                            .map(|key| (key, value)),
                    );
                }
                None if constant.init.is_none() => {
                    let name = names.first().cloned().unwrap_or_default();
                    return Err(problem!("the override constant `{name}` has no default")
                        .help(format!("add `constants.{name} = …` to the draw")));
                }
                None => {}
            }
            known.extend(names);
        }
    }
    known.sort();
    known.dedup();
    match given.iter().find(|entry| !known.contains(&entry.key)) {
        Some(entry) => {
            Err(Problem::unknown("override constant", &entry.key, known).at(entry.key_span))
        }
        None => Ok(()),
    }
}
