//! The WGSL functions that do the nudging.

use std::collections::BTreeSet;

use naga::{Module, Scalar, TypeInner, VectorSize};

use super::reads::TextureRead;
use crate::shader::graft::Helpers;

/// In group 0, as `nudge.wgsl` has them.
pub(super) const UNIFORM_BINDING: u32 = 901;
pub(super) const MASK_BINDING: u32 = 902;

/// What `each_type.wgsl` has in the place of a type's name.
const TYPE_PLACEHOLDER: &str = "FLOATS";

const FLOAT_TYPES: [&str; 4] = ["f32", "vec2f", "vec3f", "vec4f"];

/// With those for each of `reads`.
pub(super) fn add_to(module: &mut Module, reads: &BTreeSet<TextureRead>) -> Helpers {
    let mut text = include_str!("nudge.wgsl").to_owned();
    for name in FLOAT_TYPES {
        text += &include_str!("each_type.wgsl").replace(TYPE_PLACEHOLDER, name);
    }
    for read in reads {
        text += &read.helpers();
    }
    let nudging = naga::front::wgsl::parse_str(&text).expect("the nudging functions are valid");
    Helpers::graft(&nudging, module)
}

/// The name of a function of `each_type.wgsl`, if it has one for this type.
pub(super) fn for_type(stem: &str, ty: &TypeInner) -> Option<String> {
    let (size, Scalar::F32) = ty.vector_size_and_scalar()? else {
        return None;
    };
    let components = size.map_or(1, |size: VectorSize| size as usize);
    Some(format!("{stem}_{}", FLOAT_TYPES[components - 1]))
}
