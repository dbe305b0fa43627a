//! The second round: gives a placed draw its camera, and then its shader, which may read that.

use std::sync::Arc;

use glam::Vec2;

use super::outputs::Targets;
use super::place::PlacedDraw;
use crate::base::problem::{Result, problem, require};
use crate::resolve::Context;
use crate::resolve::camera::{Camera, Window, ZRange};
use crate::resolve::program::{self, LinkRequest};

use crate::scene::{Buffers, Dimension, Draw, Route, TargetId};

pub(super) fn project(
    mut placed: PlacedDraw<'_>,
    context: &Context<'_>,
    shared_camera: &Camera<'_>,
    z_range: ZRange,
    buffers: &mut Buffers,
) -> Result<Draw> {
    if !placed.geometry.in_clip_space {
        set_camera(&mut placed, shared_camera, z_range)?;
    }
    check_clip_positions(&placed.draw)?;

    set_program(&mut placed, context, buffers)?;
    if placed.draw.dispatch.is_none() {
        check_built_in_texture(&placed.draw, context)?;
        check_targets_are_not_read(&placed.draw, &placed.route)?;
        set_route(&mut placed, context)?;
    }
    Ok(placed.draw)
}

fn set_camera(
    placed: &mut PlacedDraw<'_>,
    shared_camera: &Camera<'_>,
    z_range: ZRange,
) -> Result<()> {
    let viewport = placed.draw.state.viewport;
    let window = Window {
        size: Vec2::new(viewport.width, viewport.height),
        // A draw's own camera is meant for its target, whichever that is.
        is_frame: placed.route.first().target == TargetId::Frame || placed.own_camera.is_some(),
        z_range,
    };

    let camera = placed.own_camera.as_ref().unwrap_or(shared_camera);
    let matrices = camera.matrices(&window)?;
    placed.draw.view = matrices.view;
    placed.draw.projection = matrices.projection;
    Ok(())
}

fn check_clip_positions(draw: &Draw) -> Result<()> {
    for vertex in &draw.vertices {
        require!(
            draw.clip(vertex).0.is_finite(),
            "kind",
            "a position is not finite once it is projected"
        );
    }
    Ok(())
}

fn set_program(
    placed: &mut PlacedDraw<'_>,
    context: &Context<'_>,
    buffers: &mut Buffers,
) -> Result<()> {
    if !placed.keys.has_shader() && placed.geometry.compute.is_none() {
        require!(
            placed.keys.instance_count().is_none(),
            "instances",
            "a count of instances needs a `shader`; without one, list a placement for each"
        );
        return Ok(());
    }

    let request = LinkRequest {
        node: placed.node,
        keys: &placed.keys,
        draw: &placed.draw,
        attributes: &placed.geometry.attributes,
        context,
        target_size: placed.target_size,
        has_color_target: !placed.route.colors.is_empty(),
        in_clip_space: placed.geometry.in_clip_space,
    };
    match &placed.geometry.compute {
        Some(compute) => {
            placed.draw.dispatch =
                Some(Arc::new(program::link_compute(compute, &request, buffers)?))
        }
        None => placed.draw.program = Some(Arc::new(program::link(&request, buffers)?)),
    }
    Ok(())
}

fn set_route(placed: &mut PlacedDraw<'_>, context: &Context<'_>) -> Result<()> {
    let targets = Targets {
        context,
        frame_format: placed.frame_format,
    };
    let route = &mut placed.route;
    targets.settle(route, &placed.draw, &placed.keys)?;

    if let [Some(only)] = &mut route.colors[..]
        && let Some(blend) = only.blend.take()
    {
        placed.draw.state.blend = blend;
    }
    if *route != Route::plain(route.first().target) {
        placed.draw.route = Some(Arc::new(route.clone()));
    }
    Ok(())
}

fn check_built_in_texture(draw: &Draw, context: &Context<'_>) -> Result<()> {
    let Some(id) = draw.built_in_texture() else {
        return Ok(());
    };
    let texture = &context.textures[id.0];
    let format = texture.format();
    let dimension = texture.content.extent().dimension;
    if dimension == Dimension::Flat && !format.is_depth() && !format.is_integer() {
        return Ok(());
    }
    let problem = problem!(
        "`{}` is a {} texture of {format}, which only your own `shader` can read",
        texture.name,
        dimension.name()
    );
    Err(problem.key("texture"))
}

fn check_targets_are_not_read(draw: &Draw, route: &Route) -> Result<()> {
    for texture in draw.textures() {
        if route.views().any(|view| texture.includes(view)) {
            return Err(problem!("a draw cannot read the target that it draws into")
                .key("target")
                .help("draw into another texture, or bind another `mip` or `layer` of this one"));
        }
    }
    Ok(())
}
