//! How a shader's types and their members are named to the user.

use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Handle, StructMember, Type, TypeInner};

use crate::shader::names;

/// A member without a name, as in stripped SPIR-V, goes by its place.
pub(super) fn member_name(member: &StructMember, index: usize) -> String {
    match &member.name {
        Some(name) if !name.is_empty() => name.clone(),
        _ => format!("member{index}"),
    }
}

/// The type as WGSL writes it, with structs spelt out.
pub(super) fn describe(ir: &naga::Module, ty: Handle<Type>) -> String {
    match &ir.types[ty].inner {
        TypeInner::Struct { members, .. } => describe_struct(ir, members),
        TypeInner::Array { base, size, .. } => {
            let element = describe(ir, *base);
            match size {
                ArraySize::Constant(count) => format!("array<{element}, {count}>"),
                _ => format!("array<{element}>"),
            }
        }
        _ => names::plain(&ir.to_ctx().type_to_string(ty)),
    }
}

fn describe_struct(ir: &naga::Module, members: &[StructMember]) -> String {
    let mut described = Vec::with_capacity(members.len());
    for (index, member) in members.iter().enumerate() {
        let name = member_name(member, index);
        let ty = describe(ir, member.ty);
        described.push(format!("{name}: {ty}"));
    }
    format!("{{ {} }}", described.join(", "))
}
