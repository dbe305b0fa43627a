//! Hands a module to naga, and keeps the way from naga's errors back to lines.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use naga::front::spv;
use naga::{Expression, MathFunction, PredeclaredType, Scalar, VectorSize};
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, ModuleHeader, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use super::editor::{self, Editor, ids_in};
use super::refusal::Refusal;
use crate::base::problem::problem;

/// The decorations that naga has no use for, and would warn of.
const IDLE_DECORATIONS: [Decoration; 5] = [
    Decoration::RelaxedPrecision,
    Decoration::NoContraction,
    Decoration::Restrict,
    Decoration::GLSLShared,
    Decoration::GLSLPacked,
];

/// Where each instruction starts, in words, and the line that it came from.
#[derive(Default)]
pub(in crate::shader) struct Lines(Vec<(usize, Option<u32>)>);

impl Lines {
    /// naga's spans count bytes.
    pub(in crate::shader) fn at_byte(&self, byte: usize) -> Option<u32> {
        self.at_word(byte / size_of::<Word>())
    }

    fn at_word(&self, word: usize) -> Option<u32> {
        let after = self.0.partition_point(|&(start, _)| start <= word);
        self.0[..after].last()?.1
    }
}

pub(super) fn convert(mut editor: Editor) -> Result<(naga::Module, Lines), Refusal> {
    let coordinates = declare_texel_coordinates(&mut editor);
    let bound = editor.new_id();
    let mut module = editor.module;
    remove_what_is_idle(&mut module, &coordinates);
    let (words, lines) = assemble(&module, bound);

    let options = spv::Options {
        adjust_coordinate_space: false,
        strict_capabilities: false,
        ..Default::default()
    };
    // Its errors have no place, but it stops reading where it fails.
    let last_read = Cell::new(0);
    let counted = words.iter().enumerate().map(|(place, &word)| {
        last_read.set(place);
        word
    });

    match spv::Frontend::new(counted, &options).parse() {
        Ok(mut ir) => {
            declare_results_of_frexp(&mut ir);
            make_buffers_readable(&mut ir);
            Ok((ir, lines))
        }
        Err(error) => {
            let problem = problem!("WebGPU has nothing like this: {error}");
            Err(Refusal::at_line(lines.at_word(last_read.get()), problem))
        }
    }
}

/// naga splits the layer off an array's coordinates, and panics if the type of the rest is not declared.
fn declare_texel_coordinates(editor: &mut Editor) -> [Word; 2] {
    [editor.unsigned_type(), editor.signed_type()].map(|integer| editor.vector_type(integer, 2))
}

/// WebGPU has no `writeonly` buffers.
fn make_buffers_readable(ir: &mut naga::Module) {
    for (_, global) in ir.global_variables.iter_mut() {
        if let naga::AddressSpace::Storage { access } = &mut global.space {
            *access |= naga::StorageAccess::LOAD;
        }
    }
}

/// naga's reader of SPIR-V forgets them.
fn declare_results_of_frexp(ir: &mut naga::Module) {
    let is_frexp = |each: &Expression| {
        matches!(
            each,
            Expression::Math {
                fun: MathFunction::Frexp,
                ..
            }
        )
    };
    let calls_frexp =
        |function: &naga::Function| function.expressions.iter().any(|(_, each)| is_frexp(each));
    if !ir
        .functions
        .iter()
        .any(|(_, function)| calls_frexp(function))
    {
        return;
    }
    for size in [
        None,
        Some(VectorSize::Bi),
        Some(VectorSize::Tri),
        Some(VectorSize::Quad),
    ] {
        ir.generate_predeclared_type(PredeclaredType::FrexpResult {
            size,
            scalar: Scalar::F32,
        });
    }
}

/// Types and constants that nothing needs any more may be ones that naga refuses.
fn remove_what_is_idle(module: &mut Module, spared: &[Word]) {
    let in_functions = module
        .functions
        .iter()
        .flat_map(|function| function.all_inst_iter());
    let mut needed: HashSet<Word> = in_functions.flat_map(needs).collect();
    needed.extend(spared);

    // Each is declared after what it needs.
    module.types_global_values.reverse();
    module.types_global_values.retain(|each| {
        let is_set_by_case = matches!(
            each.class.opcode,
            Op::Variable | Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse
        );
        let is_kept = is_set_by_case || each.result_id.is_some_and(|id| needed.contains(&id));
        if is_kept {
            needed.extend(needs(each));
        }
        is_kept
    });
    module.types_global_values.reverse();

    let idle = IDLE_DECORATIONS.map(Operand::Decoration);
    module.annotations.retain(|each| {
        let is_plain = matches!(each.class.opcode, Op::Decorate | Op::MemberDecorate);
        is_plain && !each.operands.iter().any(|operand| idle.contains(operand))
    });
    module
        .debug_string_source
        .retain(|each| each.class.opcode == Op::String);
}

fn needs(instruction: &Instruction) -> impl Iterator<Item = Word> {
    ids_in(instruction).chain(instruction.result_type)
}

fn assemble(module: &Module, bound: Word) -> (Vec<Word>, Lines) {
    let mut words = ModuleHeader::new(bound).assemble();
    let mut lines = Lines::default();

    let first_lines = first_lines_of_globals(module);
    for instruction in module.global_inst_iter() {
        let line = instruction
            .result_id
            .and_then(|id| first_lines.get(&id).copied());
        lines.0.push((words.len(), line));
        instruction.assemble_into(&mut words);
    }

    for function in &module.functions {
        let mut line = function.all_inst_iter().find_map(editor::line_in);
        for instruction in function.all_inst_iter() {
            match editor::line_in(instruction) {
                Some(stated) => line = Some(stated),
                None => {
                    lines.0.push((words.len(), line));
                    instruction.assemble_into(&mut words);
                }
            }
        }
    }
    (words, lines)
}

/// A type, a constant or a variable has no line, so it gets the first that needs it.
fn first_lines_of_globals(module: &Module) -> HashMap<Word, u32> {
    let mut first_lines = HashMap::new();
    let note = |first_lines: &mut HashMap<Word, u32>, user: &Instruction, line: u32| {
        for id in needs(user) {
            let first = first_lines.entry(id).or_insert(line);
            *first = line.min(*first);
        }
    };

    for function in &module.functions {
        let mut line = None;
        for instruction in function.all_inst_iter() {
            line = editor::line_in(instruction).or(line);
            if let Some(line) = line {
                note(&mut first_lines, instruction, line);
            }
        }
    }
    for global in module.types_global_values.iter().rev() {
        if let Some(&line) = global.result_id.and_then(|id| first_lines.get(&id)) {
            note(&mut first_lines, global, line);
        }
    }
    first_lines
}
