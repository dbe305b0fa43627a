//! The attributes that have a meaning of their own, and the values of those that are left out.

use crate::resolve::shapes::Attributes;

// Attributes go by name, since a case or a file may bring any others for a shader.
pub(super) const POSITION: &str = "position";
pub(super) const COLOR: &str = "color";
pub(super) const UV: &str = "uv";
pub(super) const NORMAL: &str = "normal";
pub(super) const TANGENT: &str = "tangent";

/// What an attribute with fewer than four numbers is filled up with.
pub(super) const FILL: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

const WHITE: [f64; 4] = [1.0; 4];

/// Up to four numbers, filled up to four.
pub(super) fn filled<Number: Copy + Into<f64>>(numbers: &[Number]) -> [f64; 4] {
    let mut value = FILL;
    for (component, &number) in value.iter_mut().zip(numbers) {
        *component = number.into();
    }
    value
}

/// What a vertex gets for an attribute that only others in its mesh have.
pub(super) fn default_value(name: &str) -> [f64; 4] {
    match name {
        COLOR => WHITE,
        _ => FILL,
    }
}

pub(super) fn vertex_count(attributes: &Attributes) -> usize {
    attributes.get(POSITION).map_or(0, Vec::len)
}
