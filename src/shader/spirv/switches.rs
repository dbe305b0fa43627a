//! Makes the `default` of a `switch` a case like any other.
//!
//! naga takes it to come last, so it would fall through to the wrong place, or not at all.

use std::collections::{HashMap, HashSet};
use std::mem;

use rspirv::dr::{Block, Function, Operand};
use rspirv::spirv::{Op, Word};

use super::editor::{Code, Editor, ids_in, statement};

/// For each block of a function, those that it can branch to.
type Successors = HashMap<Word, Vec<Word>>;

#[derive(Clone, Copy)]
struct Case {
    value: u32,
    target: Word,
}

struct Switch {
    header: Word,
    selector: Word,
    default: Word,
    merge: Word,
    cases: Vec<Case>,
}

pub(super) fn mend(editor: &mut Editor) {
    let mut functions = mem::take(&mut editor.module.functions);
    for function in &mut functions {
        let successors = successors(function);
        for block in &mut function.blocks {
            if let Some(switch) = Switch::ending(block)
                && switch.default != switch.merge
            {
                switch.rewrite(editor, &successors, &mut block.instructions);
            }
        }
    }
    editor.module.functions = functions;
}

fn successors(function: &Function) -> Successors {
    let labels: HashSet<Word> = function.blocks.iter().filter_map(Block::label_id).collect();
    let mut successors = Successors::new();
    for block in &function.blocks {
        if let Some(label) = block.label_id()
            && let Some(last) = block.instructions.last()
        {
            successors.insert(
                label,
                ids_in(last).filter(|id| labels.contains(id)).collect(),
            );
        }
    }
    successors
}

impl Switch {
    fn ending(block: &Block) -> Option<Self> {
        let [.., merge, last] = &block.instructions[..] else {
            return None;
        };
        let (Op::SelectionMerge, Op::Switch) = (merge.class.opcode, last.class.opcode) else {
            return None;
        };
        let [
            Operand::IdRef(selector),
            Operand::IdRef(default),
            listed @ ..,
        ] = &last.operands[..]
        else {
            return None;
        };

        let mut cases = Vec::new();
        for pair in listed.chunks(2) {
            let &[Operand::LiteralBit32(value), Operand::IdRef(target)] = pair else {
                return None;
            };
            cases.push(Case { value, target });
        }
        Some(Self {
            header: block.label_id()?,
            selector: *selector,
            default: *default,
            merge: ids_in(merge).next()?,
            cases,
        })
    }

    /// `code` is the block that it ends.
    fn rewrite(mut self, editor: &mut Editor, successors: &Successors, code: &mut Code) {
        code.pop();
        let merge = code.pop();

        // The new selector is the number of the case, or one more for the default.
        let unsigned = editor.unsigned_type();
        let bool_type = editor.bool_type();
        let given = editor.emit(code, Op::Bitcast, unsigned, &[self.selector]);
        let default_number = self.cases.len() as u32;
        let mut selector = editor.unsigned(default_number);
        for (number, case) in (0..).zip(&mut self.cases) {
            let value = editor.unsigned(mem::replace(&mut case.value, number));
            let number = editor.unsigned(number);
            let is_chosen = editor.emit(code, Op::IEqual, bool_type, &[given, value]);
            selector = editor.emit(code, Op::Select, unsigned, &[is_chosen, number, selector]);
        }
        self.cases.push(Case {
            value: default_number,
            target: self.default,
        });

        let mut operands = vec![Operand::IdRef(selector), Operand::IdRef(self.merge)];
        for target in self.targets_in_order(successors) {
            for case in self.cases.iter().filter(|case| case.target == target) {
                operands.extend([Operand::LiteralBit32(case.value), Operand::IdRef(target)]);
            }
        }
        code.extend(merge);
        code.push(statement(Op::Switch, operands));
    }

    /// Each comes right before the one that it falls through to.
    fn targets_in_order(&self, successors: &Successors) -> Vec<Word> {
        let mut next = HashMap::new();
        for case in &self.cases {
            next.insert(case.target, self.falls_to(case.target, successors));
        }
        let is_fallen_to = |target: Word| next.values().any(|&other| other == Some(target));

        let mut ordered = Vec::new();
        for case in self.cases.iter().filter(|case| !is_fallen_to(case.target)) {
            let mut link = Some(case.target);
            while let Some(target) = link.filter(|target| !ordered.contains(target)) {
                ordered.push(target);
                link = next[&target];
            }
        }
        ordered
    }

    fn falls_to(&self, start: Word, successors: &Successors) -> Option<Word> {
        let mut seen = HashSet::from([start, self.merge, self.header]);
        let mut waiting = vec![start];
        while let Some(block) = waiting.pop().filter(|&block| block != self.merge) {
            for &next in successors.get(&block)? {
                if !seen.insert(next) {
                    continue;
                }
                if self.cases.iter().any(|case| case.target == next) {
                    return Some(next);
                }
                waiting.push(next);
            }
        }
        None
    }
}
