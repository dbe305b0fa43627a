//! Gives each entry point the inputs and outputs that WebGPU can pass.
//!
//! The shader's own become private variables. A new entry point fills them, calls the old one, and puts them out.

use std::collections::HashSet;
use std::mem;

use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{
    BuiltIn, Decoration, ExecutionMode, ExecutionModel, FunctionControl, Op, StorageClass, Word,
};

use super::conventions::Converter;
use super::editor::{self, Code, Editor, Global, Shape, Subject, ids_in, references, statement};
use super::leaves::{self, Leaf};
use super::linking::{self, Linked, Linking, Varying};
use super::refusal::Refusal;
use crate::base::problem::problem;

/// An `OpEntryPoint` lists its variables after its model, its function and its name.
const FIRST_VARIABLE: usize = 3;

/// Of a colour.
const CHANNELS: usize = 4;

/// The modes that [`Converter`] has dealt with, and those that only promise something.
const SPENT_MODES: [ExecutionMode; 5] = [
    ExecutionMode::OriginLowerLeft,
    ExecutionMode::PixelCenterInteger,
    ExecutionMode::DepthGreater,
    ExecutionMode::DepthLess,
    ExecutionMode::DepthUnchanged,
];

/// Gives [`Linked::varyings`].
pub(super) fn rebuild(
    editor: &mut Editor,
    linking: &Linking<'_>,
    converter: &Converter,
) -> Result<Vec<Varying>, Refusal> {
    let mut entry_points = mem::take(&mut editor.module.entry_points);
    let mut all_linked = Vec::new();
    for entry_point in &entry_points {
        all_linked.push(link(editor, entry_point, linking)?);
    }
    make_private(editor);

    let mut varyings = Vec::new();
    for (entry_point, (model, linked)) in entry_points.iter_mut().zip(all_linked) {
        let wrapper = Wrapper {
            editor,
            converter,
            model,
            code: Code::new(),
            variables: Vec::new(),
        };
        wrapper.replace(entry_point, &linked)?;
        varyings.extend(linked.varyings);
    }
    editor.module.entry_points = entry_points;

    let spent = SPENT_MODES.map(Operand::ExecutionMode);
    let modes = &mut editor.module.execution_modes;
    modes.retain(|mode| !mode.operands.iter().any(|operand| spent.contains(operand)));
    Ok(varyings)
}

fn link(
    editor: &Editor,
    entry_point: &Instruction,
    linking: &Linking<'_>,
) -> Result<(ExecutionModel, Linked), Refusal> {
    let Some(&Operand::ExecutionModel(model)) = entry_point.operands.first() else {
        return Err(Refusal::at_line(
            None,
            problem!("an entry point has no stage"),
        ));
    };

    let mut inputs = Vec::new();
    let mut outputs = Vec::new();
    for global in ids_in(entry_point).filter_map(|id| editor.global(id)) {
        match global.class {
            StorageClass::Input => inputs.extend(leaves::of(editor, global)?),
            StorageClass::Output => outputs.extend(leaves::of(editor, global)?),
            _ => {}
        }
    }
    Ok((model, linking.link(editor, model, inputs, outputs)?))
}

fn make_private(editor: &mut Editor) {
    let mut pointers = HashSet::new();
    for global in editor.globals() {
        if matches!(global.class, StorageClass::Input | StorageClass::Output) {
            editor.redeclare(Global {
                class: StorageClass::Private,
                ..global
            });
            pointers.insert(global.id);
        }
    }

    editor.rewrite(|editor, mut instruction, code| {
        if editor::is_access_chain(&instruction)
            && ids_in(&instruction).any(|id| pointers.contains(&id))
            && let Some(ty) = instruction.result_type
        {
            let pointee = editor.pointee(ty);
            instruction.result_type = Some(editor.pointer_type(StorageClass::Private, pointee));
            pointers.extend(instruction.result_id);
        }
        code.push(instruction);
    });
}

/// Writes one new entry point.
struct Wrapper<'a> {
    editor: &'a mut Editor,
    converter: &'a Converter,
    model: ExecutionModel,
    code: Code,
    variables: Vec<Word>,
}

impl Wrapper<'_> {
    fn replace(mut self, entry_point: &mut Instruction, linked: &Linked) -> Result<(), Refusal> {
        let original = ids_in(entry_point).next().unwrap_or_default();
        let void = self.editor.shared(Op::TypeVoid, None, Vec::new());

        for input in &linked.inputs {
            self.take_in(input)?;
        }
        self.editor
            .emit(&mut self.code, Op::FunctionCall, void, &[original]);
        for output in &linked.outputs {
            self.put_out(output)?;
        }
        self.code.push(statement(Op::Return, Vec::new()));

        let function = add_function(self.editor, void, self.code);
        entry_point.operands.truncate(FIRST_VARIABLE);
        entry_point.operands.extend(references(&self.variables));

        let modes = self.editor.module.execution_modes.iter_mut();
        for instruction in modes.chain([entry_point]) {
            for operand in &mut instruction.operands {
                if *operand == Operand::IdRef(original) {
                    *operand = Operand::IdRef(function);
                }
            }
        }
        Ok(())
    }

    fn take_in(&mut self, leaf: &Leaf) -> Result<(), Refusal> {
        let variable = self.declare(leaf, StorageClass::Input, leaf.ty)?;
        let mut value = self
            .editor
            .emit(&mut self.code, Op::Load, leaf.ty, &[variable]);
        if leaf.built_in == Some(BuiltIn::FragCoord) {
            value = self
                .converter
                .fragment_position(self.editor, value, &mut self.code);
        }

        let private = self.pointer_to(leaf);
        self.code
            .push(statement(Op::Store, references(&[private, value])));
        Ok(())
    }

    fn put_out(&mut self, leaf: &Leaf) -> Result<(), Refusal> {
        let private = self.pointer_to(leaf);
        let mut value = self
            .editor
            .emit(&mut self.code, Op::Load, leaf.ty, &[private]);
        let mut ty = leaf.ty;

        if leaf.built_in == Some(BuiltIn::Position) {
            value = self
                .converter
                .clip_position(self.editor, value, &mut self.code);
        } else if linking::is_clamped_color(leaf) {
            value = self.clamped(value, ty);
        } else if leaf.built_in.is_none() && self.model == ExecutionModel::Fragment {
            (value, ty) = self.with_all_channels(value, ty);
        }

        let variable = self.declare(leaf, StorageClass::Output, ty)?;
        self.code
            .push(statement(Op::Store, references(&[variable, value])));
        Ok(())
    }

    fn pointer_to(&mut self, leaf: &Leaf) -> Word {
        if leaf.path.is_empty() {
            return leaf.variable;
        }
        let mut chain = vec![leaf.variable];
        for &index in &leaf.path {
            chain.push(self.editor.unsigned(index));
        }
        let ty = self.editor.pointer_type(StorageClass::Private, leaf.ty);
        self.editor
            .emit(&mut self.code, Op::AccessChain, ty, &chain)
    }

    fn declare(&mut self, leaf: &Leaf, class: StorageClass, ty: Word) -> Result<Word, Refusal> {
        let variable = self.editor.new_variable(class, ty);
        let subject = Subject::Id(variable);
        self.variables.push(variable);
        self.editor.set_name(subject, &passed_name(leaf));

        if let Some(built_in) = leaf.built_in {
            let built_in =
                in_webgpu(built_in).ok_or_else(|| leaf.refuse("does not exist in WebGPU"))?;
            self.editor.decorate(
                subject,
                Decoration::BuiltIn,
                Some(Operand::BuiltIn(built_in)),
            );
        }
        if let Some(location) = leaf.location {
            self.editor
                .decorate_number(subject, Decoration::Location, location);
        }
        if let Some(source) = leaf.blend_source.filter(|&source| source > 0) {
            return Err(leaf.refuse(&format!(
                "is blend source {source}, and a draw blends only one"
            )));
        }

        for &qualifier in &leaf.qualifiers {
            self.editor.decorate(subject, qualifier, None);
        }
        // Vulkan asks for `flat` only where an integer is read.
        if self
            .editor
            .holds(ty, |shape| matches!(shape, Shape::Integer { .. }))
        {
            self.editor.decorate(subject, Decoration::Flat, None);
        }
        Ok(variable)
    }

    fn clamped(&mut self, color: Word, ty: Word) -> Word {
        let editor = &mut *self.editor;
        let bool_type = editor.bool_type();
        let test_type = editor.sized_like(ty, bool_type);

        let mut color = color;
        for (is_past, limit) in [(Op::FOrdLessThan, 0.0), (Op::FOrdGreaterThan, 1.0)] {
            let limit = editor.float(limit);
            let limits = editor.emit(
                &mut self.code,
                Op::CompositeConstruct,
                ty,
                &[limit; CHANNELS],
            );
            let past = editor.emit(&mut self.code, is_past, test_type, &[color, limits]);
            color = editor.emit(&mut self.code, Op::Select, ty, &[past, limits, color]);
        }
        color
    }

    /// WebGPU wants a value for each channel of the target. As on drivers, the others are 0, and alpha is 1.
    fn with_all_channels(&mut self, value: Word, ty: Word) -> (Word, Word) {
        let (scalar, count) = match self.editor.shape(ty) {
            Shape::Vector(scalar, count) => (scalar, count as usize),
            _ => (ty, 1),
        };
        if count >= CHANNELS || self.editor.shape(scalar) != (Shape::Float { bytes: 4 }) {
            return (value, ty);
        }

        let mut parts = vec![value];
        for default in &[0.0, 0.0, 0.0, 1.0][count..] {
            parts.push(self.editor.float(*default));
        }
        let full = self.editor.vector_type(scalar, CHANNELS as u32);
        (
            self.editor
                .emit(&mut self.code, Op::CompositeConstruct, full, &parts),
            full,
        )
    }
}

fn add_function(editor: &mut Editor, void: Word, instructions: Code) -> Word {
    let signature = editor.shared(Op::TypeFunction, None, references(&[void]));
    let id = editor.new_id();
    let header = vec![
        Operand::FunctionControl(FunctionControl::NONE),
        Operand::IdRef(signature),
    ];
    let label = Instruction::new(Op::Label, None, Some(editor.new_id()), Vec::new());

    editor.module.functions.push(Function {
        def: Some(Instruction::new(Op::Function, Some(void), Some(id), header)),
        end: Some(statement(Op::FunctionEnd, Vec::new())),
        parameters: Vec::new(),
        blocks: vec![Block {
            label: Some(label),
            instructions,
        }],
    });
    id
}

/// The name by which an attribute is found for it: `weights[1]` is `weights_1`, and OpenGL's own have a case's names.
fn passed_name(leaf: &Leaf) -> String {
    let name = match leaf.name.as_str() {
        "gl_Vertex" => "position",
        "gl_Color" => "color",
        "gl_Normal" => "normal",
        "gl_TexCoord" => "uv",
        "gl_SecondaryColor" => "color1",
        other => &other.replace("gl_MultiTexCoord", "uv"),
    };
    let below = leaf.below.replace(['[', '.'], "_").replace(']', "");
    format!("{name}{below}")
}

fn in_webgpu(built_in: BuiltIn) -> Option<BuiltIn> {
    match built_in {
        BuiltIn::VertexId => Some(BuiltIn::VertexIndex),
        BuiltIn::InstanceId => Some(BuiltIn::InstanceIndex),
        BuiltIn::HelperInvocation
        | BuiltIn::SamplePosition
        | BuiltIn::Layer
        | BuiltIn::ViewportIndex
        | BuiltIn::BaseVertex
        | BuiltIn::BaseInstance
        | BuiltIn::FragStencilRefEXT => None,
        other => Some(other),
    }
}
