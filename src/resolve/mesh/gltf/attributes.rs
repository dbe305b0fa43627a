//! The vertices of one glTF primitive: read, morphed, and put where the scene has them.

use glam::{DVec4, Mat3, Mat4, Vec3};
use gltf::json::mesh::{Primitive as GltfPrimitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessor;
use super::document::{GltfDocument, invalid};
use crate::base::problem::Result;
use crate::resolve::mesh::attribute::{COLOR, NORMAL, POSITION, TANGENT, UV};
use crate::resolve::shapes::Attributes;

/// Passes over attributes that glTF does not know.
pub(super) fn read(document: &GltfDocument, primitive: &GltfPrimitive) -> Result<Attributes> {
    let mut attributes = Attributes::new();
    for (semantic, &index) in &primitive.attributes {
        if let Valid(semantic) = semantic {
            let values = accessor::read(document, index)?;
            attributes.insert(attribute_name(semantic), values);
        }
    }
    Ok(attributes)
}

/// As `inputs` takes it: `uv`, `uv1`, `joints`, or a custom attribute's own name such as
/// `_BATCHID`.
fn attribute_name(semantic: &Semantic) -> String {
    match *semantic {
        Semantic::Positions => POSITION.to_owned(),
        Semantic::Normals => NORMAL.to_owned(),
        Semantic::Tangents => TANGENT.to_owned(),
        Semantic::Colors(set) => name_of_set(COLOR, set),
        Semantic::TexCoords(set) => name_of_set(UV, set),
        Semantic::Joints(set) => name_of_set("joints", set),
        Semantic::Weights(set) => name_of_set("weights", set),
        Semantic::Extras(_) => semantic.to_string(),
    }
}

fn name_of_set(name: &str, set: u32) -> String {
    if set == 0 {
        return name.to_owned();
    }
    format!("{name}{set}")
}

/// Each attribute must have a value for each of the `count` positions.
pub(super) fn check_counts(attributes: &Attributes, count: usize) -> Result<()> {
    for (name, values) in attributes {
        let given = values.len();
        if given != count {
            return Err(invalid(format!(
                "{count} positions have {given} `{name}` values"
            )));
        }
    }
    Ok(())
}

/// Adds each morph target by its weight.
pub(super) fn morph(
    attributes: &mut Attributes,
    document: &GltfDocument,
    primitive: &GltfPrimitive,
    weights: &[f32],
) -> Result<()> {
    let targets = primitive.targets.as_deref().unwrap_or_default();
    for (target, &weight) in targets.iter().zip(weights) {
        if weight == 0.0 {
            continue;
        }

        let accessors = [
            (POSITION, target.positions),
            (NORMAL, target.normals),
            (TANGENT, target.tangents),
        ];
        for (name, index) in accessors {
            if let Some(index) = index
                && let Some(values) = attributes.get_mut(name)
            {
                let displacements = accessor::read(document, index)?;
                displace(values, &displacements, weight);
            }
        }
    }
    Ok(())
}

fn displace(values: &mut [[f64; 4]], displacements: &[[f64; 4]], weight: f32) {
    for (value, &displacement) in values.iter_mut().zip(displacements) {
        // A displacement has three numbers. The fourth is only what they were filled up with.
        let weighted = DVec4::from(displacement).with_w(0.0) * f64::from(weight);
        *value = (DVec4::from(*value) + weighted).to_array();
    }
}

pub(super) fn transform(attributes: &mut Attributes, transform: Mat4) {
    // Without a transform, every value stays as the file has it.
    if transform == Mat4::IDENTITY {
        return;
    }
    let linear = Mat3::from_mat4(transform);

    if let Some(positions) = attributes.get_mut(POSITION) {
        map_vectors(positions, |position| transform.transform_point3(position));
    }

    if let Some(normals) = attributes.get_mut(NORMAL) {
        // This keeps a normal at right angles to its surface under an uneven scale.
        let for_normals = linear.inverse().transpose();
        map_vectors(normals, |normal| (for_normals * normal).normalize_or_zero());
    }

    if let Some(tangents) = attributes.get_mut(TANGENT) {
        map_vectors(tangents, |tangent| (linear * tangent).normalize_or_zero());

        // A tangent's fourth number is its handedness, which a mirror reverses.
        let sign = f64::from(linear.determinant().signum());
        for [.., handedness] in tangents {
            *handedness *= sign;
        }
    }
}

/// Changes the first three numbers of each value. All four are rounded to single precision.
fn map_vectors(values: &mut [[f64; 4]], map: impl Fn(Vec3) -> Vec3) {
    for value in values {
        let old = DVec4::from(*value).as_vec4();
        let new = map(old.truncate()).extend(old.w);
        *value = new.as_dvec4().to_array();
    }
}
