//! A `flat` value comes from a primitive's first vertex, but OpenGL takes it from the last.

use naga::{Binding, FunctionArgument, Handle, Interpolation, Module, Sampling, Type, TypeInner};

use crate::scene::Draw;
use crate::scene::program::EntryPoint;

/// The draw's indices, with each primitive's first vertex put last if that matters. Winding is kept.
pub(super) fn indices(draw: &Draw) -> Vec<u32> {
    let mut indices = draw.indices.clone();
    if let Some(program) = &draw.program
        && reads_flat_values(&program.fragment)
    {
        for primitive in indices.chunks_exact_mut(draw.primitive.corners()) {
            primitive.rotate_left(1);
        }
    }
    indices
}

fn reads_flat_values(stage: &EntryPoint) -> bool {
    let module = &stage.module.ir;
    let function = &module.entry_points[stage.index()].function;
    let mut arguments = function.arguments.iter();
    arguments.any(|argument| has_flat_value(module, argument))
}

fn has_flat_value(module: &Module, argument: &FunctionArgument) -> bool {
    match &module.types[argument.ty].inner {
        TypeInner::Struct { members, .. } => members.iter().any(|member| is_flat(&member.binding)),
        _ => is_flat(&argument.binding),
    }
}

fn is_flat(binding: &Option<Binding>) -> bool {
    let Some(Binding::Location { interpolation, .. }) = binding else {
        return false;
    };
    *interpolation == Some(Interpolation::Flat)
}

/// naga refuses to write `@interpolate(flat, first)` as GLSL. With [`indices`], plain `flat` means that.
pub(super) fn drop_first_sampling(module: &mut Module) {
    for entry in &mut module.entry_points {
        for argument in &mut entry.function.arguments {
            drop_from_binding(&mut argument.binding);
        }
    }

    let handles: Vec<Handle<Type>> = module.types.iter().map(|(handle, _)| handle).collect();
    for handle in handles {
        drop_from_members(module, handle);
    }
}

fn drop_from_members(module: &mut Module, handle: Handle<Type>) {
    let mut changed = module.types[handle].clone();
    let TypeInner::Struct { members, .. } = &mut changed.inner else {
        return;
    };
    for member in members {
        drop_from_binding(&mut member.binding);
    }

    // naga keeps each type once, and panics if one is replaced by a type that it already has.
    if module.types.get(&changed).is_none() {
        module.types.replace(handle, changed);
    }
}

fn drop_from_binding(binding: &mut Option<Binding>) {
    if let Some(Binding::Location { sampling, .. }) = binding
        && *sampling == Some(Sampling::First)
    {
        *sampling = None;
    }
}
