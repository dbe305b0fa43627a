//! Replaces the operations that naga would give another meaning.

use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Word};

use super::editor::{self, Code, Editor, ids_in};

pub(super) fn mend(editor: &mut Editor) {
    editor.rewrite(|editor, instruction, code| {
        let replacement = replacement(editor, &instruction, code);
        code.push(match replacement {
            Some(value) => editor::stand_in(&instruction, value),
            None => instruction,
        });
    });
}

fn replacement(editor: &mut Editor, instruction: &Instruction, code: &mut Code) -> Option<Word> {
    let ty = instruction.result_type?;
    let operands: Vec<Word> = ids_in(instruction).collect();
    match (instruction.class.opcode, &operands[..]) {
        (Op::SMod, &[dividend, divisor]) => Some(modulo(editor, ty, dividend, divisor, code)),
        // With naga's own inequality, a NaN would not differ from itself.
        (Op::FUnordNotEqual, sides) => {
            let is_equal = editor.emit(code, Op::FOrdEqual, ty, sides);
            Some(editor.emit(code, Op::LogicalNot, ty, &[is_equal]))
        }
        _ => None,
    }
}

/// The remainder with the divisor's sign. naga finds it in floats, which is wrong above 2²⁴ and for vectors.
fn modulo(editor: &mut Editor, ty: Word, dividend: Word, divisor: Word, code: &mut Code) -> Word {
    let bool_type = editor.bool_type();
    let test_type = editor.sized_like(ty, bool_type);
    let zero = editor.zero(ty);

    let remainder = editor.emit(code, Op::SRem, ty, &[dividend, divisor]);
    let signs = editor.emit(code, Op::BitwiseXor, ty, &[remainder, divisor]);
    let signs_differ = editor.emit(code, Op::SLessThan, test_type, &[signs, zero]);
    let is_whole = editor.emit(code, Op::IEqual, test_type, &[remainder, zero]);

    let wrapped = editor.emit(code, Op::IAdd, ty, &[remainder, divisor]);
    let signed = editor.emit(code, Op::Select, ty, &[signs_differ, wrapped, remainder]);
    editor.emit(code, Op::Select, ty, &[is_whole, zero, signed])
}
