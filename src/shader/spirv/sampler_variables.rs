//! Gives each combined sampler in a uniform a texture and a sampler of its own.

use std::collections::{BTreeMap, HashMap};

use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::editor::{Editor, Global, Shape, Subject};
use super::refusal::Refusal;
use crate::base::problem::problem;
use crate::shader::names::SAMPLER_SUFFIX;

/// The combined samplers in one uniform. No adapter binds as many.
const MOST_SAMPLERS: usize = 1024;

/// The variables that stand for one combined sampler.
#[derive(Clone, Copy)]
pub(super) struct Halves {
    pub texture: Word,
    pub sampler: Word,
}

/// A uniform that is a combined sampler, or an array or a struct with some in it.
pub(super) struct SplitUniform {
    pub ty: Word,
    /// By the indices that lead to each.
    pub samplers: BTreeMap<Vec<u32>, Halves>,
    /// A variable with all of its other members.
    pub rest: Option<Word>,
}

/// Replaces each such uniform, and gives what replaced it by its id. Its uses are left as they were.
pub(super) fn split_all(editor: &mut Editor) -> Result<HashMap<Word, SplitUniform>, Refusal> {
    let mut split = HashMap::new();
    for global in editor.globals() {
        if holds_sampler(editor, global.ty) {
            split.insert(global.id, split_one(editor, global)?);
        }
    }
    Ok(split)
}

pub(super) fn holds_sampler(editor: &Editor, ty: Word) -> bool {
    editor.holds(ty, |shape| matches!(shape, Shape::CombinedSampler(_)))
}

/// Whether it has nothing for [`SplitUniform::rest`].
pub(super) fn is_only_samplers(editor: &Editor, ty: Word) -> bool {
    match editor.shape(ty) {
        Shape::CombinedSampler(_) => true,
        Shape::Array(part, _) => is_only_samplers(editor, part),
        Shape::Struct(members) => members
            .iter()
            .all(|&member| is_only_samplers(editor, member)),
        _ => false,
    }
}

fn split_one(editor: &mut Editor, global: Global) -> Result<SplitUniform, Refusal> {
    let name = name_of(editor, global.id);
    if count_samplers(editor, global.ty) > MOST_SAMPLERS {
        let problem =
            problem!("`{name}` must have a fixed number of samplers, at most {MOST_SAMPLERS}");
        return Err(Refusal::of_variable(&name, problem));
    }
    editor.remove(global.id);

    let mut samplers = BTreeMap::new();
    declare_halves(editor, global.ty, &name, Vec::new(), &mut samplers);

    let mut rest = None;
    if !is_only_samplers(editor, global.ty) {
        let ty = without_samplers(editor, global.ty);
        rest = Some(named_variable(editor, ty, &name));
    }
    Ok(SplitUniform {
        ty: global.ty,
        samplers,
        rest,
    })
}

/// In SPIR-V that was stripped of its names, it goes by its slot.
fn name_of(editor: &Editor, variable: Word) -> String {
    let subject = Subject::Id(variable);
    let number = |kind| editor.decoration_number(subject, kind).unwrap_or(0);
    editor.name(subject).unwrap_or_else(|| {
        let group = number(Decoration::DescriptorSet);
        let binding = number(Decoration::Binding);
        format!("group{group}_binding{binding}")
    })
}

fn count_samplers(editor: &Editor, ty: Word) -> usize {
    match editor.shape(ty) {
        Shape::CombinedSampler(_) => 1,
        Shape::Array(part, length) => {
            let length = length.map_or(usize::MAX, |length| length as usize);
            count_samplers(editor, part).saturating_mul(length)
        }
        Shape::Struct(members) => members
            .iter()
            .map(|&member| count_samplers(editor, member))
            .fold(0, usize::saturating_add),
        _ => 0,
    }
}

/// They are named as OpenGL names them, such as `lights[1].shadow`.
fn declare_halves(
    editor: &mut Editor,
    ty: Word,
    name: &str,
    path: Vec<u32>,
    declared: &mut BTreeMap<Vec<u32>, Halves>,
) {
    if let Shape::CombinedSampler(image) = editor.shape(ty) {
        let sampler = editor.shared(Op::TypeSampler, None, Vec::new());
        let halves = Halves {
            texture: named_variable(editor, image, name),
            sampler: named_variable(editor, sampler, &format!("{name}{SAMPLER_SUFFIX}")),
        };
        declared.insert(path, halves);
        return;
    }
    if !holds_sampler(editor, ty) {
        return;
    }

    for (index, part) in (0..).zip(editor.parts(ty)) {
        let part_name = match editor.name(Subject::Member(ty, index)) {
            Some(member) => format!("{name}.{member}"),
            None => format!("{name}[{index}]"),
        };
        let part_path = [&path[..], &[index]].concat();
        declare_halves(editor, part, &part_name, part_path, declared);
    }
}

fn named_variable(editor: &mut Editor, ty: Word, name: &str) -> Word {
    let variable = editor.new_variable(StorageClass::UniformConstant, ty);
    editor.set_name(Subject::Id(variable), name);
    variable
}

fn without_samplers(editor: &mut Editor, ty: Word) -> Word {
    if !holds_sampler(editor, ty) {
        return ty;
    }
    if let Shape::Array(part, Some(length)) = editor.shape(ty) {
        let part = without_samplers(editor, part);
        return editor.array_type(part, length);
    }

    let mut members = Vec::new();
    for (index, member) in (0..).zip(editor.parts(ty)) {
        if !is_only_samplers(editor, member) {
            let name = editor.name(Subject::Member(ty, index));
            members.push((without_samplers(editor, member), name));
        }
    }
    editor.struct_type(&members)
}
