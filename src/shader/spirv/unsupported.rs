//! Refuses in the shader's own terms what naga would refuse in its own.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Dim, ImageFormat, Op, StorageClass, Word};

use super::editor::{Editor, Global, Shape, Subject, ids_in};
use super::refusal::Refusal;
use crate::base::problem::{Problem, problem};

/// An image type's `Sampled` operand has this for a storage image.
const NOT_SAMPLED: u32 = 2;

/// And its `Arrayed` operand has this for an array of layers.
const ARRAYED: u32 = 1;

pub(super) fn refuse(editor: &Editor) -> Result<(), Refusal> {
    let used = editor.used_ids();
    for global in editor
        .globals()
        .iter()
        .filter(|global| used.contains(&global.id))
    {
        let name = editor.name(Subject::Id(global.id)).unwrap_or_default();
        if let Some(problem) = fault_of(editor, global, &name) {
            return Err(Refusal::of_variable(&name, problem));
        }
    }
    Ok(())
}

fn fault_of(editor: &Editor, global: &Global, name: &str) -> Option<Problem> {
    let is_buffer = matches!(
        global.class,
        StorageClass::Uniform | StorageClass::StorageBuffer
    );
    if is_buffer && matches!(editor.shape(global.ty), Shape::Array(..)) {
        return Some(problem!(
            "`{name}` is an array of buffers, which a case cannot supply"
        ));
    }

    let has_atomics = |each: &Instruction| {
        each.class.opcode == Op::ImageTexelPointer && ids_in(each).next() == Some(global.id)
    };
    if editor.instructions().any(has_atomics) {
        return Some(problem!(
            "`{name}` is used with image atomics, which work only in WGSL"
        ));
    }

    match image_type(editor, global.ty)?.operands[..] {
        [_, Operand::Dim(Dim::DimBuffer), ..] => Some(problem!(
            "`{name}` is a texel buffer, which WebGPU does not have"
        )),
        [_, Operand::Dim(Dim::DimSubpassData), ..] => Some(problem!(
            "`{name}` is a subpass input, which WebGPU does not have"
        )),
        [_, Operand::Dim(Dim::DimRect), ..] => Some(problem!(
            "`{name}` is a rectangle texture, which WebGPU does not have"
        )),
        [
            _,
            Operand::Dim(Dim::Dim1D),
            _,
            Operand::LiteralBit32(ARRAYED),
            ..,
        ] => Some(problem!(
            "`{name}` is an array of 1d layers, which WebGPU does not have"
        )),
        [
            _,
            Operand::Dim(Dim::DimCube),
            ..,
            Operand::LiteralBit32(NOT_SAMPLED),
            _,
        ] => Some(
            problem!("`{name}` is a cube image, which WebGPU does not have")
                .help("a cube can be bound to an `image2DArray`"),
        ),
        [
            ..,
            Operand::LiteralBit32(NOT_SAMPLED),
            Operand::ImageFormat(ImageFormat::Unknown),
        ] => Some(
            problem!("WebGPU must know the format of `{name}`")
                .help("state it, as in `layout(rgba8)`"),
        ),
        _ => None,
    }
}

fn image_type(editor: &Editor, ty: Word) -> Option<&Instruction> {
    match editor.shape(ty) {
        Shape::Array(part, _) | Shape::CombinedSampler(part) => image_type(editor, part),
        _ => editor
            .definition(ty)
            .filter(|each| each.class.opcode == Op::TypeImage),
    }
}
