//! Joins a draw and its shader into a program.

use std::sync::Arc;

use naga::ShaderStage;

use super::feeds::{self, FedStage};
use super::{
    LinkRequest, bindings, built_in_stage, constants, entry_points, locations, modules,
    vertex_buffers,
};
use crate::base::problem::{Result, problem, require};
use crate::scene::Buffers;
use crate::scene::program::{EntryPoint, Module, Program};
use crate::shader::validate::compile_generated;

/// The bytes of the program's buffers are added to `store`.
pub(crate) fn link(request: &LinkRequest<'_>, store: &mut Buffers) -> Result<Program> {
    require!(
        !request.keys.centroid,
        "centroid",
        "`centroid` is for the built-in shader; yours says @interpolate(perspective, centroid) itself"
    );

    let (vertex_module, mut fragment) = stages(request)?;
    let own_vertex = own_vertex_stage(&vertex_module, request)?;
    let own_vertex_stage = own_vertex.is_some();
    let mut vertex = match own_vertex {
        Some(stage) => stage,
        None => built_in_stage::for_fragment(&fragment, request)?,
    };

    constants::set([&mut vertex.entry_point, &mut fragment], request)
        .map_err(|problem| problem.key("constants"))?;
    let instances = vertex_buffers::instance_count(request)?;
    let buffers = vertex_buffers::fill(&vertex.feeds, instances, request, store)?;
    let bindings = bindings::resolve(&[&vertex.entry_point, &fragment], request, store)?;

    Ok(Program {
        vertex: vertex.entry_point,
        fragment,
        own_vertex_stage,
        buffers,
        bindings,
        instances,
    })
}

/// The module in which the vertex stage is looked for, and the fragment stage.
fn stages(request: &LinkRequest<'_>) -> Result<(Arc<Module>, EntryPoint)> {
    let keys = request.keys;
    if let Some(file) = &keys.shader {
        let modules = modules::compiled(file, request)?;
        return Ok((modules.vertex, fragment_stage(&modules.main, request)?));
    }

    require!(
        !request.has_color_target,
        "vertex_shader",
        "`vertex_shader` needs a `shader`, unless the target is a depth texture alone"
    );
    let file = keys.vertex_shader.as_deref().unwrap_or_default();
    let module = modules::alone(
        file,
        ShaderStage::Vertex,
        keys.vertex_entry.as_deref(),
        request,
    );
    Ok((
        module.map_err(|problem| problem.key("vertex_shader"))?,
        empty_fragment_stage(request)?,
    ))
}

fn empty_fragment_stage(request: &LinkRequest<'_>) -> Result<EntryPoint> {
    let text = "@fragment fn nothing() {}";
    let files = &request.context.case.files;
    Ok(EntryPoint {
        module: files.once(text.to_owned(), || compile_generated(text))?,
        entry: "nothing".to_owned(),
        constants: Vec::new(),
    })
}

fn fragment_stage(module: &Arc<Module>, request: &LinkRequest<'_>) -> Result<EntryPoint> {
    let named = request.keys.fragment_entry.as_deref();
    let found = match entry_points::choose(module, ShaderStage::Fragment, named) {
        Ok(found) => found,
        Err(problem) if named.is_none() && !request.has_color_target => {
            return Err(problem.key("shader").help(
                "for depth alone, name the file in `vertex_shader` instead; or choose one with `fragment_entry`",
            ));
        }
        Err(problem) => return Err(problem.key("fragment_entry")),
    };
    let Some(fragment) = found else {
        if !request.has_color_target {
            return empty_fragment_stage(request);
        }
        return Err(problem!("{} has no fragment stage", module.file)
            .key("shader")
            .help("a file with only a vertex stage goes in `vertex_shader`"));
    };

    if entry_points::writes_depth(&fragment) && request.draw.state.depth.is_none() {
        let problem =
            problem!("the shader writes the fragment's depth, but the draw has no depth test");
        return Err(problem.key("shader").help("add `depth = true` to the draw"));
    }
    Ok(fragment)
}

/// `None` if the user leaves the vertices to the built-in stage.
fn own_vertex_stage(module: &Arc<Module>, request: &LinkRequest<'_>) -> Result<Option<FedStage>> {
    let named = request.keys.vertex_entry.as_deref();
    let found = entry_points::choose(module, ShaderStage::Vertex, named)
        .map_err(|problem| problem.key("vertex_entry"))?;
    let Some(entry_point) = found else {
        require!(
            request.keys.vertex_shader.is_none() && request.keys.vertex_defines.is_none(),
            "vertex_shader",
            "{} has no vertex stage",
            module.file
        );
        return Ok(None);
    };

    let locations = locations::read_by(&entry_point);
    let feeds = feeds::for_locations(&locations, request)?;
    Ok(Some(FedStage { entry_point, feeds }))
}
