//! Cuts a mesh file's faces into triangles.

use glam::{DVec4, Vec3};

/// The triangles of the face with these corners, as indices into `points`, wound as the face is.
pub(super) fn triangles(face: &[u32], points: &[[f64; 4]]) -> Vec<u32> {
    let corners: Vec<Vec3> = face
        .iter()
        .map(|&index| DVec4::from(points[index as usize]).truncate().as_vec3())
        .collect();
    let turn = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let fan = || (2..face.len()).map(|last| [0, last - 1, last]);
    let normal: Vec3 = fan().map(turn).sum();
    let folds_back = |triangle| turn(triangle).dot(normal) < 0.0;
    // Engines draw a fan, and it is right wherever none of its triangles folds back.
    let Some(facing) = normal.try_normalize().filter(|_| fan().any(folds_back)) else {
        return fan().flatten().map(|corner| face[corner]).collect();
    };
    let ((across, up), mut cut) = (facing.any_orthonormal_pair(), Vec::<usize>::new());
    earcut::Earcut::new().earcut(
        corners
            .iter()
            .map(|corner| [corner.dot(across), corner.dot(up)]),
        &[],
        &mut cut,
    );
    let wound = |&[a, b, c]: &[usize; 3]| {
        if folds_back([a, b, c]) {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    cut.as_chunks::<3>()
        .0
        .iter()
        .flat_map(wound)
        .map(|corner| face[corner])
        .collect()
}
