//! A stage in a module of its own, where it can be changed without touching the others.

use naga::{Function, Module};

use super::validate::validated;
use crate::base::problem::Result;
use crate::scene::program::EntryPoint;

/// Its module without the other entry points.
pub(crate) fn alone_in_module(stage: &EntryPoint) -> Module {
    let mut module = stage.module.ir.clone();
    module.entry_points = vec![module.entry_points.swap_remove(stage.index())];
    module
}

/// `stage` as `function`, in a module from [`alone_in_module`]. `change` tells it from other forms of it.
pub(crate) fn replaced(
    stage: &EntryPoint,
    mut module: Module,
    function: Function,
    change: &str,
) -> Result<EntryPoint> {
    module.entry_points[0].function = function;
    let digest = format!("{} {} {change}", stage.module.digest, stage.entry);
    Ok(EntryPoint {
        module: validated(module, &stage.module.file, digest)?,
        ..stage.clone()
    })
}
