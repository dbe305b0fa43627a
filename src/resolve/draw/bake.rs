//! Applies a draw's transforms and colours to its geometry, once for each copy.

use glam::{DVec4, Mat3, Mat4, Vec3, Vec4};

use crate::base::limits;
use crate::base::problem::Result;
use crate::resolve::shapes::Geometry;
use crate::resolve::standard_attribute::StandardAttribute;
use crate::scene::{Format, Vertex};

/// White may come this far from 1 on its way through the sRGB curve.
const WHITE_ERROR: f32 = 1e-6;

/// This many indices count as one vertex against the limit, where that makes more than there are.
const INDICES_PER_VERTEX: usize = 6;

/// Where one copy goes, and what multiplies its colours.
pub(super) struct Stamp {
    pub transform: Mat4,
    pub tint: Vec4,
}

impl Stamp {
    fn moves(&self) -> bool {
        self.transform != Mat4::IDENTITY
    }

    fn tints(&self) -> bool {
        !self.tint.abs_diff_eq(Vec4::ONE, WHITE_ERROR)
    }

    fn normal(&self, normal: Vec3) -> Vec3 {
        if normal == Vec3::ZERO || !self.moves() {
            return normal;
        }
        // The inverse transpose keeps a normal at right angles to a face that is scaled unevenly.
        let for_normals = Mat3::from_mat4(self.transform).inverse().transpose();
        (for_normals * normal).normalize_or_zero()
    }

    /// The user's value, changed only if the draw asks for a transform or a colour.
    fn attribute(&self, meaning: Option<StandardAttribute>, value: DVec4) -> DVec4 {
        match meaning {
            Some(StandardAttribute::Position) if self.moves() => {
                let position = self.transform * value.as_vec4();
                position.as_dvec4()
            }
            Some(StandardAttribute::Normal) if self.moves() => {
                let normal = self.normal(value.truncate().as_vec3());
                normal.as_dvec3().extend(value.w)
            }
            Some(StandardAttribute::Color) if self.tints() => value * self.tint.as_dvec4(),
            _ => value,
        }
    }
}

/// Replaces the geometry by one copy of it for each stamp.
pub(super) fn bake(geometry: &mut Geometry, stamps: &[Stamp], format: Format) -> Result<()> {
    check_size(geometry, stamps.len())?;

    let vertices_per_copy = geometry.vertices.len();
    geometry.vertices = stamped_vertices(geometry, stamps, format);

    geometry.indices = repeated_indices(&geometry.indices, stamps.len(), vertices_per_copy);
    for (_, indices) in &mut geometry.further {
        *indices = repeated_indices(indices, stamps.len(), vertices_per_copy);
    }

    for (name, values) in &mut geometry.attributes {
        *values = stamped_attribute(name, values, stamps);
    }
    Ok(())
}

fn check_size(geometry: &Geometry, copies: usize) -> Result<()> {
    let mut index_count = geometry.indices.len();
    for (_, indices) in &geometry.further {
        index_count += indices.len();
    }

    let vertex_count = geometry.vertices.len();
    let per_copy = vertex_count.max(index_count / INDICES_PER_VERTEX);
    let in_all = per_copy as u64 * copies as u64;
    limits::check("vertices", in_all, limits::VERTICES)
}

fn stamped_vertices(geometry: &Geometry, stamps: &[Stamp], format: Format) -> Vec<Vertex> {
    let mut vertices = Vec::with_capacity(geometry.vertices.len() * stamps.len());
    for stamp in stamps {
        for vertex in &geometry.vertices {
            let color = if geometry.has_linear_colors {
                vertex.color
            } else {
                format.decode(vertex.color)
            };
            vertices.push(Vertex {
                position: stamp.transform * vertex.position,
                color: stamp.tint * color,
                uv: vertex.uv,
                normal: stamp.normal(vertex.normal),
            });
        }
    }
    vertices
}

fn repeated_indices(indices: &[u32], copies: usize, vertices_per_copy: usize) -> Vec<u32> {
    let mut repeated = Vec::with_capacity(indices.len() * copies);
    for copy in 0..copies {
        let first = (copy * vertices_per_copy) as u32;
        repeated.extend(indices.iter().map(|index| index + first));
    }
    repeated
}

fn stamped_attribute(name: &str, values: &[[f64; 4]], stamps: &[Stamp]) -> Vec<[f64; 4]> {
    let meaning = StandardAttribute::named(name);

    let mut stamped = Vec::with_capacity(values.len() * stamps.len());
    for stamp in stamps {
        for &value in values {
            let changed = stamp.attribute(meaning, DVec4::from(value));
            stamped.push(changed.to_array());
        }
    }
    stamped
}
