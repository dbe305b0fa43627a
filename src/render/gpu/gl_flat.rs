//! A `flat` value comes from a primitive's first vertex, but OpenGL takes it from the last.

use naga::{Binding, Interpolation, Module, Sampling, Type, TypeInner};

use crate::scene::Draw;
use crate::scene::program::EntryPoint;

/// The draw's indices, with each primitive's first vertex put last if that matters. Winding is kept.
pub(super) fn indices(draw: &Draw) -> Vec<u32> {
    let mut indices = draw.indices.clone();
    if draw
        .program
        .as_ref()
        .is_some_and(|program| reads_flat_values(&program.fragment))
    {
        for primitive in indices.chunks_exact_mut(draw.primitive.corners()) {
            primitive.rotate_left(1);
        }
    }
    indices
}

fn reads_flat_values(stage: &EntryPoint) -> bool {
    let ir = &stage.module.ir;
    let is_flat = |binding: &Option<Binding>| {
        matches!(
            binding,
            Some(Binding::Location {
                interpolation: Some(Interpolation::Flat),
                ..
            })
        )
    };
    ir.entry_points[stage.index()]
        .function
        .arguments
        .iter()
        .any(|argument| match &ir.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => {
                members.iter().any(|member| is_flat(&member.binding))
            }
            _ => is_flat(&argument.binding),
        })
}

/// naga refuses to write `@interpolate(flat, first)` as GLSL. With [`indices`], plain `flat` means that.
pub(super) fn drop_first_sampling(module: &mut Module) {
    for entry in &mut module.entry_points {
        for argument in &mut entry.function.arguments {
            drop_first(&mut argument.binding);
        }
    }
    let types: Vec<_> = module
        .types
        .iter()
        .map(|(handle, ty)| (handle, ty.clone()))
        .collect();
    for (handle, mut ty) in types {
        let Type {
            inner: TypeInner::Struct { members, .. },
            ..
        } = &mut ty
        else {
            continue;
        };
        for member in members {
            drop_first(&mut member.binding);
        }
        if module.types.get(&ty).is_none() {
            module.types.replace(handle, ty);
        }
    }
}

fn drop_first(binding: &mut Option<Binding>) {
    if let Some(Binding::Location {
        sampling: sampling @ Some(Sampling::First),
        ..
    }) = binding
    {
        *sampling = None;
    }
}
