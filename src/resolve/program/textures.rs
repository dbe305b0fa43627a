//! Gives a shader's textures and samplers their values from the draw.

use std::collections::BTreeMap;

use naga::{ImageClass, ImageDimension, ScalarKind, TypeInner};
use wgpu::CompareFunction;

use super::variables::BoundVariable;
use super::{LinkRequest, conventions, type_names};
use crate::base::problem::{Problem, Result, Span, problem};
use crate::resolve::draw::Bound;
use crate::scene::TextureId;
use crate::scene::program::Resource;
use crate::scene::state::Sampler;

/// What OpenGL compares with unless it is told otherwise.
const DEFAULT_COMPARISON: CompareFunction = CompareFunction::LessEqual;

/// What `bind` gives each variable, by names such as `maps[1]` and `material.diffuse`.
pub(super) type BoundNames<'a> = BTreeMap<String, BoundName<'a>>;

pub(super) struct BoundName<'a> {
    pub name: &'a str,
    /// Of its key in `bind`.
    pub span: Span,
}

pub(super) fn bound_names<'a>(request: &LinkRequest<'a>) -> BoundNames<'a> {
    let entries = request.node.table("bind").unwrap_or_default();
    let mut names = BoundNames::new();
    for (key, bound) in request.keys.bind.iter().flatten() {
        let entry = entries.iter().find(|entry| entry.key == *key);
        let span = entry.map(|entry| entry.key_span).unwrap_or_default();
        flatten(key.clone(), bound, span, &mut names);
    }
    names
}

fn flatten<'a>(variable: String, bound: &'a Bound, span: Span, names: &mut BoundNames<'a>) {
    match bound {
        Bound::Scalar(name) => {
            names.insert(variable, BoundName { name, span });
        }
        Bound::List(elements) => {
            for (index, element) in elements.iter().enumerate() {
                flatten(format!("{variable}[{index}]"), element, span, names);
            }
        }
        Bound::Table(members) => {
            for (name, member) in members {
                flatten(format!("{variable}.{name}"), member, span, names);
            }
        }
    }
}

/// Whether a variable is `whole`, or an element or a member of it.
pub(super) fn is_within(variable: &str, whole: &str) -> bool {
    let below = variable.strip_prefix(whole);
    below.is_some_and(|below| below.is_empty() || below.starts_with(['[', '.']))
}

pub(super) fn texture(
    variable: &BoundVariable<'_>,
    bound_names: &BoundNames<'_>,
    default: Option<TextureId>,
    request: &LinkRequest<'_>,
) -> Result<Resource> {
    let id = match bound_names.get(&variable.name) {
        Some(bound) => {
            let found = request.context.texture(bound.name);
            found.map_err(|problem| problem.at(bound.span))?.0
        }
        None => match default {
            Some(id) => id,
            None if request.fills_with_zeros() => return Ok(Resource::Zeros),
            None => return Err(not_bound(&variable.name)),
        },
    };

    let TypeInner::Image {
        dim: ImageDimension::D2,
        arrayed: false,
        class:
            ImageClass::Sampled {
                kind: ScalarKind::Float,
                multi: false,
            },
    } = variable.inner_type()
    else {
        return Err(cannot_supply(variable));
    };
    Ok(conventions::for_texture(id, request))
}

fn not_bound(name: &str) -> Problem {
    let key = if name.contains('[') {
        &format!("\"{name}\"")
    } else {
        name
    };
    problem!("the shader's texture `{name}` is not bound")
        .key("shader")
        .help(format!(
            "add `bind.{key} = \"TEXTURE\"`, or `unset = \"zero\"`"
        ))
}

pub(super) fn cannot_supply(variable: &BoundVariable<'_>) -> Problem {
    let name = &variable.name;
    let ty = type_names::describe(variable.ir, variable.ty);
    problem!("the shader's `{name}` is {ty}, which a case cannot supply")
        .key("shader")
        .help("draw the frame yourself, and test it through the Rust library")
}

pub(super) fn sampler(variable: &BoundVariable<'_>, request: &LinkRequest<'_>) -> Result<Sampler> {
    let name = &variable.name;
    let mut sampler = request.draw.sampler;
    // The keys are in order, so those for an array come before those for one of its elements.
    for (key, own) in request.keys.samplers.iter().flatten() {
        if is_within(name, key) {
            sampler = own.over(sampler)?;
        }
    }

    let compares = *variable.inner_type() == TypeInner::Sampler { comparison: true };
    match (compares, sampler.compare) {
        (true, None) if request.fills_with_zeros() => sampler.compare = Some(DEFAULT_COMPARISON),
        (true, None) => {
            return Err(problem!(
                "the shader's `{name}` is a comparison sampler, and has no comparison"
            )
            .key("shader")
            .help(format!(
                "add `samplers.{name}.compare = \"less-equal\"`, or another"
            )));
        }
        (false, Some(_)) => {
            return Err(problem!(
                "the shader's `{name}` is no comparison sampler, so it takes no `compare`"
            )
            .key("samplers"));
        }
        _ => {}
    }
    Ok(sampler)
}
