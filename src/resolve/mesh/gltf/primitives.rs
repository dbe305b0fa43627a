//! Joins the primitives of a glTF scene into one mesh.

use std::path::Path;

use gltf::json::mesh::{Mode, Primitive as GltfPrimitive};
use gltf::json::validation::Checked::Valid;
use wgpu::PrimitiveTopology as Topology;

use super::document::{GltfDocument, invalid};
use super::instances::{MeshInstance, instances};
use super::{accessor, attributes};
use crate::base::problem::Result;
use crate::case::files::Files;
use crate::resolve::mesh::attribute::POSITION;
use crate::resolve::mesh::data::MeshData;
use crate::resolve::mesh::parts::MeshParts;
use crate::resolve::mesh::strips::{self, PrimitiveList};
use crate::scene::Primitive;

pub(crate) fn read(path: &Path, files: &Files) -> Result<MeshData> {
    let document = GltfDocument::read(path, files)?;

    let mut parts = MeshParts::default();
    for instance in instances(&document)? {
        for primitive in &instance.mesh.primitives {
            add_primitive(&document, primitive, &instance, &mut parts)?;
        }
    }

    let mut data = parts.finish()?;
    data.has_linear_colors = true;
    Ok(data)
}

fn add_primitive(
    document: &GltfDocument,
    primitive: &GltfPrimitive,
    instance: &MeshInstance<'_>,
    parts: &mut MeshParts,
) -> Result<()> {
    let mut attributes = attributes::read(document, primitive)?;
    // The specification has a primitive without positions skipped.
    let Some(count) = attributes.get(POSITION).map(Vec::len) else {
        return Ok(());
    };
    attributes::check_counts(&attributes, count)?;
    attributes::morph(&mut attributes, document, primitive, instance.weights)?;
    attributes::transform(&mut attributes, instance.transform);

    let order = read_order(document, primitive, count)?;
    let Valid(mode) = primitive.mode else {
        return Err(invalid("a primitive's mode is unknown"));
    };
    let mut list = unrolled(order, mode)?;

    // A mirror reverses the winding, and the front of a face must stay its front.
    let is_mirrored = instance.transform.determinant() < 0.0;
    if is_mirrored && list.primitive == Primitive::Triangles {
        for triangle in list.indices.chunks_exact_mut(3) {
            triangle.swap(1, 2);
        }
    }

    let first = parts.add_vertices(attributes)?;
    let indices = list.indices.iter().map(|index| index + first);
    parts.add_indices(list.primitive, indices)
}

/// The order in which the primitive takes its `count` vertices.
fn read_order(
    document: &GltfDocument,
    primitive: &GltfPrimitive,
    count: usize,
) -> Result<Vec<u32>> {
    let Some(indices) = primitive.indices else {
        return Ok((0..count as u32).collect());
    };

    let values = accessor::read(document, indices)?;
    let order: Vec<u32> = values.iter().map(|&[index, ..]| index as u32).collect();
    if order.iter().any(|&index| index as usize >= count) {
        return Err(invalid(format!(
            "an index is past the last of {count} vertices"
        )));
    }
    Ok(order)
}

fn unrolled(mut order: Vec<u32>, mode: Mode) -> Result<PrimitiveList> {
    // WebGPU has neither loops nor fans.
    let topology = match mode {
        Mode::Points => Topology::PointList,
        Mode::Lines => Topology::LineList,
        Mode::LineStrip => Topology::LineStrip,
        Mode::LineLoop => {
            if let Some(&first) = order.first() {
                order.push(first);
            }
            Topology::LineStrip
        }
        Mode::Triangles => Topology::TriangleList,
        Mode::TriangleStrip => Topology::TriangleStrip,
        Mode::TriangleFan => {
            order = triangles_of_fan(&order);
            Topology::TriangleList
        }
    };
    strips::unrolled(&order, topology)
}

/// The hub is the last corner of each triangle, as the specification orders them.
fn triangles_of_fan(order: &[u32]) -> Vec<u32> {
    let Some((&hub, rim)) = order.split_first() else {
        return Vec::new();
    };

    let mut indices = Vec::new();
    for edge in rim.windows(2) {
        indices.extend_from_slice(edge);
        indices.push(hub);
    }
    indices
}
