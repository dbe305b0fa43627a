//! Makes infinities and NaNs at run time. naga refuses them as constants, and `1.0 / 0.0` is a common way to write one.

use rspirv::dr::Operand;
use rspirv::spirv::{Op, StorageClass, Word};

use super::editor::{Code, Editor, Global, Shape, ids_in};

pub(super) fn make_at_run_time(editor: &mut Editor) {
    let mut declared = editor
        .module
        .types_global_values
        .iter()
        .filter_map(|each| each.result_id);
    if !declared.any(|id| is_non_finite(editor, id)) {
        return;
    }

    editor.rewrite(|editor, mut instruction, code| {
        // Nothing may come before these in their block.
        if !matches!(instruction.class.opcode, Op::Phi | Op::Variable) {
            for id in instruction
                .operands
                .iter_mut()
                .filter_map(Operand::id_ref_any_mut)
            {
                *id = made(editor, *id, code);
            }
        }
        code.push(instruction);
    });
}

/// Whether it is a constant with such a number in it.
fn is_non_finite(editor: &Editor, id: Word) -> bool {
    let Some(definition) = editor.definition(id) else {
        return false;
    };
    if definition.class.opcode == Op::ConstantComposite {
        return ids_in(definition).any(|part| is_non_finite(editor, part));
    }

    let is_float = definition
        .result_type
        .is_some_and(|ty| editor.shape(ty) == Shape::Float { bytes: 4 });
    is_float
        && editor
            .number(id)
            .is_some_and(|bits| !f32::from_bits(bits).is_finite())
}

fn made(editor: &mut Editor, id: Word, code: &mut Code) -> Word {
    if !is_non_finite(editor, id) {
        return id;
    }
    let definition = editor.definition(id).cloned();
    let Some((ty, definition)) = definition.and_then(|found| Some((found.result_type?, found)))
    else {
        return id;
    };

    let Some(bits) = editor.number(id) else {
        let parts: Vec<Word> = ids_in(&definition)
            .map(|part| made(editor, part, code))
            .collect();
        return editor.emit(code, Op::CompositeConstruct, ty, &parts);
    };

    // From a variable, or naga would work the constant out again.
    let unsigned = editor.unsigned_type();
    let holder = Global {
        initialiser: Some(editor.unsigned(bits)),
        id: editor.new_id(),
        class: StorageClass::Private,
        ty: unsigned,
    };
    editor.redeclare(holder);
    let loaded = editor.emit(code, Op::Load, unsigned, &[holder.id]);
    editor.emit(code, Op::Bitcast, ty, &[loaded])
}
