//! The WGSL functions that do the nudging.

use std::collections::BTreeSet;

use naga::{GlobalVariable, Module, ResourceBinding, Scalar, TypeInner, VectorSize};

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

/// Whether it is the uniform that [`add_to`] adds.
pub(crate) fn is_nudge(global: &GlobalVariable) -> bool {
    let of_nudge = ResourceBinding {
        group: 0,
        binding: UNIFORM_BINDING,
    };
    global.binding == Some(of_nudge)
}

/// The name of a function of `each_type.wgsl`, if it has one for this type.
pub(super) fn for_type(stem: &str, ty: &TypeInner) -> Option<String> {
    let (size, Scalar::F32) = ty.vector_size_and_scalar()? else {
        return None;
    };
    let components = size.map_or(1, |size: VectorSize| size as usize);
    Some(format!("{stem}_{}", FLOAT_TYPES[components - 1]))
}

#[cfg(test)]
mod tests {
    use naga::Statement;

    use super::*;
    use crate::shader::graft::each_block;
    use crate::shader::validate::validated;

    /// Each function that has an `if`, and whether its condition comes from uniforms alone.
    fn branches(module: Module) -> Vec<(String, bool)> {
        let module = validated(module, "test", String::new()).unwrap();
        let mut found = Vec::new();
        for (handle, function) in module.ir.functions.iter() {
            each_block(&mut function.body.clone(), &mut |block| {
                for statement in block.iter() {
                    if let Statement::If { condition, .. } = statement {
                        let uniformity = &module.info[handle][*condition].uniformity;
                        let name = function.name.clone().unwrap();
                        found.push((name, uniformity.non_uniform_result.is_none()));
                    }
                }
            });
        }
        found
    }

    /// lavapipe would compile the stage again at each draw, and keep every copy.
    #[test]
    fn no_helper_branches_on_the_nudge_alone() {
        let offender = "
            @group(0) @binding(0) var<uniform> on: u32;
            fn both(other: bool) -> bool { return on != 0u && other; }";
        let offender = naga::front::wgsl::parse_str(offender).unwrap();
        assert_eq!(branches(offender), [("both".to_owned(), true)]);

        let mut module = Module::default();
        add_to(&mut module, &BTreeSet::new());
        let found = branches(module);
        assert!(!found.is_empty());
        assert!(found.iter().all(|(_, is_uniform)| !is_uniform), "{found:?}");
    }
}
