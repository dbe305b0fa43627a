//! Gives specialisation constants their values now, where WebGPU could not do so as the pipeline is made.
//!
//! It can for plain numbers, but not for the size of an array or a workgroup, or for what is worked out from them.

use std::collections::BTreeSet;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, Word};

use super::editor::{self, Editor, Shape, Subject, ids_in};
use super::refusal::Refusal;
use crate::base::problem::problem;
use crate::shader::request::Constants;

/// Gives the names and the ids of the constants that are fixed.
pub(super) fn fix_constants(
    editor: &mut Editor,
    given: &Constants,
) -> Result<BTreeSet<String>, Refusal> {
    let mut fixed = BTreeSet::new();
    if !needs_fixing(&editor.module) {
        return Ok(fixed);
    }

    // Each is declared after what it is made of.
    for declared in editor.module.types_global_values.clone() {
        let (Some(id), Some(ty)) = (declared.result_id, declared.result_type) else {
            continue;
        };
        let bits = match declared.class.opcode {
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                let names = names_of(editor, id);
                let Some(bits) = stated_bits(editor, &declared, &names, given)? else {
                    continue;
                };
                fixed.extend(names);
                editor.undecorate(Subject::Id(id), Decoration::SpecId);
                bits
            }
            Op::SpecConstantOp => {
                worked_out(editor, &declared).ok_or_else(|| cannot_work_out(editor, id))?
            }
            Op::SpecConstantComposite => {
                editor.replace(Instruction::new(
                    Op::ConstantComposite,
                    Some(ty),
                    Some(id),
                    declared.operands,
                ));
                continue;
            }
            _ => continue,
        };
        editor.replace(constant(editor, ty, id, bits));
    }
    state_workgroup_size(editor);
    Ok(fixed)
}

fn needs_fixing(module: &Module) -> bool {
    let declared = &module.types_global_values;
    let is_special = |id| {
        let mut all = declared.iter();
        all.any(|each| each.result_id == Some(id) && each.class.opcode == Op::SpecConstant)
    };
    let has_derived = declared.iter().any(|each| match each.class.opcode {
        Op::SpecConstantOp | Op::SpecConstantComposite => true,
        Op::TypeArray => ids_in(each).any(is_special),
        _ => false,
    });
    has_derived
        || module
            .execution_modes
            .iter()
            .any(|mode| mode.class.opcode == Op::ExecutionModeId)
}

fn names_of(editor: &Editor, id: Word) -> Vec<String> {
    let number = editor.decoration_number(Subject::Id(id), Decoration::SpecId);
    let names = editor.name(Subject::Id(id)).into_iter();
    names
        .chain(number.map(|number| number.to_string()))
        .collect()
}

/// The draw's value, or else the shader's. `None` for a number of another size than 32 bits.
fn stated_bits(
    editor: &Editor,
    declared: &Instruction,
    names: &[String],
    given: &Constants,
) -> Result<Option<u32>, Refusal> {
    let own = match (declared.class.opcode, &declared.operands[..]) {
        (Op::SpecConstantTrue, _) => 1,
        (Op::SpecConstantFalse, _) => 0,
        (_, &[Operand::LiteralBit32(bits)]) => bits,
        _ => return Ok(None),
    };
    let value = names.iter().find_map(|name| given.get_key_value(name));

    match (
        editor.shape(declared.result_type.unwrap_or_default()),
        value,
    ) {
        (Shape::Bool | Shape::Integer { bytes: 4, .. } | Shape::Float { bytes: 4 }, None) => {
            Ok(Some(own))
        }
        (Shape::Bool, Some((_, &value))) => Ok(Some((value != 0.0).into())),
        (Shape::Float { bytes: 4 }, Some((_, &value))) => Ok(Some((value as f32).to_bits())),
        (
            Shape::Integer {
                bytes: 4,
                is_signed,
            },
            Some((name, &value)),
        ) => {
            let bits = value as i64 as u32;
            let held = if is_signed {
                bits.cast_signed().into()
            } else {
                f64::from(bits)
            };
            if held != value {
                return Err(Refusal::of_variable(
                    name,
                    problem!("the constant `{name}` cannot hold {value}"),
                ));
            }
            Ok(Some(bits))
        }
        _ => Ok(None),
    }
}

fn constant(editor: &Editor, ty: Word, id: Word, bits: u32) -> Instruction {
    let (op, operands) = match (editor.shape(ty), bits) {
        (Shape::Bool, 0) => (Op::ConstantFalse, Vec::new()),
        (Shape::Bool, _) => (Op::ConstantTrue, Vec::new()),
        _ => (Op::Constant, vec![Operand::LiteralBit32(bits)]),
    };
    Instruction::new(op, Some(ty), Some(id), operands)
}

fn bits_of(editor: &Editor, id: Word) -> Option<u32> {
    match editor.definition(id)?.class.opcode {
        Op::ConstantTrue => Some(1),
        Op::ConstantFalse => Some(0),
        _ => editor.number(id),
    }
}

/// `None` unless it is of single numbers, and has a value.
fn worked_out(editor: &Editor, declared: &Instruction) -> Option<u32> {
    let (&Operand::LiteralSpecConstantOpInteger(op), operands) = declared.operands.split_first()?
    else {
        return None;
    };
    if op == Op::CompositeExtract {
        let mut part = operands.first()?.id_ref_any()?;
        for index in &operands[1..] {
            let &Operand::LiteralBit32(index) = index else {
                return None;
            };
            part = ids_in(editor.definition(part)?).nth(index as usize)?;
        }
        return bits_of(editor, part);
    }

    let values: Option<Vec<u32>> = ids_in(declared).map(|id| bits_of(editor, id)).collect();
    match (op, &values?[..]) {
        (Op::SNegate, &[value]) => Some(value.wrapping_neg()),
        (Op::Not, &[value]) => Some(!value),
        (Op::LogicalNot, &[value]) => Some(value ^ 1),
        (Op::Select, &[condition, accepted, rejected]) => {
            Some(if condition != 0 { accepted } else { rejected })
        }
        (_, &[left, right]) => {
            calculated(op, left, right).or_else(|| compared(op, left, right).map(u32::from))
        }
        _ => None,
    }
}

fn calculated(op: Op, left: u32, right: u32) -> Option<u32> {
    let [signed_left, signed_right] = [left, right].map(u32::cast_signed);
    match op {
        Op::IAdd => Some(left.wrapping_add(right)),
        Op::ISub => Some(left.wrapping_sub(right)),
        Op::IMul => Some(left.wrapping_mul(right)),
        Op::UDiv => left.checked_div(right),
        Op::UMod => left.checked_rem(right),
        Op::SDiv => signed_left
            .checked_div(signed_right)
            .map(i32::cast_unsigned),
        Op::SRem => signed_left
            .checked_rem(signed_right)
            .map(i32::cast_unsigned),
        // It has the sign of the divisor.
        Op::SMod => {
            let rest = signed_left.checked_rem(signed_right)?;
            let is_other_sign = rest != 0 && (rest < 0) != (signed_right < 0);
            Some((rest + if is_other_sign { signed_right } else { 0 }).cast_unsigned())
        }
        Op::ShiftLeftLogical => left.checked_shl(right),
        Op::ShiftRightLogical => left.checked_shr(right),
        Op::ShiftRightArithmetic => signed_left.checked_shr(right).map(i32::cast_unsigned),
        Op::BitwiseAnd | Op::LogicalAnd => Some(left & right),
        Op::BitwiseOr | Op::LogicalOr => Some(left | right),
        Op::BitwiseXor => Some(left ^ right),
        _ => None,
    }
}

fn compared(op: Op, left: u32, right: u32) -> Option<bool> {
    let unsigned = left.cmp(&right);
    let signed = left.cast_signed().cmp(&right.cast_signed());
    Some(match op {
        Op::IEqual | Op::LogicalEqual => unsigned.is_eq(),
        Op::INotEqual | Op::LogicalNotEqual => unsigned.is_ne(),
        Op::ULessThan => unsigned.is_lt(),
        Op::ULessThanEqual => unsigned.is_le(),
        Op::UGreaterThan => unsigned.is_gt(),
        Op::UGreaterThanEqual => unsigned.is_ge(),
        Op::SLessThan => signed.is_lt(),
        Op::SLessThanEqual => signed.is_le(),
        Op::SGreaterThan => signed.is_gt(),
        Op::SGreaterThanEqual => signed.is_ge(),
        _ => return None,
    })
}

fn cannot_work_out(editor: &Editor, id: Word) -> Refusal {
    let problem = problem!("a value that comes from specialisation constants cannot be worked out")
        .help("it must be of single 32-bit numbers, and not divide by 0");
    match editor.name(Subject::Id(id)) {
        Some(name) => Refusal::of_variable(&name, problem),
        None => Refusal::at_line(None, problem),
    }
}

/// `gl_WorkGroupSize` wins over what an entry point states, which is all that naga reads.
fn state_workgroup_size(editor: &mut Editor) {
    let is_size = |each: &&Instruction| {
        let built_in = each
            .result_id
            .and_then(|id| editor.decoration(Subject::Id(id), Decoration::BuiltIn));
        built_in == Some(&[Operand::BuiltIn(BuiltIn::WorkgroupSize)])
    };
    let built_in = editor
        .module
        .types_global_values
        .iter()
        .find(is_size)
        .cloned();

    for place in 0..editor.module.execution_modes.len() {
        let mode = &editor.module.execution_modes[place];
        let sides: Vec<Word> = match (mode.operands.get(1), &built_in) {
            (Some(Operand::ExecutionMode(ExecutionMode::LocalSize)), Some(size)) => {
                ids_in(size).collect()
            }
            (Some(Operand::ExecutionMode(ExecutionMode::LocalSizeId)), _) => {
                ids_in(mode).skip(1).collect()
            }
            _ => continue,
        };
        let mut operands = vec![
            mode.operands[0].clone(),
            Operand::ExecutionMode(ExecutionMode::LocalSize),
        ];
        operands.extend(
            sides
                .iter()
                .map(|&side| Operand::LiteralBit32(editor.number(side).unwrap_or(0))),
        );
        editor.module.execution_modes[place] = editor::statement(Op::ExecutionMode, operands);
    }
    if let Some(id) = built_in.and_then(|size| size.result_id) {
        editor.undecorate(Subject::Id(id), Decoration::BuiltIn);
    }
}
