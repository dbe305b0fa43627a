//! Finds what a shader binds, and gives each variable its value from the draw.

use naga::{AddressSpace, GlobalVariable, ImageClass, ImageDimension, ScalarKind, TypeInner};

use super::Request;
use super::uniforms::Writer;
use crate::base::problem::{Problem, Result, problem};
use crate::input::node::{Entry, Node, Value};
use crate::scene::Buffers;
use crate::scene::program::{Binding, EntryPoint, Resource};
use crate::shader::{glsl, imports};

struct Variable<'a> {
    ir: &'a naga::Module,
    global: &'a GlobalVariable,
    /// Empty for a GLSL block without an instance name, whose members are set directly.
    name: String,
    /// Whether an entry point in use reaches it.
    used: bool,
}

impl Variable<'_> {
    fn inner(&self) -> &TypeInner {
        &self.ir.types[self.global.ty].inner
    }

    fn is_buffer(&self) -> bool {
        self.global.space != AddressSpace::Handle
    }

    fn is_texture(&self) -> bool {
        matches!(self.inner(), TypeInner::Image { .. })
    }

    /// The keys of `uniforms` that set it, with their types.
    fn keys(&self) -> Vec<(String, naga::Handle<naga::Type>)> {
        match self.inner() {
            TypeInner::Struct { members, .. } if self.name.is_empty() => members
                .iter()
                .enumerate()
                .map(|(index, member)| (super::uniforms::member_name(member, index), member.ty))
                .collect(),
            _ => vec![(self.name.clone(), self.global.ty)],
        }
    }
}

fn variables(stage: &EntryPoint) -> impl Iterator<Item = Variable<'_>> {
    let ir = &stage.module.ir;
    ir.global_variables.iter().filter_map(move |(handle, global)| {
        let slot = global.binding?;
        let named_members = matches!(&ir.types[global.ty].inner, TypeInner::Struct { members, .. } if members.iter().all(|member| member.name.is_some()));
        let name = match global.name.as_deref().filter(|name| !name.is_empty()) {
            Some(name) => imports::plain(name).replace(glsl::SAMPLER_SUFFIX, ""),
            None if named_members => String::new(),
            // SPIR-V that was stripped of its names.
            None => format!("group{}_binding{}", slot.group, slot.binding),
        };
        Some(Variable { ir, global, name, used: stage.uses(handle) })
    })
}

pub(super) fn resolve(
    stages: [&EntryPoint; 2],
    request: &Request<'_>,
    store: &mut Buffers,
) -> Result<Vec<Binding>> {
    let variables: Vec<Variable<'_>> = stages.into_iter().flat_map(variables).collect();
    let names = |wanted: &dyn Fn(&Variable<'_>) -> bool| {
        let names = variables
            .iter()
            .filter(|variable| wanted(variable))
            .flat_map(Variable::keys)
            .map(|(name, _)| name);
        names.collect::<std::collections::BTreeSet<_>>()
    };
    let tables = [
        (
            "uniforms",
            "uniform",
            names(&|variable| variable.is_buffer()),
        ),
        (
            "bind",
            "texture variable",
            names(&|variable| variable.is_texture()),
        ),
        (
            "samplers",
            "sampler",
            names(&|variable| matches!(variable.inner(), TypeInner::Sampler { .. })),
        ),
    ];
    for (table, what, known) in &tables {
        if let Some(entry) = request
            .node
            .table(table)?
            .iter()
            .find(|entry| !known.contains(&entry.key))
        {
            return Err(Problem::unknown(what, &entry.key, known).at(entry.key_span));
        }
    }
    let only_texture = names(&|variable| variable.used && variable.is_texture()).len() == 1;
    let mut bindings: Vec<Binding> = Vec::new();
    for variable in variables.iter().filter(|variable| variable.used) {
        let Some(naga::ResourceBinding { group, binding }) = variable.global.binding else {
            continue;
        };
        let resource = if variable.is_buffer() {
            Resource::Buffer(store.add(buffer(variable, request)?))
        } else {
            handle(variable, only_texture, request)?
        };
        match (
            bindings
                .iter_mut()
                .find(|other| (other.group, other.binding) == (group, binding)),
            resource,
        ) {
            // Two stages may see one buffer through structs of different lengths.
            (
                Some(Binding {
                    resource: Resource::Buffer(kept),
                    ..
                }),
                Resource::Buffer(id),
            ) if store[id].len() > store[*kept].len() => *kept = id,
            (Some(_), _) => {}
            (None, resource) => bindings.push(Binding {
                group,
                binding,
                resource,
            }),
        }
    }
    Ok(bindings)
}

fn buffer(variable: &Variable<'_>, request: &Request<'_>) -> Result<Vec<u8>> {
    let mut writer = Writer::new(variable.ir, request);
    let (keys, given) = (
        variable.keys(),
        request
            .keys
            .uniforms
            .iter()
            .flat_map(|_| request.node.table("uniforms"))
            .flatten(),
    );
    let given: Vec<Entry> = given
        .filter(|entry| keys.iter().any(|(name, _)| *name == entry.key))
        .cloned()
        .collect();
    if let Some((name, ty)) = keys
        .iter()
        .find(|(name, _)| !given.iter().any(|entry| entry.key == *name))
    {
        return Err(problem!("the shader's `{name}` has no value")
            .key("shader")
            .help(format!(
                "add `uniforms.{name}`, which is {}",
                writer.describe(*ty)
            )));
    }
    let whole = if variable.name.is_empty() {
        Node::unplaced(Value::Table(given))
    } else {
        given[0].node.clone()
    };
    writer.write(&whole, variable.global.ty, 0, &variable.name)?;
    writer.finish(variable.global.ty)
}

fn handle(variable: &Variable<'_>, only_texture: bool, request: &Request<'_>) -> Result<Resource> {
    let (name, keys) = (&variable.name, request.keys);
    match variable.inner() {
        TypeInner::Sampler { comparison: false } => {
            let own = keys.samplers.as_ref().and_then(|samplers| samplers.get(name));
            own.map_or(Ok(request.draw.sampler), |own| own.over(request.draw.sampler)).map(Resource::Sampler)
        }
        TypeInner::Image { dim: ImageDimension::D2, arrayed: false, class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false } } => {
            match (keys.bind.as_ref().and_then(|bind| bind.get(name)), request.draw.texture) {
                (Some(texture), _) => Ok(Resource::Texture(request.context.texture(texture).map_err(|problem| problem.key("bind"))?.0)),
                (None, Some(own)) if only_texture => Ok(Resource::Texture(own)),
                (None, _) => Err(problem!("the shader's texture `{name}` is not bound").key("shader").help(format!("add `bind.{name} = \"TEXTURE\"`"))),
            }
        }
        _ => Err(problem!("the shader's `{name}` is of a type that a case cannot supply")
            .key("shader")
            .help("cases bind buffers, texture_2d<f32> and plain samplers; for anything else, test the frame through the Rust library")),
    }
}
