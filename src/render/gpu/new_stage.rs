//! Builds a shader stage in naga's IR. The original stage becomes an ordinary function, which the
//! new one calls.

use glam::Vec4;
use naga::{
    BinaryOperator, Binding, Block, BuiltIn, Expression, Function, FunctionArgument,
    FunctionResult, Handle, Literal, Module, Range, Scalar, Span, Statement, StructMember, Type,
    TypeInner, VectorSize,
};

/// No output of a stage is larger, so this spacing keeps them apart in a struct.
const OUTPUT_BYTES: u32 = 32;

pub(super) type ExpressionId = Handle<Expression>;

/// One input or output of a stage.
pub(super) struct StageValue {
    pub value: ExpressionId,
    pub ty: Handle<Type>,
    pub binding: Option<Binding>,
}

impl StageValue {
    pub(super) fn is_position(&self) -> bool {
        matches!(
            self.binding,
            Some(Binding::BuiltIn(BuiltIn::Position { .. }))
        )
    }

    pub(super) fn is_clip_distances(&self) -> bool {
        self.binding == Some(Binding::BuiltIn(BuiltIn::ClipDistances))
    }
}

pub(super) struct NewStage<'a> {
    module: &'a mut Module,
    function: Function,
}

impl<'a> NewStage<'a> {
    /// With the name and the arguments of `original`, and an empty body.
    pub(super) fn like(module: &'a mut Module, original: &Function) -> Self {
        let function = Function {
            name: original.name.clone(),
            arguments: original.arguments.clone(),
            ..Function::default()
        };
        Self { module, function }
    }

    /// Calls the original stage, and returns what it puts out.
    pub(super) fn call(&mut self, original: Function) -> Vec<StageValue> {
        let declared_result = original.result.clone();
        let arguments = (0..original.arguments.len() as u32)
            .map(|index| self.add(Expression::FunctionArgument(index)))
            .collect();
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

        let value = self.add(Expression::CallResult(function));
        self.push(Statement::Call {
            function,
            arguments,
            result: Some(value),
        });
        self.parts(StageValue { value, ty, binding })
    }

    /// Ends the stage by returning `outputs` as one struct.
    pub(super) fn returning(mut self, outputs: Vec<StageValue>) -> Function {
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

    /// The stage's own `@builtin(position)`, or a new argument if it has none.
    pub(super) fn fragment_position(&mut self) -> ExpressionId {
        for (index, argument) in (0..).zip(self.function.arguments.clone()) {
            let whole = StageValue {
                value: self.add(Expression::FunctionArgument(index)),
                ty: argument.ty,
                binding: argument.binding,
            };
            let inputs = self.parts(whole);
            if let Some(position) = inputs.iter().find(|input| input.is_position()) {
                return position.value;
            }
        }

        let index = self.function.arguments.len() as u32;
        let argument = FunctionArgument {
            name: Some("fragment_position".to_owned()),
            ty: self.vec4_type(),
            binding: Some(Binding::BuiltIn(BuiltIn::Position { invariant: false })),
        };
        self.function.arguments.push(argument);
        self.add(Expression::FunctionArgument(index))
    }

    /// The members of a struct, or else the value itself.
    fn parts(&mut self, whole: StageValue) -> Vec<StageValue> {
        let TypeInner::Struct { members, .. } = self.module.types[whole.ty].inner.clone() else {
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

    pub(super) fn discard_if(&mut self, condition: ExpressionId) {
        self.push(Statement::If {
            condition,
            accept: Block::from_vec(vec![Statement::Kill]),
            reject: Block::new(),
        });
    }

    pub(super) fn number(&mut self, number: f32) -> ExpressionId {
        self.add(Expression::Literal(Literal::F32(number)))
    }

    pub(super) fn vector(&mut self, vector: Vec4) -> ExpressionId {
        let components = vector.to_array().map(|number| self.number(number)).into();
        let ty = self.vec4_type();
        self.add(Expression::Compose { ty, components })
    }

    /// Of a vector or a struct.
    pub(super) fn component(&mut self, base: ExpressionId, index: u32) -> ExpressionId {
        self.add(Expression::AccessIndex { base, index })
    }

    pub(super) fn binary(
        &mut self,
        left: ExpressionId,
        op: BinaryOperator,
        right: ExpressionId,
    ) -> ExpressionId {
        self.add(Expression::Binary { op, left, right })
    }

    /// Adds an expression, and the statement that evaluates it if it needs one.
    pub(super) fn add(&mut self, expression: Expression) -> ExpressionId {
        // A call's result is evaluated by the call.
        let is_call_result = matches!(expression, Expression::CallResult(_));
        let needs_statement = !expression.needs_pre_emit() && !is_call_result;

        let expressions = &mut self.function.expressions;
        let value = expressions.append(expression, Span::UNDEFINED);
        if needs_statement {
            self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        }
        value
    }

    pub(super) fn add_type(&mut self, inner: TypeInner) -> Handle<Type> {
        let unnamed = Type { name: None, inner };
        self.module.types.insert(unnamed, Span::UNDEFINED)
    }

    fn vec4_type(&mut self) -> Handle<Type> {
        self.add_type(TypeInner::Vector {
            size: VectorSize::Quad,
            scalar: Scalar::F32,
        })
    }

    fn push(&mut self, statement: Statement) {
        self.function.body.push(statement, Span::UNDEFINED);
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
