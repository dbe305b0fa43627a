//! The variables that a shader binds, by the names that a case knows them by.

use naga::{AddressSpace, GlobalVariable, Handle, ResourceBinding, Type, TypeInner};

use super::type_names::member_name;
use crate::scene::program::EntryPoint;
use crate::shader::names;

pub(super) struct BoundVariable<'a> {
    pub stage: &'a EntryPoint,
    pub handle: Handle<GlobalVariable>,
    pub ir: &'a naga::Module,
    /// Empty for a GLSL block without an instance name, whose members are set directly.
    pub name: String,
    pub slot: ResourceBinding,
    pub ty: Handle<Type>,
    pub kind: VariableKind,
    /// Whether an entry point in use reaches it.
    pub is_used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VariableKind {
    Buffer,
    Texture,
    Sampler,
    Other,
}

/// A key by which a case sets a variable, or one member of it.
pub(super) struct VariableKey {
    pub name: String,
    pub ty: Handle<Type>,
}

impl BoundVariable<'_> {
    pub(super) fn inner_type(&self) -> &TypeInner {
        &self.ir.types[self.ty].inner
    }

    pub(super) fn is_nameless_block(&self) -> bool {
        self.name.is_empty()
    }

    /// What `bind` may call a buffer. A GLSL block goes by its own name too, and one with no other by its members'.
    pub(super) fn names_in_bind(&self) -> Vec<String> {
        let mut all: Vec<String> = self.keys().into_iter().map(|key| key.name).collect();
        all.extend(self.ir.types[self.ty].name.as_deref().map(names::plain));
        all.push(format!(
            "group{}_binding{}",
            self.slot.group, self.slot.binding
        ));
        all
    }

    pub(super) fn keys(&self) -> Vec<VariableKey> {
        if self.is_nameless_block()
            && let TypeInner::Struct { members, .. } = self.inner_type()
        {
            let mut keys = Vec::with_capacity(members.len());
            for (index, member) in members.iter().enumerate() {
                keys.push(VariableKey {
                    name: member_name(member, index),
                    ty: member.ty,
                });
            }
            return keys;
        }

        vec![VariableKey {
            name: self.name.clone(),
            ty: self.ty,
        }]
    }
}

/// Stage by stage, so a variable that both stages can see comes twice.
pub(super) fn of_stages<'a>(stages: &[&'a EntryPoint]) -> Vec<BoundVariable<'a>> {
    let mut variables = Vec::new();
    for &stage in stages {
        let ir = &stage.module.ir;
        for (handle, global) in ir.global_variables.iter() {
            let Some(slot) = global.binding else {
                continue;
            };
            let inner_type = &ir.types[global.ty].inner;
            variables.push(BoundVariable {
                stage,
                handle,
                ir,
                name: name(global, inner_type, slot),
                slot,
                ty: global.ty,
                kind: kind(global, inner_type),
                is_used: stage.uses(handle),
            });
        }
    }
    variables
}

fn name(global: &GlobalVariable, inner_type: &TypeInner, slot: ResourceBinding) -> String {
    if let Some(name) = &global.name
        && !name.is_empty()
    {
        // A GLSL `sampler2D` becomes a texture and a sampler, which a case knows by one name.
        return names::plain(name);
    }

    if let TypeInner::Struct { members, .. } = inner_type
        && members.iter().all(|member| member.name.is_some())
    {
        return String::new();
    }

    // SPIR-V that was stripped of its names.
    format!("group{}_binding{}", slot.group, slot.binding)
}

fn kind(global: &GlobalVariable, inner_type: &TypeInner) -> VariableKind {
    if global.space != AddressSpace::Handle {
        return VariableKind::Buffer;
    }
    match inner_type {
        TypeInner::Image { .. } => VariableKind::Texture,
        TypeInner::Sampler { .. } => VariableKind::Sampler,
        _ => VariableKind::Other,
    }
}
