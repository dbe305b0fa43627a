//! Resolves a case's draws, in two rounds: a pixel camera needs the depths of all before it can
//! project any.

use std::mem;

use wgpu::DepthBiasState;

use super::DrawKeys;
use super::place::{PlacedDraw, place};
use super::project::project;
use crate::base::limits;
use crate::base::problem::Result;
use crate::case::kind::Kind;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;
use crate::resolve::camera::{Camera, ZRange};
use crate::resolve::{Context, shapes};
use crate::scene::{Buffers, Draw, Primitive, Surface, TargetId};

/// A draw, and what it draws into.
pub(crate) struct TargetedDraw {
    pub target: TargetId,
    pub draw: Draw,
}

pub(crate) fn resolve_all(
    nodes: &[Node],
    context: &Context<'_>,
    camera: &Camera<'_>,
    frame: Surface,
    buffers: &mut Buffers,
) -> Result<Vec<TargetedDraw>> {
    let all_placed = place_all(nodes, context, camera, frame)?;
    let z_range = z_range(&all_placed);

    let mut draws = Vec::with_capacity(all_placed.len());
    for mut placed in all_placed {
        let node = placed.node;
        let target = placed.route.first().target;
        let further = mem::take(&mut placed.geometry.further);
        let draw = project(placed, context, camera, z_range, buffers)
            .map_err(|problem| node.blame(problem))?;

        let first = draws.len();
        draws.push(TargetedDraw { target, draw });
        for (primitive, indices) in further {
            let draw = with_other_primitives(&draws[first].draw, primitive, indices);
            draws.push(TargetedDraw { target, draw });
        }
    }
    Ok(draws)
}

fn place_all<'a>(
    nodes: &'a [Node],
    context: &Context<'_>,
    camera: &Camera<'_>,
    frame: Surface,
) -> Result<Vec<PlacedDraw<'a>>> {
    let mut all_placed = Vec::with_capacity(nodes.len());
    let mut vertex_count = 0;

    for node in nodes {
        // This comes first, so that a misspelt key is refused even in a draw that is left out.
        let kind = Kind::pick::<DrawKeys>(shapes::KINDS, None, node, context.params)?;
        if !is_wanted(node, context.params)? {
            continue;
        }

        let placed =
            place(node, kind, context, camera, frame).map_err(|problem| node.blame(problem))?;
        vertex_count += placed.draw.vertices.len() as u64;
        limits::check("vertices", vertex_count, limits::VERTICES)
            .map_err(|problem| node.blame(problem))?;
        all_placed.push(placed);
    }
    Ok(all_placed)
}

fn is_wanted(node: &Node, params: &Params) -> Result<bool> {
    match node.get("when") {
        Some(when) => deserialize::read(when, params),
        None => Ok(true),
    }
}

fn z_range(all_placed: &[PlacedDraw<'_>]) -> ZRange {
    let mut range = ZRange::default();
    for placed in all_placed {
        for vertex in &placed.draw.vertices {
            range.include(vertex.position.z);
        }
    }
    range
}

/// The same draw, for the lines or points that its mesh has as well. Those take no depth bias.
fn with_other_primitives(draw: &Draw, primitive: Primitive, indices: Vec<u32>) -> Draw {
    let mut other = draw.clone();
    other.primitive = primitive;
    other.indices = indices;
    if let Some(depth) = &mut other.state.depth {
        depth.bias = DepthBiasState::default();
    }
    other
}
