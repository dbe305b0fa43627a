//! Gathers the parts of a file into one mesh.

use std::collections::BTreeMap;

use wgpu::PrimitiveTopology as Topology;

use super::attribute::{default_value, vertex_count};
use super::data::MeshData;
use crate::base::limits;
use crate::base::problem::{Result, problem};
use crate::resolve::shapes::Attributes;
use crate::scene::Primitive;

#[derive(Default)]
pub(super) struct MeshParts {
    /// Each has a value for every vertex.
    attributes: Attributes,
    vertex_count: usize,
    indices: BTreeMap<Primitive, Vec<u32>>,
}

impl MeshParts {
    /// Returns the number of the first of them.
    pub(super) fn add_vertices(&mut self, attributes: Attributes) -> Result<u32> {
        let first = self.vertex_count;
        self.vertex_count += vertex_count(&attributes);
        limits::check("vertices", self.vertex_count as u64, limits::VERTICES)?;

        for (name, values) in attributes {
            // The vertices so far may lack an attribute that these have.
            let default = default_value(&name);
            let gathered = self
                .attributes
                .entry(name)
                .or_insert_with(|| vec![default; first]);
            gathered.extend(values);
        }

        // And these may lack one that those have.
        for (name, values) in &mut self.attributes {
            values.resize(self.vertex_count, default_value(name));
        }
        Ok(first as u32)
    }

    pub(super) fn add_indices(
        &mut self,
        primitive: Primitive,
        indices: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        let gathered = self.indices.entry(primitive).or_default();
        gathered.extend(indices);
        limits::check("indices", gathered.len() as u64, limits::INDICES)
    }

    /// Triangles come first, then lines, then points.
    pub(super) fn finish(mut self) -> Result<MeshData> {
        let Some((primitive, indices)) = self.indices.pop_last() else {
            return Err(problem!("it has no face, line or point"));
        };
        let topology = match primitive {
            Primitive::Points => Topology::PointList,
            Primitive::Lines => Topology::LineList,
            Primitive::Triangles => Topology::TriangleList,
        };

        Ok(MeshData {
            attributes: self.attributes,
            indices: Some(indices),
            topology: Some(topology),
            further: self.indices.into_iter().rev().collect(),
            has_linear_colors: false,
        })
    }
}
