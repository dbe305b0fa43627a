//! Cuts a mesh file's faces into triangles.

use earcut::Earcut;
use glam::{DVec4, Vec3};

/// Three places in the list of a face's corners.
type CornerTriple = [usize; 3];

/// The triangles of the face with these corners, as indices into `points`, wound as the face is.
pub(super) fn triangles(face: &[u32], points: &[[f64; 4]]) -> Vec<u32> {
    let polygon = FacePolygon::new(face, points);

    // Engines draw a fan, and it is right wherever none of its triangles folds back.
    if fan(face.len()).any(|triangle| polygon.folds_back(triangle))
        && let Some(facing) = polygon.normal.try_normalize()
    {
        let ears = polygon.cut_off_ears(facing);
        return ears.into_iter().map(|corner| face[corner]).collect();
    }

    fan(face.len())
        .flatten()
        .map(|corner| face[corner])
        .collect()
}

fn fan(corner_count: usize) -> impl Iterator<Item = CornerTriple> {
    (2..corner_count).map(|last| [0, last - 1, last])
}

/// Its length is twice the triangle's area.
fn normal_of(corners: &[Vec3], [first, second, third]: CornerTriple) -> Vec3 {
    let one_side = corners[second] - corners[first];
    let other_side = corners[third] - corners[first];
    one_side.cross(other_side)
}

struct FacePolygon {
    corners: Vec<Vec3>,
    /// Not of unit length, and zero for a face without area.
    normal: Vec3,
}

impl FacePolygon {
    fn new(face: &[u32], points: &[[f64; 4]]) -> Self {
        let corners: Vec<Vec3> = face
            .iter()
            .map(|&index| DVec4::from(points[index as usize]).truncate().as_vec3())
            .collect();
        let normal = fan(corners.len())
            .map(|triangle| normal_of(&corners, triangle))
            .sum();
        Self { corners, normal }
    }

    /// Whether the triangle is wound against the face.
    fn folds_back(&self, triangle: CornerTriple) -> bool {
        normal_of(&self.corners, triangle).dot(self.normal) < 0.0
    }

    /// Three corners for each triangle. `facing` is the normal at unit length.
    fn cut_off_ears(&self, facing: Vec3) -> Vec<usize> {
        let (across, up) = facing.any_orthonormal_pair();
        let flattened = self
            .corners
            .iter()
            .map(|corner| [corner.dot(across), corner.dot(up)]);

        let mut cut = Vec::new();
        Earcut::new().earcut(flattened, &[], &mut cut);

        // Earcut does not keep the winding that it is given.
        let (triangles, _) = cut.as_chunks_mut::<3>();
        for triangle in triangles {
            if self.folds_back(*triangle) {
                triangle.swap(1, 2);
            }
        }
        cut
    }
}
