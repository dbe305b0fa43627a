//! What a draw's `target` names.

use super::DrawKeys;
use crate::base::problem::{Result, problem, require};
use crate::resolve::Context;
use crate::resolve::views::{self, FRAME};
use crate::scene::{Route, Surface, TargetId, Texture, View};

/// Leaves a location without a target.
const GAP: &str = "@none";

/// WebGPU's limit.
const MOST_COLOR_TARGETS: usize = 8;

struct Listed<'a> {
    name: &'a str,
    view: View,
    surface: Surface,
}

/// Also gives the surface of the route's first view.
pub(super) fn resolve(
    keys: &DrawKeys,
    context: &Context<'_>,
    frame: Surface,
) -> Result<(Route, Surface)> {
    let only_frame = [FRAME.to_owned()];
    let names = keys
        .target
        .as_ref()
        .map_or(&only_frame[..], |names| names.as_slice());

    let mut route = Route {
        colors: Vec::new(),
        depth: None,
    };
    let mut all: Vec<Listed<'_>> = Vec::new();
    for name in names {
        if name == GAP {
            route.colors.push(None);
            continue;
        }
        let listed = find(name, keys, context, frame).map_err(|problem| problem.key("target"))?;
        check_fits_with(&listed, &all)?;
        if listed.surface.format.is_depth() {
            require!(
                route.depth.is_none(),
                "target",
                "a draw has one depth texture at most"
            );
            route.depth = Some(listed.view);
        } else {
            route.colors.push(Some(listed.view.into()));
        }
        all.push(listed);
    }

    require!(
        route.colors.len() <= MOST_COLOR_TARGETS,
        "target",
        "a draw has {MOST_COLOR_TARGETS} colour targets at most"
    );
    check_choices_apply(keys, &all)?;
    match all.iter().find(|listed| listed.view == route.first()) {
        Some(first) => Ok((route, first.surface)),
        None => Err(problem!("`target` names nothing").key("target")),
    }
}

fn find<'a>(
    name: &'a str,
    keys: &DrawKeys,
    context: &Context<'_>,
    frame: Surface,
) -> Result<Listed<'a>> {
    if name == FRAME {
        let view = TargetId::Frame.into();
        return Ok(Listed {
            name,
            view,
            surface: frame,
        });
    }

    let (id, texture) = context.texture(name)?;
    check_is_target(texture)?;

    // A list may have a cube or a chain of mips beside a plain depth texture.
    let extent = texture.content.extent();
    let layer = if extent.layers > 1 { keys.layer } else { None };
    let mip = if extent.mips > 1 { keys.mip } else { None };
    let view = views::one_view_of(id, texture, layer, mip)?;
    let surface = texture.content.surface().at_mip(view.mip);
    Ok(Listed {
        name,
        view,
        surface,
    })
}

fn check_is_target(texture: &Texture) -> Result<()> {
    if texture.content.is_render_target() {
        return Ok(());
    }
    let help = match texture.content.parts() {
        [] => "a target has a `size`, and no contents of its own",
        _ => "draw into one of its `layers`, by that texture's name",
    };
    Err(problem!("`{}` is not a render target", texture.name).help(help))
}

fn check_fits_with(new: &Listed<'_>, earlier: &[Listed<'_>]) -> Result<()> {
    let describe = |listed: &Listed<'_>| {
        let Surface { size, samples, .. } = listed.surface;
        format!("`{}` is {size} with `msaa = {samples}`", listed.name)
    };
    for other in earlier {
        require!(
            other.view != new.view,
            "target",
            "`{}` is listed twice",
            new.name
        );
        require!(
            other.surface.size == new.surface.size && other.surface.samples == new.surface.samples,
            "target",
            "the targets of a draw must be alike, but {}, and {}",
            describe(other),
            describe(new)
        );
    }
    Ok(())
}

fn check_choices_apply(keys: &DrawKeys, all: &[Listed<'_>]) -> Result<()> {
    let layer = keys.layer.unwrap_or(0);
    let mip = keys.mip.unwrap_or(0);
    require!(
        layer == 0 || all.iter().any(|listed| listed.view.layer == layer),
        "layer",
        "the draw's target has only one layer"
    );
    require!(
        mip == 0 || all.iter().any(|listed| listed.view.mip == mip),
        "mip",
        "the draw's target has only one mip level"
    );
    Ok(())
}
