//! How two versions of a draw's own shader differ, with what it reads.

use naga::{ScalarKind, TypeInner};

use super::compare::Placed;
use crate::base::words::{rounded, some_of};
use crate::scene::program::{Binding, Dispatch, EntryPoint, Program, Resource};
use crate::scene::{Buffers, Draw};
use crate::shader::names;

/// A value with more numbers than this is only said to have changed.
const MOST_NUMBERS: usize = 4;
const BYTES_PER_NUMBER: usize = 4;

pub(super) fn differences(before: &Placed<'_>, after: &Placed<'_>) -> Vec<String> {
    let [old, new] = [before.draw, after.draw];
    match (old.shader_file(), new.shader_file()) {
        (Some(_), Some(_)) => {}
        (None, None) => return Vec::new(),
        (None, Some(_)) => return vec!["it now has a shader of its own".to_owned()],
        (Some(_), None) => return vec!["it no longer has a shader of its own".to_owned()],
    }
    if !old
        .stages()
        .zip(new.stages())
        .all(|(old, new)| is_same_stage(old, new))
    {
        return vec!["its shader, defines or constants have changed".to_owned()];
    }

    let buffers = [before, after].map(|placed| &placed.scene.resources.buffers);
    let mut found = of_bindings(old, new, buffers);
    if let Some(old) = &old.program
        && let Some(new) = &new.program
    {
        found.extend(of_vertex_data(old, new, buffers));
    }
    if let Some(old) = &old.dispatch
        && let Some(new) = &new.dispatch
    {
        found.extend(of_dispatch(old, new));
    }
    found
}

fn of_bindings(old: &Draw, new: &Draw, [old_buffers, new_buffers]: [&Buffers; 2]) -> Vec<String> {
    let mut found = Vec::new();
    for (from, to) in old.bindings().iter().zip(new.bindings()) {
        if let Resource::Buffer(old_id) = from.resource
            && let Resource::Buffer(new_id) = to.resource
            && let Some(old_name) = old_buffers.name_of(old_id)
            && let Some(new_name) = new_buffers.name_of(new_id)
            && old_name != new_name
        {
            found.push(format!("its buffer went from `{old_name}` to `{new_name}`"));
            continue;
        }
        match (from.resource, to.resource) {
            (Resource::Buffer(old_id), Resource::Buffer(new_id))
                if old_buffers[old_id] != new_buffers[new_id] =>
            {
                found.push(buffer_text(
                    new,
                    to,
                    [&old_buffers[old_id], &new_buffers[new_id]],
                ));
            }
            (Resource::Sampler(old), Resource::Sampler(new)) if old != new => {
                found.push("a sampler has changed".to_owned());
            }
            (Resource::Texture(old), Resource::Texture(new))
                if (old.layer, old.mip) != (new.layer, new.mip) =>
            {
                found.push("it reads another layer or mip level".to_owned());
            }
            _ => {}
        }
    }
    found
}

fn of_vertex_data(
    old: &Program,
    new: &Program,
    [old_buffers, new_buffers]: [&Buffers; 2],
) -> Vec<String> {
    let mut found = Vec::new();
    if old.instances != new.instances {
        found.push(format!(
            "its instances went from {} to {}",
            old.instances, new.instances
        ));
    }
    let mut vertex_data = old.buffers.iter().zip(&new.buffers);
    if vertex_data.any(|(from, to)| old_buffers[from.buffer] != new_buffers[to.buffer]) {
        found.push("its vertex data has changed".to_owned());
    }
    found
}

fn of_dispatch(old: &Dispatch, new: &Dispatch) -> Vec<String> {
    let mut found = Vec::new();
    if old.workgroups != new.workgroups {
        found.push(format!(
            "its workgroups went from {:?} to {:?}",
            old.workgroups, new.workgroups
        ));
    }
    if old.repeats != new.repeats {
        found.push(format!(
            "`repeat` went from {} to {}",
            old.repeats, new.repeats
        ));
    }
    found
}

fn is_same_stage(old: &EntryPoint, new: &EntryPoint) -> bool {
    old.module.digest == new.module.digest
        && old.entry == new.entry
        && old.constants == new.constants
}

/// A named stretch of a buffer.
struct Value<'a> {
    name: String,
    bytes: std::ops::Range<usize>,
    inner: &'a TypeInner,
}

fn buffer_text(draw: &Draw, binding: &Binding, [old, new]: [&[u8]; 2]) -> String {
    let mut changed = Vec::new();
    for value in values_of(draw, binding, new.len()) {
        let [from, to] = [old, new].map(|bytes| bytes.get(value.bytes.clone()));
        if from == to {
            continue;
        }
        let name = &value.name;
        changed.push(
            match [from, to].map(|bytes| numbers_text(bytes?, value.inner)) {
                [Some(from), Some(to)] => format!("`{name}` went from {from} to {to}"),
                _ => format!("`{name}` has changed"),
            },
        );
    }
    if changed.is_empty() {
        return "a buffer that it reads has changed".to_owned();
    }
    some_of(changed, MOST_NUMBERS)
}

/// The members of the variable at a binding, or the variable itself.
fn values_of<'a>(draw: &'a Draw, binding: &Binding, length: usize) -> Vec<Value<'a>> {
    for stage in draw.stages() {
        let module = &stage.module.ir;
        for variable in stage.bound_variables() {
            if !binding.serves(stage, variable) {
                continue;
            }
            let inner = &module.types[variable.ty].inner;
            let TypeInner::Struct { members, .. } = inner else {
                let name = names::plain(variable.name.as_deref().unwrap_or_default());
                let size = (inner.size(module.to_ctx()) as usize).min(length);
                return vec![Value {
                    name,
                    bytes: 0..size,
                    inner,
                }];
            };
            let values = members.iter().map(|member| {
                let inner = &module.types[member.ty].inner;
                let start = member.offset as usize;
                Value {
                    name: member.name.clone().unwrap_or_default(),
                    bytes: start..start + inner.size(module.to_ctx()) as usize,
                    inner,
                }
            });
            return values.collect();
        }
    }
    Vec::new()
}

/// `None` unless it is a number or a vector of 32 bits each.
fn numbers_text(bytes: &[u8], inner: &TypeInner) -> Option<String> {
    let (TypeInner::Scalar(scalar) | TypeInner::Vector { scalar, .. }) = inner else {
        return None;
    };
    if usize::from(scalar.width) != BYTES_PER_NUMBER {
        return None;
    }
    let (words, _) = bytes.as_chunks::<BYTES_PER_NUMBER>();
    let numbers = words.iter().map(|&word| match scalar.kind {
        ScalarKind::Float => rounded(f32::from_le_bytes(word).into(), 4).to_string(),
        ScalarKind::Sint => i32::from_le_bytes(word).to_string(),
        _ => u32::from_le_bytes(word).to_string(),
    });
    let text = numbers.collect::<Vec<_>>().join(", ");
    Some(if words.len() == 1 {
        text
    } else {
        format!("[{text}]")
    })
}
