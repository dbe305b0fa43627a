//! Finds the meshes of a glTF file's default scene, and where it puts each.

use glam::{Mat4, Quat, Vec3};
use gltf::json::{Index, Mesh, Node};

use super::document::GltfDocument;
use crate::base::limits;
use crate::base::problem::Result;

/// More nodes than this are refused, which also ends a walk of nodes that form a cycle.
const MOST_NODES: u64 = 100_000;

/// A mesh where the scene puts it.
pub(super) struct MeshInstance<'a> {
    pub mesh: &'a Mesh,
    pub transform: Mat4,
    /// One for each morph target.
    pub weights: &'a [f32],
}

impl<'a> MeshInstance<'a> {
    fn new(mesh: &'a Mesh, transform: Mat4, node_weights: Option<&'a [f32]>) -> Self {
        let weights = node_weights.or(mesh.weights.as_deref());
        Self {
            mesh,
            transform,
            weights: weights.unwrap_or_default(),
        }
    }
}

/// A node that is yet to be visited.
struct PendingNode {
    index: Index<Node>,
    parent_transform: Mat4,
}

/// In the file's order, depth first. If no scene has a say, each mesh is taken as it is.
pub(super) fn instances(document: &GltfDocument) -> Result<Vec<MeshInstance<'_>>> {
    let roots = root_nodes(document)?;
    if roots.is_empty() {
        let meshes = document.root.meshes.iter();
        let unplaced = meshes.map(|mesh| MeshInstance::new(mesh, Mat4::IDENTITY, None));
        return Ok(unplaced.collect());
    }

    let mut pending = Vec::new();
    push_nodes(&mut pending, roots, Mat4::IDENTITY);

    let mut instances = Vec::new();
    let mut visits = 0;
    while let Some(next) = pending.pop() {
        visits += 1;
        limits::check("nodes", visits + pending.len() as u64, MOST_NODES)?;

        let node = document.get(next.index, "node")?;
        let transform = next.parent_transform * local_transform(node);
        if let Some(index) = node.mesh {
            let mesh = document.get(index, "mesh")?;
            instances.push(MeshInstance::new(mesh, transform, node.weights.as_deref()));
        }
        if let Some(children) = &node.children {
            push_nodes(&mut pending, children, transform);
        }
    }
    Ok(instances)
}

/// Those of the default scene, or else of the first.
fn root_nodes(document: &GltfDocument) -> Result<&[Index<Node>]> {
    if let Some(index) = document.root.scene {
        return Ok(&document.get(index, "scene")?.nodes);
    }
    match document.root.scenes.first() {
        Some(scene) => Ok(&scene.nodes),
        None => Ok(&[]),
    }
}

/// In reverse, so that the first is popped first.
fn push_nodes(pending: &mut Vec<PendingNode>, indices: &[Index<Node>], parent_transform: Mat4) {
    for &index in indices.iter().rev() {
        pending.push(PendingNode {
            index,
            parent_transform,
        });
    }
}

fn local_transform(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }

    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let rotation = match node.rotation {
        Some(rotation) => Quat::from_array(rotation.0),
        None => Quat::IDENTITY,
    };
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}
