//! Keeps lavapipe from compiling a nudged shader anew for each draw.
//!
//! Where a shader branches on a uniform, lavapipe may compile it with the uniform's value built in.
//! Mesa 22.3 does so at every draw and never frees the result, which can be a megabyte.

use naga::{AddressSpace, GlobalVariable, Module, StorageAccess};

use super::allocator::Allocator;
use crate::render::nudged::is_nudge;

/// Where the adapter is to keep a variable of `module`.
pub(super) fn space_of(
    variable: &GlobalVariable,
    module: &Module,
    allocator: &Allocator,
) -> AddressSpace {
    let is_lavapipe = allocator.is_mesa && !allocator.is_gl;
    if is_lavapipe && needs_hiding(variable, module) {
        // Its values are never built in. Its layout is in its type, and stays.
        return AddressSpace::Storage {
            access: StorageAccess::LOAD,
        };
    }
    variable.space
}

/// A nudged stage is drawn dozens of times a case. Any other runs as the user wrote it.
fn needs_hiding(variable: &GlobalVariable, module: &Module) -> bool {
    let is_nudged = module
        .global_variables
        .iter()
        .any(|(_, global)| is_nudge(global));
    // Storage is slower to read, and nothing branches on the nudge.
    is_nudged && variable.space == AddressSpace::Uniform && !is_nudge(variable)
}

#[cfg(test)]
mod tests {
    use super::*;

    const USERS: &str = "@group(0) @binding(0) var<uniform> mode: u32;";
    const NUDGE: &str = "@group(0) @binding(901) var<uniform> nudge: f32;";

    fn uniforms_left(text: &str) -> Vec<String> {
        let module = naga::front::wgsl::parse_str(text).unwrap();
        let globals = module.global_variables.iter().map(|(_, global)| global);
        globals
            .filter(|global| !needs_hiding(global, &module))
            .map(|global| global.name.clone().unwrap())
            .collect()
    }

    #[test]
    fn only_the_users_uniforms_in_a_nudged_stage_are_hidden() {
        assert_eq!(uniforms_left(USERS), ["mode"]);
        assert_eq!(uniforms_left(&format!("{USERS}{NUDGE}")), ["nudge"]);
    }
}
