//! Turns strips into lists, with the same winding and the same first vertex in each primitive.

use wgpu::PrimitiveTopology as Topology;

use crate::base::problem::{Result, require};
use crate::scene::Primitive;

/// Ends one strip and begins the next.
pub(super) const RESTART: u32 = u32::MAX;

/// The indices of whole primitives, at least one.
pub(super) struct PrimitiveList {
    pub primitive: Primitive,
    pub indices: Vec<u32>,
}

pub(super) fn unrolled(order: &[u32], topology: Topology) -> Result<PrimitiveList> {
    let primitive = match topology {
        Topology::PointList => Primitive::Points,
        Topology::LineList | Topology::LineStrip => Primitive::Lines,
        Topology::TriangleList | Topology::TriangleStrip => Primitive::Triangles,
    };
    let indices = match topology {
        Topology::PointList | Topology::LineList | Topology::TriangleList => order.to_vec(),
        Topology::LineStrip => lines_of_strips(order),
        Topology::TriangleStrip => triangles_of_strips(order),
    };

    let corners = primitive.corners();
    require!(
        !indices.is_empty() && indices.len().is_multiple_of(corners),
        "indices",
        "{} vertices do not make whole primitives of {corners} corners",
        order.len()
    );
    Ok(PrimitiveList { primitive, indices })
}

pub(super) fn lines_of_strips(order: &[u32]) -> Vec<u32> {
    let mut indices = Vec::new();
    for strip in order.split(|&index| index == RESTART) {
        for line in strip.windows(2) {
            indices.extend_from_slice(line);
        }
    }
    indices
}

fn triangles_of_strips(order: &[u32]) -> Vec<u32> {
    let mut indices = Vec::new();
    for strip in order.split(|&index| index == RESTART) {
        for (number, corners) in strip.windows(3).enumerate() {
            let mut triangle = [corners[0], corners[1], corners[2]];
            // Every other triangle of a strip is listed the other way round.
            if number % 2 == 1 {
                triangle.swap(1, 2);
            }
            indices.extend(triangle);
        }
    }
    indices
}
