//! Gathers OpenGL's loose uniforms into blocks, and stores each `bool` in a block as an integer.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::editor::{self, Code, Editor, Global, Shape, Subject, ids_in};
use crate::scene::program::InitialValues;

/// A loose uniform's place in its block.
#[derive(Clone, Copy)]
struct Member {
    block: Word,
    index: u32,
    ty: Word,
}

/// Gives the values of those that have an initialiser.
pub(super) fn gather(editor: &mut Editor) -> InitialValues {
    let mut loose = editor.globals();
    loose.retain(|global| is_loose(editor, global));
    let initial_values = initial_values(editor, &loose);

    let mut gatherer = Gatherer::default();
    gatherer.change_blocks_with_bools(editor);

    // A block that nothing reads needs no values, and a case may still name its members.
    let used = editor.used_ids();
    let (read, idle): (Vec<_>, Vec<_>) = loose.iter().partition(|global| used.contains(&global.id));
    gatherer.make_block(editor, &read);
    gatherer.make_block(editor, &idle);

    editor.rewrite(|editor, instruction, code| gatherer.write(editor, instruction, code));
    initial_values
}

fn is_loose(editor: &Editor, global: &Global) -> bool {
    let is_opaque = editor.holds(global.ty, |shape| *shape == Shape::Other);
    global.class == StorageClass::UniformConstant && !is_opaque
}

fn holds_bool(editor: &Editor, ty: Word) -> bool {
    editor.holds(ty, |shape| *shape == Shape::Bool)
}

fn initial_values(editor: &Editor, loose: &[Global]) -> InitialValues {
    let mut values = InitialValues::new();
    for global in loose {
        if let Some(initialiser) = global.initialiser
            && let Some(name) = editor.name(Subject::Id(global.id))
            && let Some(numbers) = numbers_in(editor, initialiser)
        {
            values.insert(name, numbers);
        }
    }
    values
}

/// Every scalar of a constant, in order.
fn numbers_in(editor: &Editor, constant: Word) -> Option<Vec<f64>> {
    let definition = editor.definition(constant)?;
    let number = match definition.class.opcode {
        Op::ConstantTrue => 1.0,
        Op::ConstantFalse => 0.0,
        Op::ConstantComposite => {
            let parts: Option<Vec<_>> = ids_in(definition)
                .map(|part| numbers_in(editor, part))
                .collect();
            return Some(parts?.concat());
        }
        _ => {
            let bits = editor.number(constant)?;
            match editor.shape(definition.result_type?) {
                Shape::Float { bytes: 4 } => f32::from_bits(bits).into(),
                Shape::Integer {
                    is_signed: true, ..
                } => bits.cast_signed().into(),
                Shape::Integer { .. } => bits.into(),
                _ => return None,
            }
        }
    };
    Some(vec![number])
}

#[derive(Default)]
struct Gatherer {
    /// By the variable that each was.
    members: HashMap<Word, Member>,
    /// For each type with a `bool` in it, the one with integers that a buffer holds.
    stored_types: HashMap<Word, Word>,
    /// The blocks that were made or changed here, and all that points into them.
    pointers: HashSet<Word>,
}

impl Gatherer {
    fn change_blocks_with_bools(&mut self, editor: &mut Editor) {
        for global in editor.globals() {
            let is_storage = editor.has(Subject::Id(global.ty), Decoration::BufferBlock);
            if global.class == StorageClass::Uniform && !is_storage && holds_bool(editor, global.ty)
            {
                let ty = self.stored_type(editor, global.ty);
                editor.redeclare(Global { ty, ..global });
                self.pointers.insert(global.id);
            }
        }
    }

    fn make_block(&mut self, editor: &mut Editor, uniforms: &[Global]) {
        if uniforms.is_empty() {
            return;
        }

        let mut members = Vec::new();
        for uniform in uniforms {
            let name = editor.name(Subject::Id(uniform.id));
            members.push((self.stored_type(editor, uniform.ty), name));
            editor.remove(uniform.id);
        }
        let block_type = editor.struct_type(&members);
        let block = editor.new_variable(StorageClass::Uniform, block_type);

        for (index, (uniform, (ty, _))) in (0..).zip(uniforms.iter().zip(members)) {
            self.members.insert(uniform.id, Member { block, index, ty });
        }
    }

    fn stored_type(&mut self, editor: &mut Editor, ty: Word) -> Word {
        if !holds_bool(editor, ty) {
            return ty;
        }
        if let Some(&stored) = self.stored_types.get(&ty) {
            return stored;
        }

        let stored = match editor.shape(ty) {
            Shape::Array(part, Some(length)) => {
                let part = self.stored_type(editor, part);
                editor.array_type(part, length)
            }
            Shape::Struct(types) => {
                let mut members = Vec::new();
                for (index, member) in (0..).zip(types) {
                    let name = editor.name(Subject::Member(ty, index));
                    members.push((self.stored_type(editor, member), name));
                }
                editor.struct_type(&members)
            }
            _ => {
                let unsigned = editor.unsigned_type();
                editor.sized_like(ty, unsigned)
            }
        };
        self.stored_types.insert(ty, stored);
        stored
    }

    fn write(&mut self, editor: &mut Editor, mut instruction: Instruction, code: &mut Code) {
        for id in instruction
            .operands
            .iter_mut()
            .filter_map(Operand::id_ref_any_mut)
        {
            if let Some(&member) = self.members.get(id) {
                *id = self.point_at(editor, member, code);
            }
        }

        let base = ids_in(&instruction).next();
        if let Some(base) = base.filter(|base| self.pointers.contains(base))
            && let Some(ty) = instruction.result_type
        {
            if editor::is_access_chain(&instruction) {
                let pointee = self.stored_type(editor, editor.pointee(ty));
                instruction.result_type = Some(editor.pointer_type(StorageClass::Uniform, pointee));
                self.pointers.extend(instruction.result_id);
            } else if instruction.class.opcode == Op::Load && holds_bool(editor, ty) {
                let stored_type = self.stored_type(editor, ty);
                let stored = editor.emit(code, Op::Load, stored_type, &[base]);
                let value = self.with_bools(editor, stored, ty, code);
                instruction = editor::stand_in(&instruction, value);
            }
        }
        code.push(instruction);
    }

    fn point_at(&mut self, editor: &mut Editor, member: Member, code: &mut Code) -> Word {
        let ty = editor.pointer_type(StorageClass::Uniform, member.ty);
        let index = editor.unsigned(member.index);
        let pointer = editor.emit(code, Op::AccessChain, ty, &[member.block, index]);
        self.pointers.insert(pointer);
        pointer
    }

    /// From a value as it is stored to one of the type `ty`.
    fn with_bools(&mut self, editor: &mut Editor, stored: Word, ty: Word, code: &mut Code) -> Word {
        if !holds_bool(editor, ty) {
            return stored;
        }
        if matches!(editor.shape(ty), Shape::Bool | Shape::Vector(..)) {
            let stored_type = self.stored_type(editor, ty);
            let zero = editor.zero(stored_type);
            return editor.emit(code, Op::INotEqual, ty, &[stored, zero]);
        }

        let mut parts = Vec::new();
        for (index, part_type) in (0..).zip(editor.parts(ty)) {
            let stored_type = self.stored_type(editor, part_type);
            let part = editor.extract(code, stored_type, stored, &[index]);
            parts.push(self.with_bools(editor, part, part_type, code));
        }
        editor.emit(code, Op::CompositeConstruct, ty, &parts)
    }
}
