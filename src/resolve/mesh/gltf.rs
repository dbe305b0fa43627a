//! glTF's default scene as one mesh, with node transforms and default morph weights applied.

use std::path::Path;

use glam::{DVec4, Mat3, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Node};
use wgpu::PrimitiveTopology as Topology;

use super::data::{MeshData, Parts, unrolled};
use super::gltf_accessor as accessor;
use super::gltf_document::{Document, invalid};
use crate::base::limits;
use crate::base::problem::Result;
use crate::case::files::Files;
use crate::resolve::shapes::Attributes;
use crate::scene::Primitive;

/// Also ends a walk of nodes that form a cycle.
const MOST_NODES: u64 = 100_000;

/// A mesh where the scene puts it.
struct Instance<'a> {
    mesh: &'a json::Mesh,
    transform: Mat4,
    weights: &'a [f32],
}

pub(super) fn read(path: &Path, files: &Files) -> Result<MeshData> {
    let document = Document::read(path, files)?;
    let mut parts = Parts::default();
    for instance in instances(&document)? {
        for primitive in &instance.mesh.primitives {
            add_primitive(&document, primitive, &instance, &mut parts)?;
        }
    }
    Ok(MeshData {
        has_linear_colors: true,
        ..parts.finish()?
    })
}

fn instances(document: &Document) -> Result<Vec<Instance<'_>>> {
    let root = &document.root;
    let scene = root
        .scene
        .map(|index| document.get(index, "scene"))
        .transpose()?
        .or(root.scenes.first());
    let roots = scene.map_or(&[][..], |scene| &scene.nodes);
    if roots.is_empty() {
        return Ok(root
            .meshes
            .iter()
            .map(|mesh| Instance::new(mesh, Mat4::IDENTITY, None))
            .collect());
    }
    let mut open: Vec<_> = roots
        .iter()
        .rev()
        .map(|&index| (index, Mat4::IDENTITY))
        .collect();
    let mut instances = Vec::new();
    let mut visits = 0;
    while let Some((index, parent)) = open.pop() {
        visits += 1;
        limits::check("nodes", visits + open.len() as u64, MOST_NODES)?;
        let node = document.get(index, "node")?;
        let transform = parent * local_transform(node);
        if let Some(mesh) = node.mesh {
            instances.push(Instance::new(
                document.get(mesh, "mesh")?,
                transform,
                node.weights.as_deref(),
            ));
        }
        open.extend(
            node.children
                .iter()
                .flatten()
                .rev()
                .map(|&child| (child, transform)),
        );
    }
    Ok(instances)
}

impl<'a> Instance<'a> {
    fn new(mesh: &'a json::Mesh, transform: Mat4, weights: Option<&'a [f32]>) -> Self {
        Self {
            mesh,
            transform,
            weights: weights.or(mesh.weights.as_deref()).unwrap_or_default(),
        }
    }
}

fn local_transform(node: &Node) -> Mat4 {
    match node.matrix {
        Some(matrix) => Mat4::from_cols_array(&matrix),
        None => Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation
                .map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

fn add_primitive(
    document: &Document,
    primitive: &json::mesh::Primitive,
    instance: &Instance<'_>,
    parts: &mut Parts,
) -> Result<()> {
    let mut attributes = attributes(document, primitive)?;
    // The specification has a primitive without positions skipped.
    let Some(count) = attributes.get("position").map(Vec::len) else {
        return Ok(());
    };
    if let Some((name, values)) = attributes.iter().find(|(_, values)| values.len() != count) {
        return Err(invalid(format!(
            "{count} positions have {} `{name}` values",
            values.len()
        )));
    }
    morph(document, primitive, instance.weights, &mut attributes)?;
    place(instance.transform, &mut attributes);
    let (kind, mut indices) = indices(document, primitive, count)?;
    if kind == Primitive::Triangles && instance.transform.determinant() < 0.0 {
        for triangle in indices.chunks_exact_mut(3) {
            triangle.swap(1, 2);
        }
    }
    let first = parts.add_vertices(attributes)?;
    parts.add_indices(kind, indices.iter().map(|index| index + first))
}

fn attributes(document: &Document, primitive: &json::mesh::Primitive) -> Result<Attributes> {
    let mut attributes = Attributes::new();
    for (semantic, &index) in &primitive.attributes {
        if let Valid(semantic) = semantic {
            attributes.insert(attribute_name(semantic), accessor::read(document, index)?);
        }
    }
    Ok(attributes)
}

/// As `inputs` takes it: `uv`, `uv1`, `joints`, or a custom attribute's own name such as `_BATCHID`.
fn attribute_name(semantic: &Semantic) -> String {
    let (name, set) = match *semantic {
        Semantic::Positions => ("position", 0),
        Semantic::Normals => ("normal", 0),
        Semantic::Tangents => ("tangent", 0),
        Semantic::Colors(set) => ("color", set),
        Semantic::TexCoords(set) => ("uv", set),
        Semantic::Joints(set) => ("joints", set),
        Semantic::Weights(set) => ("weights", set),
        Semantic::Extras(_) => return semantic.to_string(),
    };
    if set == 0 {
        name.to_owned()
    } else {
        format!("{name}{set}")
    }
}

fn morph(
    document: &Document,
    primitive: &json::mesh::Primitive,
    weights: &[f32],
    attributes: &mut Attributes,
) -> Result<()> {
    for (target, &weight) in primitive
        .targets
        .iter()
        .flatten()
        .zip(weights)
        .filter(|(_, weight)| **weight != 0.0)
    {
        for (name, index) in [
            ("position", target.positions),
            ("normal", target.normals),
            ("tangent", target.tangents),
        ] {
            let Some((values, index)) = attributes.get_mut(name).zip(index) else {
                continue;
            };
            for (value, change) in values.iter_mut().zip(accessor::read(document, index)?) {
                *value = (DVec4::from(*value)
                    + DVec4::from(change).with_w(0.0) * f64::from(weight))
                .to_array();
            }
        }
    }
    Ok(())
}

/// Without a transform, every value stays as the file has it.
fn place(transform: Mat4, attributes: &mut Attributes) {
    if transform == Mat4::IDENTITY {
        return;
    }
    let linear = Mat3::from_mat4(transform);
    let for_normals = linear.inverse().transpose();
    let mut change = |name: &str, placed: &dyn Fn(Vec3) -> Vec3, handedness: f32| {
        for value in attributes.get_mut(name).into_iter().flatten() {
            let old = DVec4::from(*value).as_vec4();
            *value = placed(old.truncate())
                .extend(old.w * handedness)
                .as_dvec4()
                .to_array();
        }
    };
    change(
        "position",
        &|position| transform.transform_point3(position),
        1.0,
    );
    change(
        "normal",
        &|normal| (for_normals * normal).normalize_or_zero(),
        1.0,
    );
    change(
        "tangent",
        &|tangent| (linear * tangent).normalize_or_zero(),
        linear.determinant().signum(),
    );
}

/// As a list of whole primitives.
fn indices(
    document: &Document,
    primitive: &json::mesh::Primitive,
    count: usize,
) -> Result<(Primitive, Vec<u32>)> {
    let mut order: Vec<u32> = match primitive.indices {
        Some(index) => accessor::read(document, index)?
            .iter()
            .map(|value| value[0] as u32)
            .collect(),
        None => (0..count as u32).collect(),
    };
    if order.iter().any(|&index| index as usize >= count) {
        return Err(invalid(format!(
            "an index is past the last of {count} vertices"
        )));
    }
    let Valid(mode) = primitive.mode else {
        return Err(invalid("a primitive's mode is unknown"));
    };
    let topology = match mode {
        Mode::Points => Topology::PointList,
        Mode::Lines => Topology::LineList,
        Mode::LineStrip => Topology::LineStrip,
        Mode::LineLoop => {
            order.extend(order.first().copied());
            Topology::LineStrip
        }
        Mode::Triangles => Topology::TriangleList,
        Mode::TriangleStrip => Topology::TriangleStrip,
        Mode::TriangleFan => {
            order = order
                .windows(2)
                .skip(1)
                .flat_map(|pair| [pair[0], pair[1], order[0]])
                .collect();
            Topology::TriangleList
        }
    };
    unrolled(&order, topology)
}
