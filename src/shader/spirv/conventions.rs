//! Converts between the coordinates of WebGPU and those that a shader was written for.

use rspirv::dr::Operand;
use rspirv::spirv::{ExecutionMode, Op, Word};

use super::editor::{self, Code, Editor, ids_in};
use crate::shader::request::{Conventions, Coordinates};

/// From a pixel's corner to its centre.
const HALF_PIXEL: f32 = 0.5;

pub(super) struct Converter {
    conventions: Conventions,
    /// The target's height, if the shader counts its rows from the bottom.
    upturned_height: Option<f32>,
    has_integer_centers: bool,
}

impl Converter {
    /// `is_opengl` if the module was compiled for OpenGL, where an origin at the top is one that the shader asked for.
    pub(super) fn new(editor: &Editor, coordinates: Coordinates, is_opengl: bool) -> Self {
        let keeps_top_origin = is_opengl && has_mode(editor, ExecutionMode::OriginUpperLeft);
        let is_upturned = coordinates.conventions == Conventions::OpenGl && !keeps_top_origin;
        Self {
            conventions: coordinates.conventions,
            upturned_height: is_upturned.then_some(coordinates.height as f32),
            has_integer_centers: has_mode(editor, ExecutionMode::PixelCenterInteger),
        }
    }

    /// Under OpenGL's conventions, a derivative in y is taken upwards.
    pub(super) fn turn_derivatives(&self, editor: &mut Editor) {
        if self.conventions != Conventions::OpenGl {
            return;
        }
        editor.rewrite(|editor, instruction, code| {
            let op = instruction.class.opcode;
            let (Op::DPdy | Op::DPdyFine | Op::DPdyCoarse, Some(ty)) =
                (op, instruction.result_type)
            else {
                code.push(instruction);
                return;
            };
            let operands: Vec<Word> = ids_in(&instruction).collect();
            let downwards = editor.emit(code, op, ty, &operands);
            let upwards = editor.emit(code, Op::FNegate, ty, &[downwards]);
            code.push(editor::stand_in(&instruction, upwards));
        });
    }

    /// From WebGPU's fragment position to the shader's.
    pub(super) fn fragment_position(
        &self,
        editor: &mut Editor,
        position: Word,
        code: &mut Code,
    ) -> Word {
        if self.upturned_height.is_none() && !self.has_integer_centers {
            return position;
        }
        let float = editor.float_type();
        let [mut x, mut y, z, w] = components(editor, position, code);

        if let Some(height) = self.upturned_height {
            let height = editor.float(height);
            y = editor.emit(code, Op::FSub, float, &[height, y]);
        }
        if self.has_integer_centers {
            let half = editor.float(HALF_PIXEL);
            x = editor.emit(code, Op::FSub, float, &[x, half]);
            y = editor.emit(code, Op::FSub, float, &[y, half]);
        }
        vector(editor, [x, y, z, w], code)
    }

    /// From the shader's clip position to WebGPU's.
    pub(super) fn clip_position(
        &self,
        editor: &mut Editor,
        position: Word,
        code: &mut Code,
    ) -> Word {
        if self.conventions == Conventions::WebGpu {
            return position;
        }
        let float = editor.float_type();
        let [x, mut y, mut z, w] = components(editor, position, code);

        if self.conventions == Conventions::Vulkan {
            y = editor.emit(code, Op::FNegate, float, &[y]);
        } else {
            let half = editor.float(0.5);
            let from_near = editor.emit(code, Op::FAdd, float, &[z, w]);
            z = editor.emit(code, Op::FMul, float, &[from_near, half]);
        }
        vector(editor, [x, y, z, w], code)
    }
}

fn has_mode(editor: &Editor, mode: ExecutionMode) -> bool {
    let mut modes = editor.module.execution_modes.iter();
    modes.any(|each| each.operands.contains(&Operand::ExecutionMode(mode)))
}

fn components(editor: &mut Editor, vector: Word, code: &mut Code) -> [Word; 4] {
    let float = editor.float_type();
    [0, 1, 2, 3].map(|index| editor.extract(code, float, vector, &[index]))
}

fn vector(editor: &mut Editor, components: [Word; 4], code: &mut Code) -> Word {
    let float = editor.float_type();
    let ty = editor.vector_type(float, components.len() as u32);
    editor.emit(code, Op::CompositeConstruct, ty, &components)
}
