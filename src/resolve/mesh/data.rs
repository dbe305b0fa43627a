//! Mesh data by attribute, whatever it was read from.

use std::collections::BTreeMap;

use glam::DVec4;
use wgpu::PrimitiveTopology as Topology;

use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::resolve::shapes::{Attributes, Geometry};
use crate::scene::{Primitive, Vertex};

/// Ends one strip and begins the next.
pub(super) const RESTART: u32 = u32::MAX;

/// What an attribute with fewer than four numbers is filled up with.
pub(super) const FILL: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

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

/// What a vertex gets for an attribute that only others in its mesh have.
pub(super) fn default_value(name: &str) -> [f64; 4] {
    if name == "color" { [1.0; 4] } else { FILL }
}

/// Gathers the parts of a file into one mesh.
#[derive(Default)]
pub(super) struct Parts {
    attributes: Attributes,
    count: usize,
    lists: BTreeMap<Primitive, Vec<u32>>,
}

impl Parts {
    /// Returns the number of the first of them.
    pub(super) fn add_vertices(&mut self, attributes: Attributes) -> Result<u32> {
        let first = self.count;
        self.count += attributes.get("position").map_or(0, Vec::len);
        limits::check("vertices", self.count as u64, limits::VERTICES)?;
        for (name, values) in attributes {
            let earlier = || vec![default_value(&name); first];
            self.attributes
                .entry(name.clone())
                .or_insert_with(earlier)
                .extend(values);
        }
        for (name, values) in &mut self.attributes {
            values.resize(self.count, default_value(name));
        }
        Ok(first as u32)
    }

    pub(super) fn add_indices(
        &mut self,
        primitive: Primitive,
        indices: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        let list = self.lists.entry(primitive).or_default();
        list.extend(indices);
        limits::check("indices", list.len() as u64, limits::INDICES)
    }

    pub(super) fn finish(mut self) -> Result<MeshData> {
        let (primitive, indices) = self
            .lists
            .pop_last()
            .ok_or_else(|| problem!("it has no face, line or point"))?;
        let topology = match primitive {
            Primitive::Points => Topology::PointList,
            Primitive::Lines => Topology::LineList,
            Primitive::Triangles => Topology::TriangleList,
        };
        Ok(MeshData {
            attributes: self.attributes,
            indices: Some(indices),
            topology: Some(topology),
            further: self.lists.into_iter().rev().collect(),
            has_linear_colors: false,
        })
    }
}

impl MeshData {
    pub(crate) fn set<const N: usize>(
        &mut self,
        name: &str,
        values: impl Iterator<Item = [f32; N]>,
    ) {
        let widen = |value: [f32; N]| {
            std::array::from_fn(|c| value.get(c).map_or(FILL[c], |&number| number.into()))
        };
        self.attributes
            .insert(name.to_owned(), values.map(widen).collect());
    }

    pub(crate) fn into_geometry(self, topology: Topology) -> Result<Geometry> {
        let count = self.attributes.get("position").map_or(0, Vec::len);
        require!(count > 0, "positions", "the mesh has no positions");
        for (name, values) in &self.attributes {
            if values.len() != count {
                let key = ["colors", "uvs", "normals"]
                    .into_iter()
                    .find(|key| key.strip_suffix('s') == Some(name));
                return Err(problem!(
                    "{count} positions need {count} `{name}` values, not {}",
                    values.len()
                )
                .key(key.unwrap_or("attributes")));
            }
            if let Some(vertex) = values
                .iter()
                .position(|value| !DVec4::from(*value).is_finite())
            {
                return Err(problem!("the `{name}` of vertex {vertex} is not finite")
                    .key("file")
                    .help("check the stride and the offsets"));
            }
        }
        let order = self.indices.unwrap_or_else(|| (0..count as u32).collect());
        if let Some(index) = order
            .iter()
            .find(|&&index| index as usize >= count && !(index == RESTART && topology.is_strip()))
        {
            return Err(problem!(
                "the index {index} is out of range: the vertices run from 0 to {}",
                count - 1
            )
            .key("indices"));
        }
        let (primitive, indices) = unrolled(&order, topology)?;
        let [positions, colors, uvs, normals] =
            ["position", "color", "uv", "normal"].map(|name| self.attributes.get(name));
        let value = |values: Option<&Vec<[f64; 4]>>, index: usize, default: DVec4| {
            values.map_or(default, |all| all[index].into()).as_vec4()
        };
        let vertex = |index| Vertex {
            position: value(positions, index, DVec4::W),
            color: value(colors, index, DVec4::ONE),
            uv: value(uvs, index, DVec4::ZERO).truncate().truncate(),
            normal: value(normals, index, DVec4::ZERO).truncate(),
        };
        Ok(Geometry {
            vertices: (0..count).map(vertex).collect(),
            indices,
            further: self.further,
            has_linear_colors: self.has_linear_colors,
            attributes: self.attributes,
            ..Geometry::new(primitive)
        })
    }
}

/// Strips become lists with the same winding and the same first vertex in each primitive.
pub(super) fn unrolled(order: &[u32], topology: Topology) -> Result<(Primitive, Vec<u32>)> {
    let strips = order.split(|&index| index == RESTART);
    let triangles = |strip: &[u32]| {
        strip
            .windows(3)
            .enumerate()
            .flat_map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]])
            .collect::<Vec<_>>()
    };
    let (primitive, indices): (_, Vec<u32>) = match topology {
        Topology::PointList => (Primitive::Points, order.to_vec()),
        Topology::LineList => (Primitive::Lines, order.to_vec()),
        Topology::TriangleList => (Primitive::Triangles, order.to_vec()),
        Topology::LineStrip => (
            Primitive::Lines,
            strips
                .flat_map(|strip| strip.windows(2).flatten().copied())
                .collect(),
        ),
        Topology::TriangleStrip => (Primitive::Triangles, strips.flat_map(triangles).collect()),
    };
    let corners = primitive.corners();
    let whole = !indices.is_empty() && indices.len() % corners == 0;
    require!(
        whole,
        "indices",
        "{} vertices do not make whole primitives of {corners} corners",
        order.len()
    );
    Ok((primitive, indices))
}
