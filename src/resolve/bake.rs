//! Applies a draw's transforms and colours to its geometry, once for each copy.

use glam::{DVec4, Mat3, Mat4, Vec3, Vec4};

use super::shapes::Geometry;
use crate::base::limits;
use crate::base::problem::Result;
use crate::scene::{ColorFormat, Vertex};

/// White may come this far from 1 on its way through the sRGB curve.
const WHITE_ERROR: f32 = 1e-6;

/// Where one copy goes, and what multiplies its colours.
pub(super) struct Stamp {
    pub transform: Mat4,
    pub tint: Vec4,
}

impl Stamp {
    fn normal(&self, normal: Vec3) -> Vec3 {
        if normal == Vec3::ZERO || self.transform == Mat4::IDENTITY {
            return normal;
        }
        (Mat3::from_mat4(self.transform).inverse().transpose() * normal).normalize_or_zero()
    }

    /// The user's value, changed only if the draw asks for a transform or a colour.
    fn attribute(&self, name: &str, value: [f64; 4]) -> [f64; 4] {
        let vector = DVec4::from(value);
        let moves = self.transform != Mat4::IDENTITY;
        match name {
            "position" if moves => (self.transform * vector.as_vec4()).as_dvec4().into(),
            "normal" if moves => self
                .normal(vector.truncate().as_vec3())
                .as_dvec3()
                .extend(vector.w)
                .into(),
            "color" if !self.tint.abs_diff_eq(Vec4::ONE, WHITE_ERROR) => {
                (vector * self.tint.as_dvec4()).into()
            }
            _ => value,
        }
    }
}

pub(super) fn bake(
    geometry: &mut Geometry,
    stamps: &[Stamp],
    format: ColorFormat,
    has_own_shader: bool,
) -> Result<()> {
    let count = geometry.vertices.len();
    let indices = geometry.indices.len()
        + geometry
            .further
            .iter()
            .map(|(_, list)| list.len())
            .sum::<usize>();
    limits::check(
        "vertices",
        count.max(indices / 6) as u64 * stamps.len() as u64,
        limits::VERTICES,
    )?;

    let mut vertices = Vec::with_capacity(count * stamps.len());
    for stamp in stamps {
        vertices.extend(geometry.vertices.iter().map(|vertex| Vertex {
            position: stamp.transform * vertex.position,
            color: stamp.tint
                * if geometry.has_linear_colors {
                    vertex.color
                } else {
                    format.decode(vertex.color)
                },
            uv: vertex.uv,
            normal: stamp.normal(vertex.normal),
        }));
    }
    geometry.vertices = vertices;

    for list in geometry
        .further
        .iter_mut()
        .map(|(_, list)| list)
        .chain([&mut geometry.indices])
    {
        let firsts = (0..stamps.len()).map(|copy| (copy * count) as u32);
        *list = firsts
            .flat_map(|first| list.iter().map(move |index| index + first))
            .collect();
    }

    if !has_own_shader {
        geometry.attributes.clear();
    }
    for (name, values) in &mut geometry.attributes {
        *values = stamps
            .iter()
            .flat_map(|stamp| values.iter().map(|&value| stamp.attribute(name, value)))
            .collect();
    }
    Ok(())
}
