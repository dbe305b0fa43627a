//! Gives each variable that a shader binds its value from the draw.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::bound_names::{self, BoundNames};
use super::variables::{self, BoundVariable, VariableKind};
use super::{LinkRequest, buffers, textures};
use crate::base::problem::{Problem, Result, Span, problem, require};
use crate::scene::Buffers;
use crate::scene::program::{Binding, EntryPoint, Resource, is_writable_buffer};

pub(super) fn resolve(
    stages: &[&EntryPoint],
    request: &LinkRequest<'_>,
    store: &mut Buffers,
) -> Result<Vec<Binding>> {
    let all = variables::of_stages(stages);
    let bound_names = bound_names::read(request)?;
    check_keys(&all, &bound_names, stages, request)?;

    // A case may set a variable that no entry point reaches, but it need not.
    let used: Vec<&BoundVariable<'_>> = all.iter().filter(|variable| variable.is_used).collect();

    // The draw's own texture needs no `bind` if there is only one variable that it could go to.
    let has_one_texture = key_names(used.iter().copied(), VariableKind::Texture).len() == 1;
    let default_texture = if has_one_texture {
        request.draw.texture
    } else {
        None
    };

    let mut bound: Vec<(&BoundVariable<'_>, Binding)> = Vec::new();
    for variable in used {
        if let Some((_, shared)) = bound.iter_mut().find(|(other, _)| is_same(other, variable)) {
            shared.stages |= variable.stage.kind();
            continue;
        }

        let resource = match variable.kind {
            VariableKind::Buffer => Resource::Buffer(buffers::buffer(
                variable,
                &all,
                &bound_names,
                request,
                store,
            )?),
            VariableKind::Texture => {
                textures::texture(variable, &bound_names, default_texture, request)?
            }
            VariableKind::Sampler => Resource::Sampler(textures::sampler(variable, request)?),
            VariableKind::Other => return Err(textures::cannot_supply(variable)),
        };
        let binding = Binding {
            stages: variable.stage.kind(),
            group: variable.slot.group,
            binding: variable.slot.binding,
            resource,
        };
        bound.push((variable, binding));
    }
    check_filtering(&bound, request)?;
    check_aliases(&bound, store)?;
    Ok(bound.into_iter().map(|(_, binding)| binding).collect())
}

/// WebGPU lets a pass write a buffer only if it has it in no other way.
fn check_aliases(bound: &[(&BoundVariable<'_>, Binding)], store: &Buffers) -> Result<()> {
    let mut writable = Vec::new();
    let mut read_only = Vec::new();
    for (variable, binding) in bound {
        let Resource::Buffer(id) = binding.resource else {
            continue;
        };
        if is_writable_buffer(&variable.ir.global_variables[variable.handle]) {
            writable.push(id);
        } else {
            read_only.push(id);
        }
    }

    let Some(&both) = writable.iter().find(|id| read_only.contains(id)) else {
        return Ok(());
    };
    let name = store.name_of(both).unwrap_or_default();
    Err(problem!("`{name}` is bound to a variable that can be written and to one that cannot, which WebGPU forbids")
        .key("bind")
        .help("give each variable a buffer of its own"))
}

/// No adapter mixes the texels of a depth texture, but to compare them.
fn check_filtering(
    bound: &[(&BoundVariable<'_>, Binding)],
    request: &LinkRequest<'_>,
) -> Result<()> {
    for (texture, binding) in bound {
        let Some(id) = binding.resource.texture() else {
            continue;
        };
        let format = request.context.textures[id.0].format();
        let uses = texture
            .stage
            .module
            .info
            .get_entry_point(texture.stage.index());

        for (sampler, binding) in bound {
            let is_pair = Arc::ptr_eq(&texture.stage.module, &sampler.stage.module)
                && uses
                    .sampling_set
                    .iter()
                    .any(|pair| pair.image == texture.handle && pair.sampler == sampler.handle);
            if let Resource::Sampler(state) = binding.resource
                && is_pair
                && format.is_depth()
            {
                require!(
                    !state.is_filtering() || state.compare.is_some(),
                    "shader",
                    "`{}` holds depth, which only a comparison sampler can filter; set `samplers.{}.filter = \"nearest\"`",
                    texture.name,
                    sampler.name
                );
            }
        }
    }
    Ok(())
}

/// Stages that declare a buffer apart each get a copy, laid out as they see it.
fn is_same(one: &BoundVariable<'_>, other: &BoundVariable<'_>) -> bool {
    Arc::ptr_eq(&one.stage.module, &other.stage.module) && one.handle == other.handle
}

fn check_keys(
    variables: &[BoundVariable<'_>],
    bound_names: &BoundNames,
    stages: &[&EntryPoint],
    request: &LinkRequest<'_>,
) -> Result<()> {
    let is_idle = |key: &str| {
        stages
            .iter()
            .any(|stage| stage.module.idle_names.contains(key))
    };
    let check = |noun: &str, kind: VariableKind, key: &str, span: Span| {
        let known = key_names(variables, kind);
        if is_idle(key) || known.contains(key) {
            return Ok(());
        }
        Err(Problem::unknown(noun, key, &known).at(span))
    };

    for entry in request.node.table("uniforms")? {
        check("uniform", VariableKind::Buffer, &entry.key, entry.key_span)?;
    }
    for (name, bound) in bound_names {
        let mut known = key_names(variables, VariableKind::Texture);
        known.extend(key_names(variables, VariableKind::Buffer));
        let mut buffers = variables
            .iter()
            .filter(|variable| variable.kind == VariableKind::Buffer);
        if !known.contains(name)
            && !is_idle(name)
            && !buffers.any(|buffer| buffer.names_in_bind().contains(name))
        {
            return Err(Problem::unknown("texture or buffer variable", name, known).at(bound.span));
        }
    }
    for entry in request.node.table("samplers")? {
        let mut samplers = variables
            .iter()
            .filter(|variable| variable.kind == VariableKind::Sampler);
        if !samplers.any(|sampler| textures::is_within(&sampler.name, &entry.key)) {
            check("sampler", VariableKind::Sampler, &entry.key, entry.key_span)?;
        }
    }
    Ok(())
}

fn key_names<'a>(
    variables: impl IntoIterator<Item = &'a BoundVariable<'a>>,
    kind: VariableKind,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for variable in variables {
        if variable.kind == kind {
            names.extend(variable.keys().into_iter().map(|key| key.name));
        }
    }
    names
}
