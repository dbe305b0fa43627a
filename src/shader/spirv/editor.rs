//! Looks things up in a SPIR-V module, and adds to it.

use std::collections::{HashMap, HashSet};
use std::mem;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

const WORD_BITS: u32 = 32;

/// What a type is made of.
#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Bool,
    Integer {
        bytes: u32,
        is_signed: bool,
    },
    Float {
        bytes: u32,
    },
    Vector(Word, u32),
    /// Of columns.
    Matrix(Word, u32),
    /// With no length if the buffer decides it.
    Array(Word, Option<u32>),
    Struct(Vec<Word>),
    Pointer(Word),
    /// Of this type of image.
    CombinedSampler(Word),
    Other,
}

/// What a name or a decoration belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Subject {
    Id(Word),
    Member(Word, u32),
}

impl Subject {
    fn operands(self) -> Vec<Operand> {
        match self {
            Self::Id(id) => vec![Operand::IdRef(id)],
            Self::Member(id, member) => vec![Operand::IdRef(id), Operand::LiteralBit32(member)],
        }
    }

    /// Splits an `OpName`, an `OpDecorate` or their forms for members into whom it is about and what it says.
    fn of(instruction: &Instruction) -> Option<(Self, &[Operand])> {
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Name | Op::Decorate, [Operand::IdRef(id), said @ ..]) => {
                Some((Self::Id(*id), said))
            }
            (
                Op::MemberName | Op::MemberDecorate,
                [Operand::IdRef(id), Operand::LiteralBit32(member), said @ ..],
            ) => Some((Self::Member(*id, *member), said)),
            _ => None,
        }
    }
}

/// A variable of the whole module.
#[derive(Clone, Copy)]
pub(super) struct Global {
    pub id: Word,
    pub class: StorageClass,
    /// Of its value.
    pub ty: Word,
    pub initialiser: Option<Word>,
}

/// The instructions of a block that is being written.
pub(super) type Code = Vec<Instruction>;

pub(super) struct Editor {
    pub module: Module,
    /// The types, constants and variables of the module.
    definitions: HashMap<Word, Instruction>,
    next_id: Word,
}

impl Editor {
    pub(super) fn new(module: Module) -> Self {
        let ids = module.all_inst_iter().filter_map(|each| each.result_id);
        let next_id = ids.max().unwrap_or(0).saturating_add(1);

        let mut definitions = HashMap::new();
        for instruction in &module.types_global_values {
            if let Some(id) = instruction.result_id {
                definitions.insert(id, instruction.clone());
            }
        }
        Self {
            module,
            definitions,
            next_id,
        }
    }

    pub(super) fn new_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id
    }

    /// In the place of the definition that has its id.
    pub(super) fn replace(&mut self, definition: Instruction) {
        let mut declared = self.module.types_global_values.iter_mut();
        if let Some(old) = declared.find(|each| each.result_id == definition.result_id) {
            old.clone_from(&definition);
        }
        self.definitions
            .extend(definition.result_id.zip(Some(definition)));
    }

    pub(super) fn definition(&self, id: Word) -> Option<&Instruction> {
        self.definitions.get(&id)
    }

    pub(super) fn shape(&self, ty: Word) -> Shape {
        use Operand::{IdRef, LiteralBit32};

        let Some(definition) = self.definition(ty) else {
            return Shape::Other;
        };
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeBool, _) => Shape::Bool,
            (Op::TypeInt, &[LiteralBit32(bits), LiteralBit32(sign)]) => Shape::Integer {
                bytes: bits / u8::BITS,
                is_signed: sign != 0,
            },
            (Op::TypeFloat, &[LiteralBit32(bits), ..]) => Shape::Float {
                bytes: bits / u8::BITS,
            },
            (Op::TypeVector, &[IdRef(part), LiteralBit32(count)]) => Shape::Vector(part, count),
            (Op::TypeMatrix, &[IdRef(part), LiteralBit32(count)]) => Shape::Matrix(part, count),
            (Op::TypeArray, &[IdRef(part), IdRef(count)]) => Shape::Array(part, self.number(count)),
            (Op::TypeRuntimeArray, &[IdRef(part)]) => Shape::Array(part, None),
            (Op::TypeStruct, _) => Shape::Struct(ids_in(definition).collect()),
            (Op::TypePointer, &[_, IdRef(pointee)]) => Shape::Pointer(pointee),
            (Op::TypeSampledImage, &[IdRef(image)]) => Shape::CombinedSampler(image),
            _ => Shape::Other,
        }
    }

    /// The types of a composite's members, elements, columns or components, in order.
    pub(super) fn parts(&self, ty: Word) -> Vec<Word> {
        match self.shape(ty) {
            Shape::Struct(members) => members,
            Shape::Vector(part, count)
            | Shape::Matrix(part, count)
            | Shape::Array(part, Some(count)) => vec![part; count as usize],
            _ => Vec::new(),
        }
    }

    /// Whether the type, or any part of it however deep, has such a shape.
    pub(super) fn holds(&self, ty: Word, is_wanted: fn(&Shape) -> bool) -> bool {
        let shape = self.shape(ty);
        if is_wanted(&shape) {
            return true;
        }
        match shape {
            Shape::Struct(members) => members.iter().any(|&member| self.holds(member, is_wanted)),
            Shape::Vector(part, _) | Shape::Array(part, _) | Shape::Pointer(part) => {
                self.holds(part, is_wanted)
            }
            _ => false,
        }
    }

    pub(super) fn pointee(&self, pointer: Word) -> Word {
        match self.shape(pointer) {
            Shape::Pointer(pointee) => pointee,
            _ => pointer,
        }
    }

    /// The bits of a scalar constant.
    pub(super) fn number(&self, id: Word) -> Option<u32> {
        let definition = self.definition(id)?;
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::Constant, &[Operand::LiteralBit32(bits)]) => Some(bits),
            _ => None,
        }
    }

    pub(super) fn global(&self, id: Word) -> Option<Global> {
        let definition = self.definition(id)?;
        let (Op::Variable, &Operand::StorageClass(class)) =
            (definition.class.opcode, definition.operands.first()?)
        else {
            return None;
        };
        Some(Global {
            id,
            class,
            ty: self.pointee(definition.result_type?),
            initialiser: ids_in(definition).next(),
        })
    }

    pub(super) fn globals(&self) -> Vec<Global> {
        let declared = self.module.types_global_values.iter();
        declared
            .filter_map(|each| self.global(each.result_id?))
            .collect()
    }

    /// Of all functions.
    pub(super) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        let functions = self.module.functions.iter();
        let blocks = functions.flat_map(|function| &function.blocks);
        blocks.flat_map(|block| &block.instructions)
    }

    /// All that any function refers to.
    pub(super) fn used_ids(&self) -> HashSet<Word> {
        self.instructions().flat_map(ids_in).collect()
    }

    pub(super) fn name(&self, subject: Subject) -> Option<String> {
        let mut names = self.module.debug_names.iter().filter_map(Subject::of);
        match names.find(|(named, _)| *named == subject)? {
            (_, [Operand::LiteralString(name)]) => Some(name.clone()),
            _ => None,
        }
    }

    pub(super) fn set_name(&mut self, subject: Subject, name: &str) {
        let op = match subject {
            Subject::Id(_) => Op::Name,
            Subject::Member(..) => Op::MemberName,
        };
        let mut operands = subject.operands();
        operands.push(Operand::LiteralString(name.to_owned()));
        self.module.debug_names.push(statement(op, operands));
    }

    /// What follows the decoration, if the subject has it.
    pub(super) fn decoration(&self, subject: Subject, kind: Decoration) -> Option<&[Operand]> {
        let mut annotations = self.module.annotations.iter();
        annotations.find_map(|annotation| decoration_in(annotation, subject, kind))
    }

    pub(super) fn has(&self, subject: Subject, kind: Decoration) -> bool {
        self.decoration(subject, kind).is_some()
    }

    pub(super) fn decoration_number(&self, subject: Subject, kind: Decoration) -> Option<u32> {
        match self.decoration(subject, kind)? {
            &[Operand::LiteralBit32(number)] => Some(number),
            _ => None,
        }
    }

    /// In place of any of its kind.
    pub(super) fn decorate(&mut self, subject: Subject, kind: Decoration, value: Option<Operand>) {
        self.undecorate(subject, kind);

        let op = match subject {
            Subject::Id(_) => Op::Decorate,
            Subject::Member(..) => Op::MemberDecorate,
        };
        let mut operands = subject.operands();
        operands.push(Operand::Decoration(kind));
        operands.extend(value);
        self.module.annotations.push(statement(op, operands));
    }

    pub(super) fn decorate_number(&mut self, subject: Subject, kind: Decoration, number: u32) {
        self.decorate(subject, kind, Some(Operand::LiteralBit32(number)));
    }

    pub(super) fn undecorate(&mut self, subject: Subject, kind: Decoration) {
        let annotations = &mut self.module.annotations;
        annotations.retain(|annotation| decoration_in(annotation, subject, kind).is_none());
    }

    /// Adds a type, a constant or a variable, even if the module has its like.
    pub(super) fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.new_id();
        self.define(Instruction::new(op, ty, Some(id), operands));
        id
    }

    fn define(&mut self, definition: Instruction) {
        if let Some(id) = definition.result_id {
            self.definitions.insert(id, definition.clone());
        }
        self.module.types_global_values.push(definition);
    }

    /// The type or constant that the module has, or else a new one.
    pub(super) fn shared(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let mut declared = self.module.types_global_values.iter();
        let found = declared.find(|each| {
            each.class.opcode == op && each.result_type == ty && each.operands == operands
        });
        match found.and_then(|each| each.result_id) {
            Some(id) => id,
            None => self.declare(op, ty, operands),
        }
    }

    pub(super) fn bool_type(&mut self) -> Word {
        self.shared(Op::TypeBool, None, Vec::new())
    }

    pub(super) fn unsigned_type(&mut self) -> Word {
        self.shared(Op::TypeInt, None, literals(&[WORD_BITS, 0]))
    }

    pub(super) fn signed_type(&mut self) -> Word {
        self.shared(Op::TypeInt, None, literals(&[WORD_BITS, 1]))
    }

    pub(super) fn float_type(&mut self) -> Word {
        self.shared(Op::TypeFloat, None, literals(&[WORD_BITS]))
    }

    pub(super) fn vector_type(&mut self, part: Word, count: u32) -> Word {
        let operands = vec![Operand::IdRef(part), Operand::LiteralBit32(count)];
        self.shared(Op::TypeVector, None, operands)
    }

    /// `scalar`, or a vector of it that is as long as the vector `model`.
    pub(super) fn sized_like(&mut self, model: Word, scalar: Word) -> Word {
        match self.shape(model) {
            Shape::Vector(_, count) => self.vector_type(scalar, count),
            _ => scalar,
        }
    }

    pub(super) fn array_type(&mut self, part: Word, count: u32) -> Word {
        let count = self.unsigned(count);
        self.declare(Op::TypeArray, None, references(&[part, count]))
    }

    /// Each member has a type and a name.
    pub(super) fn struct_type(&mut self, members: &[(Word, Option<String>)]) -> Word {
        let types = members.iter().map(|(ty, _)| Operand::IdRef(*ty)).collect();
        let id = self.declare(Op::TypeStruct, None, types);
        for (index, (_, name)) in (0..).zip(members) {
            if let Some(name) = name {
                self.set_name(Subject::Member(id, index), name);
            }
        }
        id
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        let operands = vec![Operand::StorageClass(class), Operand::IdRef(pointee)];
        self.shared(Op::TypePointer, None, operands)
    }

    pub(super) fn constant(&mut self, ty: Word, bits: u32) -> Word {
        self.shared(Op::Constant, Some(ty), literals(&[bits]))
    }

    pub(super) fn unsigned(&mut self, number: u32) -> Word {
        let ty = self.unsigned_type();
        self.constant(ty, number)
    }

    pub(super) fn float(&mut self, number: f32) -> Word {
        let ty = self.float_type();
        self.constant(ty, number.to_bits())
    }

    pub(super) fn zero(&mut self, ty: Word) -> Word {
        self.shared(Op::ConstantNull, Some(ty), Vec::new())
    }

    pub(super) fn new_variable(&mut self, class: StorageClass, ty: Word) -> Word {
        let pointer = self.pointer_type(class, ty);
        self.declare(
            Op::Variable,
            Some(pointer),
            vec![Operand::StorageClass(class)],
        )
    }

    /// Changes a variable. What points into it is left as it was.
    pub(super) fn redeclare(&mut self, variable: Global) {
        self.remove(variable.id);
        let pointer = self.pointer_type(variable.class, variable.ty);
        let mut operands = vec![Operand::StorageClass(variable.class)];
        operands.extend(variable.initialiser.map(Operand::IdRef));
        self.define(Instruction::new(
            Op::Variable,
            Some(pointer),
            Some(variable.id),
            operands,
        ));
    }

    pub(super) fn remove(&mut self, id: Word) {
        self.definitions.remove(&id);
        let declared = &mut self.module.types_global_values;
        declared.retain(|each| each.result_id != Some(id));
    }

    /// Adds an instruction whose operands are all values, and gives its result.
    pub(super) fn emit(&mut self, code: &mut Code, op: Op, ty: Word, values: &[Word]) -> Word {
        let id = self.new_id();
        code.push(Instruction::new(op, Some(ty), Some(id), references(values)));
        id
    }

    /// The part of type `ty` at this path in a value.
    pub(super) fn extract(&mut self, code: &mut Code, ty: Word, whole: Word, path: &[u32]) -> Word {
        let id = self.new_id();
        let operands = [references(&[whole]), literals(path)].concat();
        code.push(Instruction::new(
            Op::CompositeExtract,
            Some(ty),
            Some(id),
            operands,
        ));
        id
    }

    /// Has each instruction of each function written again, in order.
    pub(super) fn rewrite(&mut self, mut write: impl FnMut(&mut Self, Instruction, &mut Code)) {
        let mut functions = mem::take(&mut self.module.functions);
        for function in &mut functions {
            for block in &mut function.blocks {
                for instruction in mem::take(&mut block.instructions) {
                    write(self, instruction, &mut block.instructions);
                }
            }
        }
        self.module.functions = functions;
    }
}

fn decoration_in(
    annotation: &Instruction,
    subject: Subject,
    kind: Decoration,
) -> Option<&[Operand]> {
    match Subject::of(annotation)? {
        (owner, [Operand::Decoration(own), value @ ..]) if owner == subject && *own == kind => {
            Some(value)
        }
        _ => None,
    }
}

/// An instruction with no result.
pub(super) fn statement(op: Op, operands: Vec<Operand>) -> Instruction {
    Instruction::new(op, None, None, operands)
}

/// Makes `value` the result of `original`, which it replaces.
pub(super) fn stand_in(original: &Instruction, value: Word) -> Instruction {
    let operands = references(&[value]);
    Instruction::new(
        Op::CopyObject,
        original.result_type,
        original.result_id,
        operands,
    )
}

pub(super) fn references(ids: &[Word]) -> Vec<Operand> {
    ids.iter().copied().map(Operand::IdRef).collect()
}

fn literals(numbers: &[u32]) -> Vec<Operand> {
    numbers.iter().copied().map(Operand::LiteralBit32).collect()
}

/// Those among its operands.
pub(super) fn ids_in(instruction: &Instruction) -> impl Iterator<Item = Word> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

pub(super) fn is_access_chain(instruction: &Instruction) -> bool {
    matches!(
        instruction.class.opcode,
        Op::AccessChain | Op::InBoundsAccessChain
    )
}

/// The line that an `OpLine` names.
pub(super) fn line_in(instruction: &Instruction) -> Option<u32> {
    match (instruction.class.opcode, &instruction.operands[..]) {
        (Op::Line, &[_, Operand::LiteralBit32(line), _]) => Some(line),
        _ => None,
    }
}
