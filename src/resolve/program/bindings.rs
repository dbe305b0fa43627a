//! Gives each variable that a shader binds its value from the draw.

use std::collections::BTreeSet;

use naga::{Handle, ImageClass, ImageDimension, ResourceBinding, ScalarKind, Type, TypeInner};

use super::variables::{self, BoundVariable, VariableKey, VariableKind};
use super::{LinkRequest, type_names, uniforms};
use crate::base::problem::{Problem, Result, problem};
use crate::input::node::{Entry, Node, Value};
use crate::scene::program::{Binding, EntryPoint, Resource};
use crate::scene::state::Sampler;
use crate::scene::{Buffers, TextureId};

/// A table of a draw whose keys are variables of the shader.
struct VariableTable {
    key: &'static str,
    kind: VariableKind,
    /// What a message calls one of its keys.
    noun: &'static str,
}

const VARIABLE_TABLES: [VariableTable; 3] = [
    VariableTable {
        key: "uniforms",
        kind: VariableKind::Buffer,
        noun: "uniform",
    },
    VariableTable {
        key: "bind",
        kind: VariableKind::Texture,
        noun: "texture variable",
    },
    VariableTable {
        key: "samplers",
        kind: VariableKind::Sampler,
        noun: "sampler",
    },
];

pub(super) fn resolve(
    stages: [&EntryPoint; 2],
    request: &LinkRequest<'_>,
    store: &mut Buffers,
) -> Result<Vec<Binding>> {
    let mut variables = variables::of_stages(stages);
    for table in &VARIABLE_TABLES {
        check_keys(table, &variables, request.node)?;
    }

    // A case may set a variable that no entry point reaches, but it need not.
    variables.retain(|variable| variable.is_used);

    // The draw's own texture needs no `bind` if there is only one variable that it could go to.
    let has_one_texture = key_names(&variables, VariableKind::Texture).len() == 1;
    let default_texture = if has_one_texture {
        request.draw.texture
    } else {
        None
    };

    let mut bindings = Vec::new();
    for variable in &variables {
        let resource = resource(variable, default_texture, request, store)?;
        bind(&mut bindings, variable.slot, resource, store);
    }
    Ok(bindings)
}

fn check_keys(table: &VariableTable, variables: &[BoundVariable<'_>], draw: &Node) -> Result<()> {
    let known = key_names(variables, table.kind);
    for entry in draw.table(table.key)? {
        if !known.contains(&entry.key) {
            return Err(Problem::unknown(table.noun, &entry.key, &known).at(entry.key_span));
        }
    }
    Ok(())
}

fn key_names(variables: &[BoundVariable<'_>], kind: VariableKind) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for variable in variables {
        if variable.kind == kind {
            names.extend(variable.keys().into_iter().map(|key| key.name));
        }
    }
    names
}

/// Binds `resource` at `slot`, unless the other stage has filled that already.
fn bind(bindings: &mut Vec<Binding>, slot: ResourceBinding, resource: Resource, store: &Buffers) {
    let earlier = bindings
        .iter_mut()
        .find(|other| other.group == slot.group && other.binding == slot.binding);
    let Some(earlier) = earlier else {
        bindings.push(Binding {
            group: slot.group,
            binding: slot.binding,
            resource,
        });
        return;
    };

    // Two stages may see one buffer through structs of different lengths.
    if let Resource::Buffer(kept) = earlier.resource
        && let Resource::Buffer(new) = resource
        && store[new].len() > store[kept].len()
    {
        earlier.resource = resource;
    }
}

fn resource(
    variable: &BoundVariable<'_>,
    default_texture: Option<TextureId>,
    request: &LinkRequest<'_>,
    store: &mut Buffers,
) -> Result<Resource> {
    if variable.kind == VariableKind::Buffer {
        let bytes = buffer(variable, request)?;
        return Ok(Resource::Buffer(store.add(bytes)));
    }

    let name = &variable.name;
    match variable.inner_type() {
        TypeInner::Sampler { comparison: false } => sampler(name, request).map(Resource::Sampler),
        TypeInner::Image {
            dim: ImageDimension::D2,
            arrayed: false,
            class:
                ImageClass::Sampled {
                    kind: ScalarKind::Float,
                    multi: false,
                },
        } => texture(name, default_texture, request).map(Resource::Texture),
        _ => Err(cannot_supply(name)),
    }
}

fn cannot_supply(name: &str) -> Problem {
    let problem = problem!("the shader's `{name}` is of a type that a case cannot supply");
    problem.key("shader").help(
        "cases bind buffers, texture_2d<f32> and plain samplers; \
         for anything else, test the frame through the Rust library",
    )
}

fn buffer(variable: &BoundVariable<'_>, request: &LinkRequest<'_>) -> Result<Vec<u8>> {
    let uniforms = match request.keys.uniforms {
        Some(_) => request.node.table("uniforms")?,
        None => &[],
    };

    let value = if variable.is_nameless_block() {
        &table_of_members(variable, uniforms)?
    } else {
        value_of(&variable.name, variable.ty, variable.ir, uniforms)?
    };
    uniforms::lay_out(value, variable, request)
}

/// Gathers the members of a nameless block, which stand among the other uniforms.
fn table_of_members(block: &BoundVariable<'_>, uniforms: &[Entry]) -> Result<Node> {
    let keys = block.keys();
    for VariableKey { name, ty } in &keys {
        value_of(name, *ty, block.ir, uniforms)?;
    }

    let mut members = Vec::new();
    for entry in uniforms {
        if keys.iter().any(|key| key.name == entry.key) {
            members.push(entry.clone());
        }
    }
    Ok(Node::unplaced(Value::Table(members)))
}

fn value_of<'a>(
    name: &str,
    ty: Handle<Type>,
    ir: &naga::Module,
    uniforms: &'a [Entry],
) -> Result<&'a Node> {
    if let Some(entry) = uniforms.iter().find(|entry| entry.key == name) {
        return Ok(&entry.node);
    }

    let wanted = type_names::describe(ir, ty);
    Err(problem!("the shader's `{name}` has no value")
        .key("shader")
        .help(format!("add `uniforms.{name}`, which is {wanted}")))
}

fn sampler(name: &str, request: &LinkRequest<'_>) -> Result<Sampler> {
    if let Some(samplers) = &request.keys.samplers
        && let Some(own) = samplers.get(name)
    {
        return own.over(request.draw.sampler);
    }
    Ok(request.draw.sampler)
}

fn texture(name: &str, default: Option<TextureId>, request: &LinkRequest<'_>) -> Result<TextureId> {
    if let Some(bind) = &request.keys.bind
        && let Some(texture_name) = bind.get(name)
    {
        let (id, _) = request
            .context
            .texture(texture_name)
            .map_err(|problem| problem.key("bind"))?;
        return Ok(id);
    }

    default.ok_or_else(|| {
        problem!("the shader's texture `{name}` is not bound")
            .key("shader")
            .help(format!("add `bind.{name} = \"TEXTURE\"`"))
    })
}
