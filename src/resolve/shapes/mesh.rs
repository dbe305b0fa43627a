//! Meshes, written inline or read from a file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::PrimitiveTopology as Topology;

use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::{Result, problem, require};
use crate::case::values::{NamesOf, OneOrMore, Position};
use crate::picture::color::Color;
use crate::resolve::mesh::data::MeshData;
use crate::resolve::mesh::file as mesh_file;
use crate::resolve::mesh::vertex_buffer::{self, IndexFormat, VertexLayout};

/// Vertices written out, or read from OBJ, glTF or a raw buffer.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Mesh {
    /// `triangle-list` by default.
    #[schemars(with = "Option<NamesOf<Topology>>")]
    topology: Option<Topology>,
    /// One for each vertex.
    positions: Option<Vec<Position>>,
    /// One for each vertex. White by default.
    colors: Option<Vec<Color>>,
    /// One for each vertex, with (0, 0) at the texture's top left.
    uvs: Option<Vec<[f32; 2]>>,
    /// One for each vertex.
    normals: Option<Vec<Position>>,
    /// Further values for each vertex, by the names a shader's `inputs` gives.
    attributes: Option<BTreeMap<String, Vec<OneOrMore<f64>>>>,
    /// The vertices to draw, from 0. All of them in order by default.
    indices: Option<Vec<u32>>,
    /// The name of a texture.
    texture: Option<String>,
    /// An OBJ, glTF or GLB file, or a raw vertex buffer.
    file: Option<String>,
    /// The layout of `file`, if it is a raw vertex buffer.
    layout: Option<VertexLayout>,
    /// A raw index buffer.
    index_file: Option<String>,
    /// The type of the numbers in `index_file`.
    index_format: Option<IndexFormat>,
}

impl Shape for Mesh {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let case = setting.context.case;
        let mut data = match (&self.positions, &self.file, &self.layout) {
            (Some(positions), None, None) => {
                let mut data = MeshData::default();
                data.set(
                    "position",
                    positions.iter().map(|position| position.0.to_array()),
                );
                data
            }
            (None, Some(file), layout) => {
                let read = case.find(file).and_then(|path| match layout {
                    Some(layout) => layout.read(&case.files.bytes(&path)?),
                    None => mesh_file::read(&path, &case.files),
                });
                read.map_err(|problem| problem.key("file"))?
            }
            _ => {
                return Err(problem!(
                    "a mesh takes either `positions` or `file`, and `layout` only with `file`"
                ));
            }
        };
        if let Some(colors) = &self.colors {
            data.set(
                "color",
                colors.iter().map(|color| color.to_vec4().to_array()),
            );
            data.has_linear_colors = false;
        }
        self.uvs
            .iter()
            .for_each(|uvs| data.set("uv", uvs.iter().copied()));
        self.normals.iter().for_each(|normals| {
            data.set("normal", normals.iter().map(|normal| normal.0.to_array()))
        });
        for (name, values) in self.attributes.iter().flatten() {
            data.attributes.insert(
                name.clone(),
                vertex_buffer::padded(values).map_err(|problem| problem.key("attributes"))?,
            );
        }
        match (self.indices, &self.index_file, self.index_format) {
            (indices, None, None) => data.indices = indices.or(data.indices),
            (None, Some(file), Some(format)) => {
                let read = case
                    .find(file)
                    .and_then(|path| format.read(&case.files.bytes(&path)?));
                data.indices = Some(read.map_err(|problem| problem.key("index_file"))?);
            }
            _ => {
                return Err(problem!(
                    "a mesh takes `indices`, or `index_file` together with `index_format`"
                )
                .key("index_file"));
            }
        }
        let texture = self
            .texture
            .map(|name| setting.texture(&name))
            .transpose()?
            .map(|(id, _)| id);
        require!(
            texture.is_none() || data.attributes.contains_key("uv"),
            "texture",
            "a mesh with a `texture` needs `uvs`"
        );
        let topology = self.topology.or(data.topology).unwrap_or_default();
        let mut geometry = data.into_geometry(topology)?;
        // These keys hold colours and directions as a case means them, not data for a shader.
        for (name, is_written) in [
            ("color", self.colors.is_some()),
            ("normal", self.normals.is_some()),
        ] {
            if is_written
                && !self
                    .attributes
                    .as_ref()
                    .is_some_and(|attributes| attributes.contains_key(name))
            {
                geometry.attributes.remove(name);
            }
        }
        Ok(Geometry {
            texture,
            ..geometry
        })
    }
}
