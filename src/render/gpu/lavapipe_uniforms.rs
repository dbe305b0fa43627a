//! Keeps lavapipe from compiling a nudged shader anew for each draw.
//!
//! Where a shader branches on a uniform, lavapipe may compile it with the uniform's value built in.
//! Mesa 22.3 does so at every draw and never frees the result, which can be a megabyte.

use naga::{AddressSpace, Module, StorageAccess};

use crate::render::nudged::is_nudge;

/// Makes the user's uniforms storage buffers, whose values are never built in. Their layout is in their types, and stays.
///
/// A nudged stage is drawn dozens of times a case. Any other runs as the user wrote it.
pub(super) fn hide_if_nudged(module: &mut Module) {
    let globals = &mut module.global_variables;
    if !globals.iter().any(|(_, global)| is_nudge(global)) {
        return;
    }
    for (_, global) in globals.iter_mut() {
        // Storage is slower to read, and nothing branches on the nudge.
        if global.space == AddressSpace::Uniform && !is_nudge(global) {
            global.space = AddressSpace::Storage {
                access: StorageAccess::LOAD,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const USERS: &str = "@group(0) @binding(0) var<uniform> mode: u32;";
    const NUDGE: &str = "@group(0) @binding(901) var<uniform> nudge: f32;";

    fn uniforms_left(text: &str) -> Vec<String> {
        let mut module = naga::front::wgsl::parse_str(text).unwrap();
        hide_if_nudged(&mut module);
        let globals = module.global_variables.iter().map(|(_, global)| global);
        globals
            .filter(|global| global.space == AddressSpace::Uniform)
            .map(|global| global.name.clone().unwrap())
            .collect()
    }

    #[test]
    fn only_the_users_uniforms_in_a_nudged_stage_are_hidden() {
        assert_eq!(uniforms_left(USERS), ["mode"]);
        assert_eq!(uniforms_left(&format!("{USERS}{NUDGE}")), ["nudge"]);
    }
}
