//! A floor that reaches behind the eye, with solids and lines that the near and far planes cut.

use std::array;

use fastrand::Rng;
use glam::{DMat4, DVec3};

use super::Family;
use super::chance::{FILTERS, between, pick, random_color};
use super::frame::{self, BUILT_IN};
use crate::portable::faults::{Fault, NO_MIPMAPS};

pub(super) const FAMILY: Family = Family {
    name: "perspective",
    scenes: 300,
    scene,
    faults: &[NO_MIPMAPS, NO_DEPTH_TEST, SLID_TEXTURE],
};

pub(super) const NO_DEPTH_TEST: Fault = Fault::new("No depth test", "flat", "1");
pub(super) const SLID_TEXTURE: Fault = Fault::new("A floor's texture a texel off", "slide", "1");

/// A tetrahedron's corners, and its faces.
const SOLID: [[f64; 3]; 4] = [
    [1.0, 1.0, 1.0],
    [1.0, -1.0, -1.0],
    [-1.0, 1.0, -1.0],
    [-1.0, -1.0, 1.0],
];
const FACES: [u32; 12] = [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2];

/// A wire box of this reach may hold the eye.
const FARTHEST_WIRE: f64 = 3.0;

/// A place above the floor.
pub(super) fn eye(random: &mut Rng) -> DVec3 {
    let [x, z] = [(); 2].map(|()| between(random, -4.0, 4.0));
    DVec3::new(x, between(random, 0.3, 3.0), z)
}

/// The key of a camera that looks near the origin. It is a matrix, so that `shift` and `short` can be in it.
pub(super) fn camera(random: &mut Rng, eye: DVec3) -> String {
    let [x, y, z] = [(); 3].map(|()| between(random, -0.5, 0.5));
    let view = look_at(eye, DVec3::new(x, y, z)).to_cols_array();

    let zoom = 1.0 / between(random, 20.0, 50.0).to_radians().tan();
    let near = pick(random, &[0.01, 0.1, 0.1, 1.5]);
    let far = pick(random, &[6.0, 100.0, 1000.0]);
    let depth = far / (near - far);
    let offset = near * depth;
    let scale = format!("'{zoom} * 128 / (128 - short)'");
    format!(
        "camera = {{ kind = 'matrix', view = {view:?}, projection = [\
         {scale}, 0, 0, 0, 0, {scale}, 0, 0, '-shift / 64', 'shift / 64', {depth}, -1, 0, 0, {offset}, 0] }}"
    )
}

fn look_at(eye: DVec3, target: DVec3) -> DMat4 {
    let back = (eye - target).normalize();
    let right = DVec3::Y.cross(back).normalize();
    let up = back.cross(right);
    let [right, up, back] = [right, up, back].map(|axis| axis.extend(0.0));
    DMat4::from_cols(right, up, back, eye.extend(1.0)).inverse()
}

/// The keys of a textured square of one or many cells, which the eye stands on.
pub(super) fn floor(random: &mut Rng) -> String {
    let reach = pick(random, &[5.0, 10.0, 50.0]);
    let repeats = reach * pick(random, &[0.1, 0.3, 1.0]);
    let cells: u32 = pick(random, &[1, 1, 6]);

    let mut positions = Vec::new();
    let mut uvs = Vec::new();
    let mut indices = Vec::new();
    for row in 0..=cells {
        for column in 0..=cells {
            let [u, v] = [column, row].map(|place| f64::from(place) / f64::from(cells));
            positions.push([(2.0 * u - 1.0) * reach, 0.0, (2.0 * v - 1.0) * reach]);
            uvs.push(format!("['{} + slide / 32', {}]", u * repeats, v * repeats));
            if row < cells && column < cells {
                let corner = row * (cells + 1) + column;
                let below = corner + cells + 1;
                indices.extend([corner, below, corner + 1, corner + 1, below, below + 1]);
            }
        }
    }

    let texture = pick(random, &["t", "m", "m"]);
    let [filter, mip_filter] = [(); 2].map(|()| pick(random, &FILTERS));
    format!(
        "kind = 'mesh', positions = {positions:?}, uvs = [{}], indices = {indices:?}, \
         texture = '{texture}', filter = '{filter}', mip_filter = '{mip_filter}', wrap = 'repeat', \
         depth = true",
        uvs.join(", ")
    )
}

/// The keys of a tetrahedron that is partly sunk into the floor.
pub(super) fn solid(random: &mut Rng) -> String {
    let [x, z] = [(); 2].map(|()| between(random, -2.0, 2.0));
    let center = DVec3::new(x, 0.2, z);
    let positions = SOLID.map(|corner| {
        let size = between(random, 0.3, 0.9);
        (center + DVec3::from(corner) * size).to_array()
    });
    let colors: [String; 4] = array::from_fn(|_| random_color(random));
    let cull = pick(random, &["none", "back"]);
    format!(
        "kind = 'mesh', positions = {positions:?}, normals = {SOLID:?}, indices = {FACES:?}, \
         uvs = [[0, 0], [1, 0], [0, 1], [1, 1]], colors = [{}], cull = '{cull}'",
        colors.join(", ")
    )
}

/// The keys of a wire box around the origin, which reaches up to so far along each axis.
pub(super) fn wire_box(random: &mut Rng, reach: f64) -> String {
    let max = [(); 3].map(|()| between(random, 0.4, reach));
    let min = max.map(|side| -side);
    format!("kind = 'box', min = {min:?}, max = {max:?}, depth = true")
}

/// The line for the depth buffer's format.
pub(super) fn depth_format(random: &mut Rng) -> String {
    let format = pick(random, &["depth32float", "depth24plus", "depth16unorm"]);
    format!("depth_format = '{format}'")
}

/// The keys of each draw of a floor with things on it.
pub(super) fn world(random: &mut Rng) -> Vec<String> {
    let eye = eye(random);
    let camera = camera(random, eye);
    let mut draws = vec![floor(random)];
    for _ in 0..random.usize(1..4) {
        draws.extend(with_and_without_depth(&solid(random)));
    }
    if random.bool() {
        draws.push(wire_box(random, FARTHEST_WIRE));
    }
    draws
        .iter()
        .map(|keys| format!("{keys}, {camera}"))
        .collect()
}

/// Of the two, `flat` picks one.
pub(super) fn with_and_without_depth(keys: &str) -> [String; 2] {
    [
        format!("{keys}, depth = true, when = '!flat'"),
        format!("{keys}, when = 'flat'"),
    ]
}

fn scene(random: &mut Rng) -> String {
    let world = world(random);
    let mut draws: Vec<String> = world.iter().map(|keys| format!("{{ {keys} }}")).collect();
    draws.extend(frame::neighbours(random, BUILT_IN));

    let keys = [
        frame::surface(random),
        depth_format(random),
        frame::textures(random),
    ];
    frame::case(&FAMILY, &keys.join("\n"), &draws)
}
