//! Replaces the operations that naga would refuse, or give another meaning.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::editor::{self, Code, Editor, Shape, ids_in};

pub(super) fn mend(editor: &mut Editor) {
    editor.rewrite(|editor, instruction, code| {
        let replacement = Mender { editor, code }.replacement(&instruction);
        code.push(match replacement {
            Some(value) => editor::stand_in(&instruction, value),
            None => instruction,
        });
    });
}

struct Mender<'a> {
    editor: &'a mut Editor,
    code: &'a mut Code,
}

impl Mender<'_> {
    fn emit(&mut self, op: Op, ty: Word, values: &[Word]) -> Word {
        self.editor.emit(self.code, op, ty, values)
    }

    /// `set` is the import of GLSL's functions.
    fn call(&mut self, set: Word, function: GlslStd450Op, ty: Word, arguments: &[Word]) -> Word {
        let result = self.emit(Op::ExtInst, ty, &[&[set], arguments].concat());
        if let Some(call) = self.code.last_mut() {
            call.operands
                .insert(1, Operand::LiteralExtInstInteger(function as u32));
        }
        result
    }

    fn replacement(&mut self, instruction: &Instruction) -> Option<Word> {
        let ty = instruction.result_type?;
        let operands: Vec<Word> = ids_in(instruction).collect();
        match (instruction.class.opcode, &operands[..]) {
            (Op::SMod, &[dividend, divisor]) => Some(self.modulo(ty, dividend, divisor)),
            (Op::OuterProduct, &[column, row]) => self.outer_product(ty, column, row),
            // With naga's own inequality, a NaN would not differ from itself.
            (Op::FUnordNotEqual, sides) => {
                let is_equal = self.emit(Op::FOrdEqual, ty, sides);
                Some(self.emit(Op::LogicalNot, ty, &[is_equal]))
            }
            // naga cannot negate what has no sign.
            (Op::SNegate, &[value]) if self.is_unsigned(ty) => {
                let zero = self.editor.zero(ty);
                Some(self.emit(Op::ISub, ty, &[zero, value]))
            }
            (Op::ExtInst, &[set, ref arguments @ ..]) => {
                let function = self.glsl_function(instruction, set)?;
                self.function(set, function, ty, arguments)
            }
            _ => None,
        }
    }

    fn is_unsigned(&self, ty: Word) -> bool {
        self.editor.holds(ty, |shape| {
            matches!(
                shape,
                Shape::Integer {
                    is_signed: false,
                    ..
                }
            )
        })
    }

    fn glsl_function(&self, call: &Instruction, set: Word) -> Option<GlslStd450Op> {
        let mut imports = self.editor.module.ext_inst_imports.iter();
        let import = imports.find(|import| import.result_id == Some(set))?;
        match (import.operands.first()?, call.operands.get(1)?) {
            (Operand::LiteralString(name), Operand::LiteralExtInstInteger(number))
                if name == "GLSL.std.450" =>
            {
                GlslStd450Op::from_u32(*number)
            }
            _ => None,
        }
    }

    fn function(
        &mut self,
        set: Word,
        function: GlslStd450Op,
        ty: Word,
        arguments: &[Word],
    ) -> Option<Word> {
        use GlslStd450Op::{
            Asinh, FAbs, FSign, FaceForward, ModfStruct, Normalize, Reflect, Refract, Trunc,
        };

        let is_scalar = matches!(self.editor.shape(ty), Shape::Float { .. });
        match (function, arguments) {
            (Normalize | FaceForward | Reflect | Refract, _) if is_scalar => {
                Some(self.along_a_line(set, function, ty, arguments))
            }
            // SwiftShader loses all precision far below 0.
            (Asinh, &[value]) => {
                let size = self.call(set, FAbs, ty, &[value]);
                let sign = self.call(set, FSign, ty, &[value]);
                let result = self.call(set, Asinh, ty, &[size]);
                Some(self.emit(Op::FMul, ty, &[sign, result]))
            }
            (ModfStruct, &[value]) => {
                let part = *self.editor.parts(ty).first()?;
                let whole = self.call(set, Trunc, part, &[value]);
                let fraction = self.emit(Op::FSub, part, &[value, whole]);
                Some(self.emit(Op::CompositeConstruct, ty, &[fraction, whole]))
            }
            _ => None,
        }
    }

    /// WebGPU has this function only for vectors, so each scalar becomes one whose y is 0.
    fn along_a_line(
        &mut self,
        set: Word,
        function: GlslStd450Op,
        ty: Word,
        arguments: &[Word],
    ) -> Word {
        let vector = self.editor.vector_type(ty, 2);
        let zero = self.editor.zero(ty);

        let mut arguments = arguments.to_vec();
        // The ratio of `refract` is no direction.
        let directions = if function == GlslStd450Op::Refract {
            2
        } else {
            arguments.len()
        };
        for argument in arguments.iter_mut().take(directions) {
            *argument = self.emit(Op::CompositeConstruct, vector, &[*argument, zero]);
        }
        let result = self.call(set, function, vector, &arguments);
        self.editor.extract(self.code, ty, result, &[0])
    }

    /// naga's has the wrong shape unless it is square.
    fn outer_product(&mut self, ty: Word, column: Word, row: Word) -> Option<Word> {
        let mut columns = Vec::new();
        for (index, column_type) in (0..).zip(self.editor.parts(ty)) {
            let scalar = *self.editor.parts(column_type).first()?;
            let factor = self.editor.extract(self.code, scalar, row, &[index]);
            columns.push(self.emit(Op::VectorTimesScalar, column_type, &[column, factor]));
        }
        Some(self.emit(Op::CompositeConstruct, ty, &columns))
    }

    /// The remainder with the divisor's sign. naga finds it in floats, which is wrong above 2²⁴ and for vectors.
    fn modulo(&mut self, ty: Word, dividend: Word, divisor: Word) -> Word {
        let bool_type = self.editor.bool_type();
        let test_type = self.editor.sized_like(ty, bool_type);
        let zero = self.editor.zero(ty);

        let remainder = self.emit(Op::SRem, ty, &[dividend, divisor]);
        let signs = self.emit(Op::BitwiseXor, ty, &[remainder, divisor]);
        let signs_differ = self.emit(Op::SLessThan, test_type, &[signs, zero]);
        let is_whole = self.emit(Op::IEqual, test_type, &[remainder, zero]);

        let wrapped = self.emit(Op::IAdd, ty, &[remainder, divisor]);
        let signed = self.emit(Op::Select, ty, &[signs_differ, wrapped, remainder]);
        self.emit(Op::Select, ty, &[is_whole, zero, signed])
    }
}
