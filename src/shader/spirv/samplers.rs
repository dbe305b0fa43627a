//! Reads textures through separate samplers, where the module has combined ones such as `sampler2D`.
//!
//! A function that takes one is copied for each uniform that it is given, so that every read names its texture.
//! Where an index picks the texture at run time, all are read and one result is chosen.

use std::collections::HashMap;
use std::mem;

use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Op, Word};

use super::editor::{self, Code, Editor, Shape, Subject, ids_in, references};
use super::refusal::Refusal;
use super::sampler_variables::{self, Halves, SplitUniform, holds_sampler, is_only_samplers};
use crate::base::problem::problem;

/// Copies can multiply along a chain of calls. Real shaders need a few dozen.
const MOST_COPIES: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Index {
    Known(u32),
    /// An unsigned value.
    Computed(Word),
}

/// A part of a split uniform that has samplers in it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    uniform: Word,
    path: Vec<Index>,
    /// Its image was taken from it, to be measured or read without a sampler.
    is_image: bool,
}

impl Part {
    fn computed_indices(&mut self) -> impl Iterator<Item = &mut Word> {
        self.path.iter_mut().filter_map(|index| match index {
            Index::Computed(value) => Some(value),
            Index::Known(_) => None,
        })
    }
}

/// The values of one function that stand for such parts.
type Parts = HashMap<Word, Part>;

/// A function, and the part that each of its parameters is given, with computed indices left open.
type CopyKey = (Word, Vec<Option<Part>>);

pub(super) fn separate(editor: &mut Editor) -> Result<(), Refusal> {
    let uniforms = sampler_variables::split_all(editor)?;
    if uniforms.is_empty() {
        return Ok(());
    }

    let mut separator = Separator {
        uniforms,
        originals: HashMap::new(),
        copies: HashMap::new(),
        waiting: Vec::new(),
        line: None,
        editor,
    };
    for function in mem::take(&mut separator.editor.module.functions) {
        separator.admit(function);
    }
    while let Some((function, parts)) = separator.waiting.pop() {
        separator.rewrite(function, parts)?;
    }
    Ok(())
}

struct Separator<'a> {
    editor: &'a mut Editor,
    uniforms: HashMap<Word, SplitUniform>,
    /// The functions that take samplers, of which only copies are kept.
    originals: HashMap<Word, Function>,
    copies: HashMap<CopyKey, Word>,
    waiting: Vec<(Function, Parts)>,
    line: Option<u32>,
}

impl Separator<'_> {
    fn admit(&mut self, function: Function) {
        let mut types = function
            .parameters
            .iter()
            .filter_map(|each| each.result_type);
        let takes_samplers = types.any(|ty| holds_sampler(self.editor, ty));
        match function.def_id() {
            Some(id) if takes_samplers => {
                self.originals.insert(id, function);
            }
            _ => self.waiting.push((function, Parts::new())),
        }
    }

    fn rewrite(&mut self, mut function: Function, mut parts: Parts) -> Result<(), Refusal> {
        for &uniform in self.uniforms.keys() {
            let whole = Part {
                uniform,
                path: Vec::new(),
                is_image: false,
            };
            parts.insert(uniform, whole);
        }

        for block in &mut function.blocks {
            for instruction in mem::take(&mut block.instructions) {
                self.line = editor::line_in(&instruction).or(self.line);
                self.write(instruction, &mut parts, &mut block.instructions)?;
            }
        }
        self.editor.module.functions.push(function);
        Ok(())
    }

    fn write(
        &mut self,
        instruction: Instruction,
        parts: &mut Parts,
        code: &mut Code,
    ) -> Result<(), Refusal> {
        let Some(mut part) = ids_in(&instruction).find_map(|id| parts.get(&id).cloned()) else {
            code.push(instruction);
            return Ok(());
        };
        let (Some(result), Some(ty)) = (instruction.result_id, instruction.result_type) else {
            return Err(self.refuse("a sampler cannot be stored or returned"));
        };

        match instruction.class.opcode {
            Op::AccessChain | Op::InBoundsAccessChain => {
                for index in ids_in(&instruction).skip(1) {
                    part.path.push(self.index(index, code));
                }
                if holds_sampler(self.editor, ty) {
                    parts.insert(result, part);
                } else {
                    code.push(self.chain_into_rest(instruction, &part)?);
                }
            }
            Op::Load | Op::CopyObject => {
                parts.insert(result, part);
            }
            Op::Image => {
                part.is_image = true;
                parts.insert(result, part);
            }
            Op::FunctionCall => code.push(self.call_of_copy(instruction, parts)?),
            _ if holds_sampler(self.editor, ty) => {
                return Err(self.refuse("a sampler can be chosen only by an index"));
            }
            _ => self.read(&instruction, ty, &part, code)?,
        }
        Ok(())
    }

    fn refuse(&self, why: &str) -> Refusal {
        Refusal::at_line(self.line, problem!("{why}"))
    }

    fn index(&mut self, value: Word, code: &mut Code) -> Index {
        if let Some(number) = self.editor.number(value) {
            return Index::Known(number);
        }
        let unsigned = self.editor.unsigned_type();
        Index::Computed(self.editor.emit(code, Op::Bitcast, unsigned, &[value]))
    }

    /// Leads to a member that is no sampler, in the variable that has all such members.
    fn chain_into_rest(
        &mut self,
        mut chain: Instruction,
        part: &Part,
    ) -> Result<Instruction, Refusal> {
        let uniform = &self.uniforms[&part.uniform];
        let Some(rest) = uniform.rest else {
            return Err(self.refuse("a sampler has no parts"));
        };

        let mut ids = vec![rest];
        let mut ty = uniform.ty;
        for &index in &part.path {
            let members = self.editor.parts(ty);
            let is_struct = matches!(self.editor.shape(ty), Shape::Struct(_));
            let (id, place) = match index {
                Index::Known(place) if is_struct => {
                    let earlier = members.iter().take(place as usize);
                    let kept = earlier.filter(|&&member| !is_only_samplers(self.editor, member));
                    let new_place = kept.count() as u32;
                    (self.editor.unsigned(new_place), place)
                }
                Index::Known(place) => (self.editor.unsigned(place), 0),
                Index::Computed(value) => (value, 0),
            };
            ids.push(id);
            ty = members.get(place as usize).copied().unwrap_or(ty);
        }
        chain.operands = references(&ids);
        Ok(chain)
    }

    /// The copy takes no samplers, and takes the computed indices that choose them.
    fn call_of_copy(
        &mut self,
        mut call: Instruction,
        parts: &Parts,
    ) -> Result<Instruction, Refusal> {
        let ids: Vec<Word> = ids_in(&call).collect();
        let mut given = Vec::new();
        let mut arguments = Vec::new();
        for argument in &ids[1..] {
            let mut part = parts.get(argument).cloned();
            match &mut part {
                Some(part) => arguments.extend(part.computed_indices().map(mem::take)),
                None => arguments.push(*argument),
            }
            given.push(part);
        }

        arguments.insert(0, self.copy_of((ids[0], given))?);
        call.operands = references(&arguments);
        Ok(call)
    }

    fn copy_of(&mut self, key: CopyKey) -> Result<Word, Refusal> {
        if let Some(&copy) = self.copies.get(&key) {
            return Ok(copy);
        }
        if self.copies.len() >= MOST_COPIES {
            return Err(self.refuse("samplers are passed to functions in too many ways"));
        }
        let Some(original) = self.originals.get(&key.0) else {
            return Err(self.refuse("this function cannot be given a sampler"));
        };

        let mut function = with_new_ids(self.editor, original.clone());
        let parts = self.replace_parameters(&mut function, &key.1);
        let id = function.def_id().unwrap_or_default();
        if let Some(name) = self.editor.name(Subject::Id(key.0)) {
            self.editor.set_name(Subject::Id(id), &name);
        }

        self.copies.insert(key, id);
        self.waiting.push((function, parts));
        Ok(id)
    }

    /// Gives the parts that the old parameters now stand for.
    fn replace_parameters(&mut self, function: &mut Function, given: &[Option<Part>]) -> Parts {
        let unsigned = self.editor.unsigned_type();
        let mut parts = Parts::new();
        for (parameter, part) in mem::take(&mut function.parameters).into_iter().zip(given) {
            let (Some(mut part), Some(id)) = (part.clone(), parameter.result_id) else {
                function.parameters.push(parameter);
                continue;
            };
            for index in part.computed_indices() {
                *index = self.editor.emit(
                    &mut function.parameters,
                    Op::FunctionParameter,
                    unsigned,
                    &[],
                );
            }
            parts.insert(id, part);
        }

        if let Some(header) = &mut function.def {
            let parameters = function
                .parameters
                .iter()
                .filter_map(|each| each.result_type);
            let types = header.result_type.into_iter().chain(parameters);
            let signature =
                self.editor
                    .shared(Op::TypeFunction, None, types.map(Operand::IdRef).collect());
            header.operands.truncate(1);
            header.operands.push(Operand::IdRef(signature));
        }
        parts
    }

    /// Writes an instruction that samples, fetches from or measures `part`, which is its first operand.
    fn read(
        &mut self,
        original: &Instruction,
        ty: Word,
        part: &Part,
        code: &mut Code,
    ) -> Result<(), Refusal> {
        let mut chosen = None;
        for (path, halves) in self.candidates(part) {
            let source = self.load(halves, part.is_image, code);
            let value = self.editor.new_id();
            let mut read = original.clone();
            read.result_id = Some(value);
            read.operands[0] = Operand::IdRef(source);
            code.push(read);

            chosen = Some(match (chosen, self.is_picked(part, &path, code)) {
                (Some(other), Some(is_picked)) => {
                    self.editor
                        .emit(code, Op::Select, ty, &[is_picked, value, other])
                }
                _ => value,
            });
        }

        let chosen = chosen.ok_or_else(|| self.refuse("this use of a sampler is not supported"))?;
        code.push(editor::stand_in(original, chosen));
        Ok(())
    }

    /// The samplers that `part` may be.
    fn candidates(&self, part: &Part) -> Vec<(Vec<u32>, Halves)> {
        let mut candidates = Vec::new();
        for (path, halves) in &self.uniforms[&part.uniform].samplers {
            let fits = path
                .iter()
                .zip(&part.path)
                .all(|(place, index)| match index {
                    Index::Known(known) => known == place,
                    Index::Computed(_) => true,
                });
            if fits && path.len() == part.path.len() {
                candidates.push((path.clone(), *halves));
            }
        }
        candidates
    }

    /// Whether the computed indices of `part` are those in `path`. `None` if it has none.
    fn is_picked(&mut self, part: &Part, path: &[u32], code: &mut Code) -> Option<Word> {
        let bool_type = self.editor.bool_type();
        let mut all = None;
        for (index, &place) in part.path.iter().zip(path) {
            let Index::Computed(value) = *index else {
                continue;
            };
            let place = self.editor.unsigned(place);
            let is_equal = self
                .editor
                .emit(code, Op::IEqual, bool_type, &[value, place]);
            all = Some(match all {
                Some(earlier) => {
                    self.editor
                        .emit(code, Op::LogicalAnd, bool_type, &[earlier, is_equal])
                }
                None => is_equal,
            });
        }
        all
    }

    fn load(&mut self, halves: Halves, is_image: bool, code: &mut Code) -> Word {
        let (image, image_type) = self.load_variable(halves.texture, code);
        if is_image {
            return image;
        }
        let (sampler, _) = self.load_variable(halves.sampler, code);
        let combined = self
            .editor
            .shared(Op::TypeSampledImage, None, references(&[image_type]));
        self.editor
            .emit(code, Op::SampledImage, combined, &[image, sampler])
    }

    /// Gives its value and its type.
    fn load_variable(&mut self, variable: Word, code: &mut Code) -> (Word, Word) {
        let ty = self.editor.global(variable).map_or(0, |global| global.ty);
        (self.editor.emit(code, Op::Load, ty, &[variable]), ty)
    }
}

fn with_new_ids(editor: &mut Editor, mut function: Function) -> Function {
    let mut new_ids = HashMap::new();
    for instruction in function.all_inst_iter_mut() {
        if let Some(id) = &mut instruction.result_id {
            let new = editor.new_id();
            new_ids.insert(mem::replace(id, new), new);
        }
    }

    for instruction in function.all_inst_iter_mut() {
        for id in instruction
            .operands
            .iter_mut()
            .filter_map(Operand::id_ref_any_mut)
        {
            *id = new_ids.get(id).copied().unwrap_or(*id);
        }
    }
    function
}
