//! Gives every buffer, texture and sampler a group and a binding of its own.
//!
//! OpenGL needs none, and numbers each kind apart. A case binds by name, so any free number serves.

use std::collections::{BTreeSet, HashSet};

use naga::ResourceBinding;

use rspirv::spirv::{Decoration, StorageClass, Word};

use super::editor::{Editor, Subject};

/// Far above the bindings that shaders choose, and above those that are added to them later.
const FIRST_NEW_BINDING: u32 = 1 << 20;

pub(super) fn assign(editor: &mut Editor) {
    let mut taken = HashSet::new();
    let mut new_binding = FIRST_NEW_BINDING;

    for global in editor.globals() {
        let is_bound = matches!(
            global.class,
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer
        );
        if !is_bound {
            continue;
        }

        let subject = Subject::Id(global.id);
        let group = editor
            .decoration_number(subject, Decoration::DescriptorSet)
            .unwrap_or(0);
        editor.decorate_number(subject, Decoration::DescriptorSet, group);

        // A variable with no name is known by its slot, and shares that only with another stage's.
        let is_nameless = editor.name(subject).is_none();
        let binding = editor.decoration_number(subject, Decoration::Binding);
        let can_stay = binding.is_some_and(|binding| taken.insert((group, binding)) || is_nameless);
        if !can_stay {
            editor.decorate_number(subject, Decoration::Binding, new_binding);
            new_binding += 1;
        }
    }
}

/// The slots of the variables that have one of these types.
pub(super) fn of_types(editor: &Editor, types: &HashSet<Word>) -> BTreeSet<ResourceBinding> {
    let mut slots = BTreeSet::new();
    for global in editor.globals() {
        let number = |kind| editor.decoration_number(Subject::Id(global.id), kind);
        if types.contains(&global.ty)
            && let Some(group) = number(Decoration::DescriptorSet)
            && let Some(binding) = number(Decoration::Binding)
        {
            slots.insert(ResourceBinding { group, binding });
        }
    }
    slots
}
