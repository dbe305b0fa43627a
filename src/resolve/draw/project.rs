//! The second round: gives a placed draw its camera, and then its shader, which may read that.

use std::sync::Arc;

use glam::Vec2;

use super::place::PlacedDraw;
use crate::base::problem::{Result, require};
use crate::resolve::Context;
use crate::resolve::camera::{Camera, Window, ZRange};
use crate::resolve::program::{self, LinkRequest};
use crate::scene::{Buffers, Draw, TargetId};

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
    check_target_is_not_read(&placed.draw, placed.target)?;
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
        is_frame: placed.target == TargetId::Frame || placed.own_camera.is_some(),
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
    let Some(file) = &placed.keys.shader else {
        require!(
            placed.keys.instance_count().is_none(),
            "instances",
            "a count of instances needs a `shader`; without one, list a placement for each"
        );
        return Ok(());
    };

    let request = LinkRequest {
        node: placed.node,
        keys: &placed.keys,
        draw: &placed.draw,
        attributes: &placed.geometry.attributes,
        context,
        target_size: placed.target_size,
        in_clip_space: placed.geometry.in_clip_space,
    };
    let program = program::link(file, &request, buffers)?;
    placed.draw.program = Some(Arc::new(program));
    Ok(())
}

fn check_target_is_not_read(draw: &Draw, target: TargetId) -> Result<()> {
    for texture in draw.sampled_textures() {
        require!(
            TargetId::Texture(texture) != target,
            "target",
            "a draw cannot read the target that it draws into"
        );
    }
    Ok(())
}
