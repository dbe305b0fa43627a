//! Meshes, written inline or read from a file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::PrimitiveTopology as Topology;

use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::case::values::{NamesOf, OneOrMore, Position};
use crate::picture::color::Color;
use crate::resolve::mesh::data::MeshData;
use crate::resolve::mesh::file as mesh_file;
use crate::resolve::mesh::vertex_buffer::{self, IndexFormat, VertexLayout};
use crate::resolve::standard_attribute::StandardAttribute;

/// Vertices written out, or read from OBJ, glTF or a raw buffer.
#[derive(Deserialize, JsonSchema)]
pub(super) struct MeshShape {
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

impl Shape for MeshShape {
    fn geometry(mut self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let case = setting.context.case;
        let mut data = self.base_data(case)?;
        self.add_written_attributes(&mut data)?;
        if let Some(indices) = self.take_indices(case)? {
            data.indices = Some(indices);
        }

        let texture = setting.optional_texture(self.texture.as_deref())?;
        let has_uvs = data.attributes.contains_key(StandardAttribute::Uv.name());
        if texture.is_some() && !has_uvs {
            return Err(problem!("a mesh with a `texture` needs `uvs`")
                .key("texture")
                .help("a shader that makes its own coordinates gets the texture through `bind`"));
        }

        let topology = self.topology.or(data.topology).unwrap_or_default();
        let mut geometry = data.into_geometry(topology)?;
        geometry.texture = texture;

        // These keys hold colours and directions as a case means them, not data for a shader.
        if self.colors.is_some() {
            self.leave_to_vertices(StandardAttribute::Color, &mut geometry);
        }
        if self.normals.is_some() {
            self.leave_to_vertices(StandardAttribute::Normal, &mut geometry);
        }
        Ok(geometry)
    }
}

impl MeshShape {
    /// The written positions, or all that the file holds.
    fn base_data(&self, case: &Case) -> Result<MeshData> {
        match (&self.positions, &self.file) {
            (Some(positions), None) if self.layout.is_none() => {
                let mut data = MeshData::default();
                let values = positions.iter().map(|position| position.0.to_array());
                data.set(StandardAttribute::Position.name(), values);
                Ok(data)
            }
            (None, Some(file)) => self
                .read_file(file, case)
                .map_err(|problem| problem.key("file")),
            _ => Err(problem!(
                "a mesh takes either `positions` or `file`, and `layout` only with `file`"
            )),
        }
    }

    fn read_file(&self, file: &str, case: &Case) -> Result<MeshData> {
        let path = case.find(file)?;
        match &self.layout {
            Some(layout) => layout.read(&case.files.bytes(&path)?),
            None => mesh_file::read(&path, &case.files),
        }
    }

    /// What the case writes replaces what the file has.
    fn add_written_attributes(&self, data: &mut MeshData) -> Result<()> {
        if let Some(colors) = &self.colors {
            let values = colors.iter().map(|color| color.to_vec4().to_array());
            data.set(StandardAttribute::Color.name(), values);
            data.has_linear_colors = false;
        }
        if let Some(uvs) = &self.uvs {
            data.set(StandardAttribute::Uv.name(), uvs.iter().copied());
        }
        if let Some(normals) = &self.normals {
            let values = normals.iter().map(|normal| normal.0.to_array());
            data.set(StandardAttribute::Normal.name(), values);
        }
        if let Some(attributes) = &self.attributes {
            for (name, values) in attributes {
                let values =
                    vertex_buffer::padded(values).map_err(|problem| problem.key("attributes"))?;
                data.attributes.insert(name.clone(), values);
            }
        }
        Ok(())
    }

    /// The indices that the case writes or names a file for, if it does.
    fn take_indices(&mut self, case: &Case) -> Result<Option<Vec<u32>>> {
        match (&self.index_file, self.index_format) {
            (None, None) => Ok(self.indices.take()),
            (Some(file), Some(format)) if self.indices.is_none() => {
                let indices = read_index_file(file, format, case)
                    .map_err(|problem| problem.key("index_file"))?;
                Ok(Some(indices))
            }
            _ => {
                let problem = problem!(
                    "a mesh takes `indices`, or `index_file` together with `index_format`"
                );
                Err(problem.key("index_file"))
            }
        }
    }

    /// Has a shader take this attribute from the vertices, unless `attributes` gives it as well.
    fn leave_to_vertices(&self, attribute: StandardAttribute, geometry: &mut Geometry) {
        let name = attribute.name();
        if let Some(attributes) = &self.attributes
            && attributes.contains_key(name)
        {
            return;
        }
        geometry.attributes.remove(name);
    }
}

fn read_index_file(file: &str, format: IndexFormat, case: &Case) -> Result<Vec<u32>> {
    let path = case.find(file)?;
    let bytes = case.files.bytes(&path)?;
    format.read(&bytes)
}
