//! The numbered inputs of an entry point.

use naga::{Binding, Interpolation, Sampling, ScalarKind, TypeInner};

use crate::scene::program::EntryPoint;

pub(super) struct InputLocation<'a> {
    /// Empty if the shader gives it none.
    pub name: &'a str,
    pub number: u32,
    pub interpolation: Option<Interpolation>,
    pub sampling: Option<Sampling>,
    pub kind: ScalarKind,
    /// How many numbers it holds.
    pub count: usize,
}

/// In the order of their numbers.
pub(super) fn read_by(stage: &EntryPoint) -> Vec<InputLocation<'_>> {
    let ir = &stage.module.ir;
    let arguments = &ir.entry_points[stage.index()].function.arguments;

    let mut locations = Vec::new();
    for argument in arguments {
        let argument_type = &ir.types[argument.ty].inner;
        let TypeInner::Struct { members, .. } = argument_type else {
            let name = argument.name.as_deref();
            locations.extend(location(name, argument.binding.as_ref(), argument_type));
            continue;
        };

        for member in members {
            let name = member.name.as_deref();
            let member_type = &ir.types[member.ty].inner;
            locations.extend(location(name, member.binding.as_ref(), member_type));
        }
    }
    locations.sort_by_key(|location| location.number);
    locations
}

/// `None` for a built-in, and for what is neither a scalar nor a vector.
fn location<'a>(
    name: Option<&'a str>,
    binding: Option<&Binding>,
    ty: &TypeInner,
) -> Option<InputLocation<'a>> {
    let Binding::Location {
        location,
        interpolation,
        sampling,
        ..
    } = *binding?
    else {
        return None;
    };
    let (vector_size, scalar) = ty.vector_size_and_scalar()?;

    Some(InputLocation {
        name: name.unwrap_or_default(),
        number: location,
        interpolation,
        sampling,
        kind: scalar.kind,
        count: vector_size.map_or(1, |size| size as usize),
    })
}
