//! Builds a shader stage in naga's IR. The original stage becomes an ordinary function, which the
//! new one calls.

use std::mem;

use glam::Vec4;
use naga::{
    BinaryOperator, Binding, Block, BuiltIn, Expression, Function, FunctionArgument,
    FunctionResult, Handle, Module, Scalar, Span, Statement, StructMember, Type, TypeInner,
    VectorSize,
};

use super::insertion::Insertion;

/// No output of a stage is larger, so this spacing keeps them apart in a struct.
const OUTPUT_BYTES: u32 = 32;

const POSITION: BuiltIn = BuiltIn::Position { invariant: false };

pub(crate) type ExpressionId = Handle<Expression>;

/// One input or output of a stage.
pub(crate) struct StageValue {
    pub value: ExpressionId,
    pub ty: Handle<Type>,
    pub binding: Option<Binding>,
}

impl StageValue {
    /// Whether a position is invariant plays no part.
    pub(crate) fn is_built_in(&self, kind: BuiltIn) -> bool {
        match &self.binding {
            Some(Binding::BuiltIn(own)) => mem::discriminant(own) == mem::discriminant(&kind),
            _ => false,
        }
    }

    pub(crate) fn is_position(&self) -> bool {
        self.is_built_in(POSITION)
    }

    pub(crate) fn is_clip_distances(&self) -> bool {
        self.is_built_in(BuiltIn::ClipDistances)
    }

    pub(crate) fn location(&self) -> Option<u32> {
        match self.binding {
            Some(Binding::Location { location, .. }) => Some(location),
            _ => None,
        }
    }
}

pub(crate) struct NewStage<'a> {
    module: &'a mut Module,
    function: Function,
}

impl<'a> NewStage<'a> {
    /// With the name and the arguments of `original`, and an empty body.
    pub(crate) fn like(module: &'a mut Module, original: &Function) -> Self {
        let function = Function {
            name: original.name.clone(),
            arguments: original.arguments.clone(),
            ..Function::default()
        };
        Self { module, function }
    }

    /// With the name of `original`, and one argument for each of its inputs, whether in a struct or not.
    pub(crate) fn with_inputs_of(
        module: &'a mut Module,
        original: &Function,
    ) -> (Self, Vec<StageValue>) {
        let mut stage = Self::like(module, original);
        stage.function.arguments.clear();

        let mut inputs = Vec::new();
        for argument in &original.arguments {
            let Some(members) = stage.members(argument.ty) else {
                inputs.push(stage.input(argument.ty, argument.binding.clone()));
                continue;
            };
            for member in members {
                inputs.push(stage.input(member.ty, member.binding));
            }
        }
        (stage, inputs)
    }

    /// Adds an argument.
    pub(crate) fn input(&mut self, ty: Handle<Type>, binding: Option<Binding>) -> StageValue {
        let index = self.function.arguments.len() as u32;
        self.function.arguments.push(FunctionArgument {
            name: Some(format!("input_{index}")),
            ty,
            binding: binding.clone(),
        });
        let value = self.add(Expression::FunctionArgument(index));
        StageValue { value, ty, binding }
    }

    /// The stage's own input of this kind, or a new argument if it has none.
    pub(crate) fn built_in_input(&mut self, kind: BuiltIn, ty: TypeInner) -> ExpressionId {
        for (index, argument) in (0..).zip(self.function.arguments.clone()) {
            let whole = StageValue {
                value: self.add(Expression::FunctionArgument(index)),
                ty: argument.ty,
                binding: argument.binding,
            };
            let inputs = self.parts(whole);
            if let Some(input) = inputs.iter().find(|input| input.is_built_in(kind)) {
                return input.value;
            }
        }

        let ty = self.add_type(ty);
        self.input(ty, Some(Binding::BuiltIn(kind))).value
    }

    pub(crate) fn fragment_position(&mut self) -> ExpressionId {
        self.built_in_input(POSITION, floats(VectorSize::Quad))
    }

    pub(crate) fn input_bindings(&mut self) -> impl Iterator<Item = &mut Option<Binding>> {
        let arguments = self.function.arguments.iter_mut();
        arguments.map(|argument| &mut argument.binding)
    }

    /// Calls the original stage with this one's arguments, and returns what it puts out.
    pub(crate) fn call(&mut self, original: Function) -> Vec<StageValue> {
        let arguments = (0..original.arguments.len() as u32)
            .map(|index| self.add(Expression::FunctionArgument(index)))
            .collect();
        self.call_with_arguments(original, arguments)
    }

    /// As [`Self::call`], with a value for each input that [`Self::with_inputs_of`] gave.
    pub(crate) fn call_with(
        &mut self,
        original: Function,
        inputs: &[StageValue],
    ) -> Vec<StageValue> {
        let mut values = inputs.iter().map(|input| input.value);
        let mut arguments = Vec::new();
        for &FunctionArgument { ty, .. } in &original.arguments {
            let Some(members) = self.members(ty) else {
                arguments.extend(values.next());
                continue;
            };
            let components = values.by_ref().take(members.len()).collect();
            arguments.push(self.add(Expression::Compose { ty, components }));
        }
        self.call_with_arguments(original, arguments)
    }

    /// Calls a function that returns a value.
    pub(crate) fn result_of(
        &mut self,
        function: Handle<Function>,
        arguments: &[ExpressionId],
    ) -> ExpressionId {
        self.at_end().result_of(function, arguments)
    }

    fn call_with_arguments(
        &mut self,
        original: Function,
        arguments: Vec<ExpressionId>,
    ) -> Vec<StageValue> {
        let declared_result = original.result.clone();
        let ordinary = as_ordinary_function(original);
        let function = self.module.functions.append(ordinary, Span::UNDEFINED);

        let Some(FunctionResult { ty, binding }) = declared_result else {
            self.push(Statement::Call {
                function,
                arguments,
                result: None,
            });
            return Vec::new();
        };

        let value = self.result_of(function, &arguments);
        self.parts(StageValue { value, ty, binding })
    }

    /// Ends the stage by returning `outputs` as one struct.
    pub(crate) fn returning(mut self, outputs: Vec<StageValue>) -> Function {
        if outputs.is_empty() {
            return self.function;
        }

        let mut components = Vec::new();
        let mut members = Vec::new();
        for (place, output) in (0..).zip(outputs) {
            components.push(output.value);
            members.push(StructMember {
                name: Some(format!("output_{place}")),
                ty: output.ty,
                binding: output.binding,
                offset: place * OUTPUT_BYTES,
            });
        }

        let span = members.len() as u32 * OUTPUT_BYTES;
        let ty = self.add_type(TypeInner::Struct { members, span });
        let value = self.add(Expression::Compose { ty, components });
        self.push(Statement::Return { value: Some(value) });
        self.function.result = Some(FunctionResult { ty, binding: None });
        self.function
    }

    pub(crate) fn type_of(&self, value: &StageValue) -> &TypeInner {
        &self.module.types[value.ty].inner
    }

    /// `None` unless it is a struct.
    fn members(&self, ty: Handle<Type>) -> Option<Vec<StructMember>> {
        match &self.module.types[ty].inner {
            TypeInner::Struct { members, .. } => Some(members.clone()),
            _ => None,
        }
    }

    /// The members of a struct, or else the value itself.
    fn parts(&mut self, whole: StageValue) -> Vec<StageValue> {
        let Some(members) = self.members(whole.ty) else {
            return vec![whole];
        };

        let mut parts = Vec::new();
        for (index, member) in (0..).zip(members) {
            parts.push(StageValue {
                value: self.component(whole.value, index),
                ty: member.ty,
                binding: member.binding,
            });
        }
        parts
    }

    pub(crate) fn discard_if(&mut self, condition: ExpressionId) {
        self.push(Statement::If {
            condition,
            accept: Block::from_vec(vec![Statement::Kill]),
            reject: Block::new(),
        });
    }

    pub(crate) fn number(&mut self, number: f32) -> ExpressionId {
        self.at_end().number(number)
    }

    pub(crate) fn vector(&mut self, vector: Vec4) -> ExpressionId {
        let components = vector.to_array().map(|number| self.number(number)).into();
        let ty = self.add_type(floats(VectorSize::Quad));
        self.add(Expression::Compose { ty, components })
    }

    /// Of a vector or a struct.
    pub(crate) fn component(&mut self, base: ExpressionId, index: u32) -> ExpressionId {
        self.add(Expression::AccessIndex { base, index })
    }

    pub(crate) fn binary(
        &mut self,
        left: ExpressionId,
        op: BinaryOperator,
        right: ExpressionId,
    ) -> ExpressionId {
        self.add(Expression::Binary { op, left, right })
    }

    pub(crate) fn add(&mut self, expression: Expression) -> ExpressionId {
        self.at_end().add(expression)
    }

    pub(crate) fn at_end(&mut self) -> Insertion<'_> {
        Insertion {
            expressions: &mut self.function.expressions,
            block: &mut self.function.body,
        }
    }

    pub(crate) fn add_type(&mut self, inner: TypeInner) -> Handle<Type> {
        let unnamed = Type { name: None, inner };
        self.module.types.insert(unnamed, Span::UNDEFINED)
    }

    fn push(&mut self, statement: Statement) {
        self.at_end().push(statement);
    }
}

pub(crate) fn floats(size: VectorSize) -> TypeInner {
    TypeInner::Vector {
        size,
        scalar: Scalar::F32,
    }
}

/// Only a stage may have bindings on its arguments and its result.
fn as_ordinary_function(mut stage: Function) -> Function {
    stage.name = Some("original_stage".to_owned());
    for argument in &mut stage.arguments {
        argument.binding = None;
    }
    if let Some(result) = &mut stage.result {
        result.binding = None;
    }
    stage
}
