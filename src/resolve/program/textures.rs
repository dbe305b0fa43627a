//! Gives a shader's textures and samplers their values from the draw.

use naga::{ImageClass, StorageAccess, TypeInner};
use wgpu::CompareFunction;

use super::bound_names::{BoundName, BoundNames};
use super::variables::BoundVariable;
use super::{LinkRequest, conventions, type_names};
use crate::base::problem::{Problem, Result, problem};
use crate::resolve::draw::kind_of;
use crate::resolve::views;
use crate::scene::program::{BoundTexture, Resource, TextureAccess};
use crate::scene::state::Sampler;
use crate::scene::{Dimension, Format, Surface, TextureId};

/// What OpenGL compares with unless it is told otherwise.
const DEFAULT_COMPARISON: CompareFunction = CompareFunction::LessEqual;

/// Whether a variable is `whole`, or an element or a member of it.
pub(super) fn is_within(variable: &str, whole: &str) -> bool {
    let below = variable.strip_prefix(whole);
    below.is_some_and(|below| below.is_empty() || below.starts_with(['[', '.']))
}

pub(super) fn texture(
    variable: &BoundVariable<'_>,
    bound_names: &BoundNames,
    default: Option<TextureId>,
    request: &LinkRequest<'_>,
) -> Result<Resource> {
    let bound = match (bound_names.get(&variable.name), default) {
        (Some(named), _) => named_part(named, request)
            .and_then(|part| fitted(part, variable, request))
            .map_err(|problem| problem.at(named.span))?,
        (None, Some(id)) => {
            fitted(id.into(), variable, request).map_err(|problem| problem.key("texture"))?
        }
        (None, None) if request.fills_with_zeros() => return Ok(Resource::Zeros),
        (None, None) => return Err(not_bound(&variable.name)),
    };
    Ok(Resource::Texture(bound))
}

fn named_part(named: &BoundName, request: &LinkRequest<'_>) -> Result<BoundTexture> {
    let BoundName { layer, mip, .. } = *named;
    let (id, texture) = request.context.texture(&named.name)?;
    views::view_of(id, texture, layer, mip)?;
    if layer.is_some() && texture.content.extent().dimension == Dimension::Volume {
        return Err(problem!("one slice of a 3d texture cannot be bound"));
    }
    Ok(BoundTexture {
        layer,
        mip,
        ..id.into()
    })
}

/// As the variable sees it, if it can.
fn fitted(
    mut bound: BoundTexture,
    variable: &BoundVariable<'_>,
    request: &LinkRequest<'_>,
) -> Result<BoundTexture> {
    let &TypeInner::Image {
        dim,
        arrayed,
        class,
    } = variable.inner_type()
    else {
        return Err(cannot_supply(variable));
    };
    let texture = &request.context.textures[bound.id.0];
    let surface = texture.content.surface();
    let own_dimension = match bound.layer {
        Some(_) => Dimension::Flat,
        None => texture.content.extent().dimension,
    };

    if let Some(help) = why_unfit(
        class,
        surface,
        own_dimension,
        Dimension::of_image(dim, arrayed),
    ) {
        let ty = type_names::describe(variable.ir, variable.ty);
        let problem = problem!(
            "the shader's `{}` is {ty}, but `{}` is a {} texture of {}",
            variable.name,
            texture.name,
            own_dimension.name(),
            surface.format
        );
        return Err(problem.help(help));
    }

    if let ImageClass::Storage { access, .. } = class {
        let is_written = access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC);
        if is_written && !texture.content.parts().is_empty() {
            return Err(problem!(
                "`{}` is made of render targets; write to one of those",
                texture.name
            ));
        }
        bound.access = TextureAccess::Storage { is_written };
        bound.mip.get_or_insert(0);
    }
    if class.is_multisampled() {
        bound.access = TextureAccess::Samples;
    } else {
        bound.is_upturned = conventions::is_upturned(bound.id, request);
    }
    Ok(bound)
}

/// What to do about it. `None` if a variable of this class and dimension can have the texture.
fn why_unfit(
    class: ImageClass,
    surface: Surface,
    own: Dimension,
    wanted: Dimension,
) -> Option<String> {
    let has_flat_layers = own == Dimension::Flat || own.is_cube();
    if own != wanted && !(wanted == Dimension::Array && has_flat_layers) {
        return Some(match wanted {
            Dimension::Flat => "bind one layer of it, as `{ texture = …, layer = 0 }`".to_owned(),
            _ => format!("give the texture `dimension = \"{}\"`", wanted.name()),
        });
    }

    let format = surface.format;
    let help = match class {
        ImageClass::Storage { format: stored, .. } => {
            let stored = Format::of(wgpu_naga_bridge::map_storage_format_from_naga(stored));
            match stored {
                Some(stored) if stored != format => {
                    return Some(format!("give the texture `format = \"{stored}\"`"));
                }
                Some(_) if surface.samples == 1 => return None,
                Some(_) => "a storage texture cannot have `msaa`",
                None => "a case has no such format",
            }
        }
        ImageClass::External => "a case cannot supply an external texture",
        ImageClass::Depth { .. } if !format.is_depth() => "give the texture a depth `format`",
        ImageClass::Sampled { kind, .. } if kind != kind_of(format) => {
            "give the texture a `format` with the shader's kind of numbers"
        }
        _ if class.is_multisampled() && surface.samples == 1 => "give the texture `msaa = 4`",
        _ if !class.is_multisampled() && surface.samples > 1 && !format.can_blend() => {
            "this format is not resolved, so with `msaa` it must be read as a multisampled texture"
        }
        _ => return None,
    };
    Some(help.to_owned())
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
