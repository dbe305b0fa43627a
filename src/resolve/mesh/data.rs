//! Mesh data by attribute, whatever it was read from, and the checks that make it geometry.

use glam::{DVec4, Vec4, Vec4Swizzles};
use wgpu::PrimitiveTopology as Topology;

use super::attribute::{COLOR, NORMAL, POSITION, UV, filled, vertex_count};
use super::strips::{self, RESTART};
use crate::base::problem::{Result, problem, require};
use crate::resolve::shapes::{Attributes, Geometry};
use crate::scene::{Primitive, Vertex};

#[derive(Clone, Default)]
pub(crate) struct MeshData {
    pub attributes: Attributes,
    pub indices: Option<Vec<u32>>,
    /// If the file says.
    pub topology: Option<Topology>,
    /// A file's lines and points, where it has triangles or lines as well.
    pub further: Vec<(Primitive, Vec<u32>)>,
    /// The file's colours are linear light, not stored values.
    pub has_linear_colors: bool,
}

impl MeshData {
    /// Adds an attribute, or replaces it.
    pub(crate) fn set<const N: usize>(
        &mut self,
        name: &str,
        values: impl Iterator<Item = [f32; N]>,
    ) {
        let values = values.map(|value| filled(&value)).collect();
        self.attributes.insert(name.to_owned(), values);
    }

    pub(crate) fn into_geometry(self, topology: Topology) -> Result<Geometry> {
        let count = vertex_count(&self.attributes);
        require!(count > 0, "positions", "the mesh has no positions");
        for (name, values) in &self.attributes {
            check_attribute(name, values, count)?;
        }

        let order = match self.indices {
            Some(indices) => indices,
            None => (0..count as u32).collect(),
        };
        check_indices(&order, topology, count)?;
        let list = strips::unrolled(&order, topology)?;

        Ok(Geometry {
            vertices: vertices(&self.attributes, count),
            indices: list.indices,
            further: self.further,
            has_linear_colors: self.has_linear_colors,
            attributes: self.attributes,
            ..Geometry::new(list.primitive)
        })
    }
}

fn check_attribute(name: &str, values: &[[f64; 4]], count: usize) -> Result<()> {
    if values.len() != count {
        let given = values.len();
        let problem = problem!("{count} positions need {count} `{name}` values, not {given}");
        return Err(problem.key(key_that_gives(name)));
    }

    // A case cannot write such a number, so it was read from the wrong bytes of a file.
    let not_finite = values
        .iter()
        .position(|&value| !DVec4::from(value).is_finite());
    if let Some(vertex) = not_finite {
        return Err(problem!("the `{name}` of vertex {vertex} is not finite")
            .key("file")
            .help("check the stride and the offsets"));
    }
    Ok(())
}

/// The key of a mesh under which this attribute's values are written.
fn key_that_gives(attribute: &str) -> &'static str {
    match attribute {
        COLOR => "colors",
        UV => "uvs",
        NORMAL => "normals",
        _ => "attributes",
    }
}

fn check_indices(order: &[u32], topology: Topology, count: usize) -> Result<()> {
    for &index in order {
        let restarts = index == RESTART && topology.is_strip();
        if index as usize >= count && !restarts {
            let last = count - 1;
            let problem =
                problem!("the index {index} is out of range: the vertices run from 0 to {last}");
            return Err(problem.key("indices"));
        }
    }
    Ok(())
}

fn vertices(attributes: &Attributes, count: usize) -> Vec<Vertex> {
    let positions = attributes.get(POSITION);
    let colors = attributes.get(COLOR);
    let uvs = attributes.get(UV);
    let normals = attributes.get(NORMAL);

    (0..count)
        .map(|index| Vertex {
            position: value_at(positions, index).unwrap_or(Vec4::W),
            color: value_at(colors, index).unwrap_or(Vec4::ONE),
            uv: value_at(uvs, index).unwrap_or(Vec4::ZERO).xy(),
            normal: value_at(normals, index).unwrap_or(Vec4::ZERO).xyz(),
        })
        .collect()
}

fn value_at(values: Option<&Vec<[f64; 4]>>, index: usize) -> Option<Vec4> {
    Some(DVec4::from(values?[index]).as_vec4())
}
