//! Cuts a mesh file's faces into triangles.

use glam::Vec3;

/// The triangles of the face with these corners, as indices into `points`, wound as the face is.
pub(super) fn triangles(face: &[u32], points: &[[f32; 3]]) -> Vec<u32> {
    let corners: Vec<Vec3> = face.iter().map(|&index| points[index as usize].into()).collect();
    let turn = |a: usize, b: usize, c: usize| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let normal: Vec3 = (2..face.len()).map(|last| turn(0, last - 1, last)).sum();
    // Engines draw a fan, and it is right wherever none of its triangles folds back.
    if (2..face.len()).all(|last| turn(0, last - 1, last).dot(normal) >= 0.0) || normal.try_normalize().is_none() {
        return (2..face.len()).flat_map(|last| [face[0], face[last - 1], face[last]]).collect();
    }
    let ((across, up), mut cut) = (normal.normalize().any_orthonormal_pair(), Vec::<usize>::new());
    earcut::Earcut::new().earcut(corners.iter().map(|corner| [corner.dot(across), corner.dot(up)]), &[], &mut cut);
    let wound = |&[a, b, c]: &[usize; 3]| if turn(a, b, c).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    cut.as_chunks::<3>().0.iter().flat_map(wound).map(|corner| face[corner]).collect()
}
