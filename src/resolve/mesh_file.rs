//! Mesh data by attribute, and the OBJ and glTF files that hold it.

use std::path::Path;

use base64::Engine;
use glam::{DVec4, Mat4, Vec3};
use wgpu::PrimitiveTopology as Topology;

use super::polygon;
use super::shapes::{Attributes, Geometry};
use crate::problem::{Problem, Result, problem, require};
use crate::scene::{Primitive, Vertex};
use crate::suite::files::Files;
use crate::{limits, paths};

/// Ends one strip and begins the next.
pub(super) const RESTART: u32 = u32::MAX;

/// What an attribute with fewer than four numbers is filled up with.
pub(super) const FILL: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

#[derive(Clone, Default)]
pub(super) struct MeshData {
    pub attributes: Attributes,
    pub indices: Option<Vec<u32>>,
    /// If the file says.
    pub topology: Option<Topology>,
}

impl MeshData {
    pub(super) fn set<const N: usize>(&mut self, name: &str, values: impl Iterator<Item = [f32; N]>) {
        let widen = |value: [f32; N]| std::array::from_fn(|c| value.get(c).map_or(FILL[c], |&number| number.into()));
        self.attributes.insert(name.to_owned(), values.map(widen).collect());
    }

    fn count(&self) -> usize {
        self.attributes.get("position").map_or(0, Vec::len)
    }

    /// Adds a part whose indices are a list. An attribute that one side lacks gets its default.
    fn append(&mut self, part: Self) -> Result<()> {
        let (before, added) = (self.count(), part.count());
        limits::check("vertices", (before + added) as u64, limits::VERTICES)?;
        let indices = part.indices.unwrap_or_default();
        require!(
            indices.iter().all(|&index| (index as usize) < added),
            "file",
            "an index is past the last of {added} vertices"
        );
        self.indices.get_or_insert_default().extend(indices.iter().map(|index| index + before as u32));
        let default = |name: &str| if name == "color" { [1.0; 4] } else { FILL };
        for (name, values) in part.attributes.into_iter().filter(|(_, values)| !values.is_empty()) {
            self.attributes.entry(name.clone()).or_insert_with(|| vec![default(&name); before]).extend(values);
        }
        self.attributes.iter_mut().for_each(|(name, values)| values.resize(before + added, default(name)));
        Ok(())
    }

    pub(super) fn into_geometry(mut self, topology: Topology) -> Result<Geometry> {
        let count = self.count();
        require!(count > 0, "positions", "the mesh has no positions");
        for (name, values) in &self.attributes {
            if values.len() != count {
                let key = ["colors", "uvs", "normals"].into_iter().find(|key| key.strip_suffix('s') == Some(name));
                return Err(problem!("{count} positions need {count} `{name}` values, not {}", values.len())
                    .key(key.unwrap_or("attributes")));
            }
            if let Some(vertex) = values.iter().position(|value| !DVec4::from(*value).is_finite()) {
                return Err(problem!("the `{name}` of vertex {vertex} is not finite")
                    .key("file")
                    .help("check the stride and the offsets"));
            }
        }
        let order = self.indices.unwrap_or_else(|| (0..count as u32).collect());
        if let Some(index) =
            order.iter().find(|&&index| index as usize >= count && !(index == RESTART && topology.is_strip()))
        {
            return Err(
                problem!("the index {index} is out of range: the vertices run from 0 to {}", count - 1).key("indices")
            );
        }
        let (primitive, indices) = unrolled(&order, topology)?;
        let [positions, colors, uvs, normals] =
            ["position", "color", "uv", "normal"].map(|name| self.attributes.remove(name));
        let value = |values: &Option<Vec<[f64; 4]>>, index: usize, default: DVec4| {
            values.as_ref().map_or(default, |all| all[index].into()).as_vec4()
        };
        let vertex = |index| Vertex {
            position: value(&positions, index, DVec4::W),
            color: value(&colors, index, DVec4::ONE),
            uv: value(&uvs, index, DVec4::ZERO).truncate().truncate(),
            normal: value(&normals, index, DVec4::ZERO).truncate(),
        };
        Ok(Geometry {
            vertices: (0..count).map(vertex).collect(),
            indices,
            attributes: self.attributes,
            ..Geometry::new(primitive)
        })
    }
}

/// Strips become lists with the same winding and the same first vertex in each primitive.
fn unrolled(order: &[u32], topology: Topology) -> Result<(Primitive, Vec<u32>)> {
    let strips = order.split(|&index| index == RESTART);
    let triangles = |strip: &[u32]| {
        strip.windows(3).enumerate().flat_map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]).collect::<Vec<_>>()
    };
    let (primitive, indices): (_, Vec<u32>) = match topology {
        Topology::PointList => (Primitive::Points, order.to_vec()),
        Topology::LineList => (Primitive::Lines, order.to_vec()),
        Topology::TriangleList => (Primitive::Triangles, order.to_vec()),
        Topology::LineStrip => {
            (Primitive::Lines, strips.flat_map(|strip| strip.windows(2).flatten().copied()).collect())
        }
        Topology::TriangleStrip => (Primitive::Triangles, strips.flat_map(triangles).collect()),
    };
    let corners = primitive.corners();
    let whole = !indices.is_empty() && indices.len() % corners == 0;
    require!(whole, "indices", "{} vertices do not make whole primitives of {corners} corners", order.len());
    Ok((primitive, indices))
}

pub(super) fn read(path: &Path, files: &Files) -> Result<MeshData> {
    let read = || match () {
        () if paths::has_extension(path, "obj") => obj(&files.text(path)?.text),
        () if paths::has_extension(path, "gltf") || paths::has_extension(path, "glb") => gltf(path, files),
        () => Err(problem!("it is not an .obj, .gltf or .glb file").help("describe a raw vertex buffer with `layout`")),
    };
    files.once(format!("mesh {}", path.display()), read).map_err(|problem| problem.context(paths::shown(path)))
}

fn obj(text: &str) -> Result<MeshData> {
    let no_materials = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let options = tobj::LoadOptions { triangulate: false, ..tobj::GPU_LOAD_OPTIONS };
    let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials);
    let (models, _) = loaded.map_err(|error| problem!("it is not a valid OBJ file: {error}"))?;
    let mut data = MeshData { topology: Some(Topology::TriangleList), ..MeshData::default() };
    for tobj::Model { mesh, .. } in models {
        // With no arities, every face is a triangle.
        let (mut rest, mut indices) = (&mesh.indices[..], Vec::new());
        for face in mesh.face_arities.iter().filter_map(|&arity| rest.split_off(..arity as usize)) {
            indices.extend(polygon::triangles(face, mesh.positions.as_chunks().0));
        }
        indices.extend(rest);
        let mut part = MeshData { indices: Some(indices), ..MeshData::default() };
        for (name, values) in [("position", &mesh.positions), ("color", &mesh.vertex_color), ("normal", &mesh.normals)]
        {
            part.set(name, values.as_chunks::<3>().0.iter().copied());
        }
        // OBJ counts v from the bottom.
        part.set("uv", mesh.texcoords.as_chunks::<2>().0.iter().map(|&[u, v]| [u, 1.0 - v]));
        data.append(part)?;
    }
    Ok(data)
}

fn gltf(path: &Path, files: &Files) -> Result<MeshData> {
    let bytes = files.bytes(path)?;
    let invalid = |error: &dyn std::fmt::Display| problem!("it is not a valid glTF file: {error}");
    // The crate trusts offsets and types in the file, and panics where they lie.
    let read = || {
        let file = gltf::Gltf::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes))
            .map_err(|error| invalid(&error))?;
        file.accessors().try_for_each(|accessor| {
            limits::check("values in an accessor", accessor.count() as u64, limits::VERTICES * 6)
        })?;
        let buffers =
            file.buffers().map(|buffer| gltf_buffer(&buffer, &file, path, files)).collect::<Result<Vec<_>>>()?;
        let roots = file.default_scene().or(file.scenes().next()).into_iter().flat_map(|scene| scene.nodes());
        let mut open: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
        open.reverse();
        let (mut data, mut visits) = (MeshData::default(), 0);
        while let Some((node, parent)) = open.pop() {
            visits += 1;
            limits::check("nodes", visits, 100_000)?;
            let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            node.mesh().map_or(Ok(()), |mesh| gltf_mesh(&mesh, transform, &buffers, &mut data))?;
            open.extend(node.children().collect::<Vec<_>>().into_iter().rev().map(|child| (child, transform)));
        }
        if visits == 0 {
            file.meshes().try_for_each(|mesh| gltf_mesh(&mesh, Mat4::IDENTITY, &buffers, &mut data))?;
        }
        Ok(data)
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err(invalid(&"its accessors do not fit its buffers")))
}

fn gltf_buffer(buffer: &gltf::Buffer<'_>, file: &gltf::Gltf, path: &Path, files: &Files) -> Result<Vec<u8>> {
    match buffer.source() {
        gltf::buffer::Source::Bin => file.blob.clone().ok_or_else(|| problem!("its binary chunk is missing")),
        gltf::buffer::Source::Uri(uri) => {
            match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,")) {
                Some((_, data)) => base64::engine::general_purpose::STANDARD
                    .decode(data)
                    .map_err(|error| problem!("a buffer is not base64: {error}")),
                None => Ok(files
                    .bytes(&files.find(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy(), path, &[])?)?
                    .to_vec()),
            }
        }
    }
}

fn gltf_mesh(mesh: &gltf::Mesh<'_>, transform: Mat4, buffers: &[Vec<u8>], data: &mut MeshData) -> Result<()> {
    use gltf::mesh::Mode;
    for primitive in mesh.primitives() {
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
        let mut part = MeshData::default();
        let positions =
            reader.read_positions().ok_or_else(|| Problem::new("a primitive's positions are missing or cut short"))?;
        part.set("position", positions.map(|position| transform.transform_point3(position.into()).to_array()));
        let for_normals = transform.inverse().transpose();
        let turned =
            |normal: [f32; 3]| for_normals.transform_vector3(Vec3::from(normal)).normalize_or_zero().to_array();
        part.set("normal", reader.read_normals().into_iter().flatten().map(turned));
        part.set("tangent", reader.read_tangents().into_iter().flatten());
        part.set("color", reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32()));
        part.set("uv", reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32()));
        part.set("uv1", reader.read_tex_coords(1).into_iter().flat_map(|uvs| uvs.into_f32()));
        let mut order: Vec<u32> = match (primitive.indices(), reader.read_indices()) {
            (None, _) => (0..part.count() as u32).collect(),
            (_, Some(indices)) => indices.into_u32().collect(),
            (_, None) => return Err(Problem::new("a primitive's indices are cut short")),
        };
        let (written, list) = match primitive.mode() {
            Mode::Points => (Topology::PointList, Topology::PointList),
            Mode::Lines => (Topology::LineList, Topology::LineList),
            Mode::LineStrip | Mode::LineLoop => (Topology::LineStrip, Topology::LineList),
            Mode::Triangles | Mode::TriangleFan => (Topology::TriangleList, Topology::TriangleList),
            Mode::TriangleStrip => (Topology::TriangleStrip, Topology::TriangleList),
        };
        match primitive.mode() {
            Mode::LineLoop => order.extend(order.first().copied()),
            Mode::TriangleFan => {
                order = order.windows(2).skip(1).flat_map(|pair| [pair[0], pair[1], order[0]]).collect()
            }
            _ => {}
        }
        require!(
            *data.topology.get_or_insert(list) == list,
            "file",
            "it mixes points, lines and triangles, which one draw cannot"
        );
        let (_, mut indices) = unrolled(&order, written)?;
        if list == Topology::TriangleList && transform.determinant() < 0.0 {
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        part.indices = Some(indices);
        data.append(part)?;
    }
    Ok(())
}
