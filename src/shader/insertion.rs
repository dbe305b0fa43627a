//! Adds expressions and calls to a function, as statements that can be put anywhere in its body.

use naga::{
    Arena, Block, Expression, Function, Handle, Literal, Range, Scalar, Span, Statement, Type,
    TypeInner,
};

use super::new_stage::ExpressionId;

pub(crate) struct Insertion<'a> {
    pub expressions: &'a mut Arena<Expression>,
    /// What is added goes at its end.
    pub block: &'a mut Block,
}

impl Insertion<'_> {
    /// Adds an expression, and the statement that evaluates it if it needs one.
    pub(crate) fn add(&mut self, expression: Expression) -> ExpressionId {
        // A call's result is evaluated by the call.
        let is_call_result = matches!(expression, Expression::CallResult(_));
        let needs_statement = !expression.needs_pre_emit() && !is_call_result;

        let value = self.expressions.append(expression, Span::UNDEFINED);
        if needs_statement {
            self.push(Statement::Emit(Range::new_from_bounds(value, value)));
        }
        value
    }

    pub(crate) fn push(&mut self, statement: Statement) {
        self.block.push(statement, Span::UNDEFINED);
    }

    pub(crate) fn number(&mut self, number: f32) -> ExpressionId {
        self.add(Expression::Literal(Literal::F32(number)))
    }

    /// Calls a function that returns nothing.
    pub(crate) fn call(&mut self, function: Handle<Function>, arguments: &[ExpressionId]) {
        self.push(Statement::Call {
            function,
            arguments: arguments.to_vec(),
            result: None,
        });
    }

    /// Calls a function that returns a value.
    pub(crate) fn result_of(
        &mut self,
        function: Handle<Function>,
        arguments: &[ExpressionId],
    ) -> ExpressionId {
        let value = self.add(Expression::CallResult(function));
        self.push(Statement::Call {
            function,
            arguments: arguments.to_vec(),
            result: Some(value),
        });
        value
    }

    /// The components of a number or a vector of any kind, each as a 32-bit float.
    pub(crate) fn floats_of(&mut self, value: ExpressionId, ty: &TypeInner) -> Vec<ExpressionId> {
        let converted = self.add(Expression::As {
            expr: value,
            target: Scalar::F32,
        });
        let TypeInner::Vector { size, .. } = *ty else {
            return vec![converted];
        };
        let component = |index| {
            self.add(Expression::AccessIndex {
                base: converted,
                index,
            })
        };
        (0..size as u32).map(component).collect()
    }

    /// `ty` is a vector of four floats, and those that `components` lacks are 0.
    pub(crate) fn four_floats(
        &mut self,
        mut components: Vec<ExpressionId>,
        ty: Handle<Type>,
    ) -> ExpressionId {
        components.resize(4, self.number(0.0));
        self.add(Expression::Compose { ty, components })
    }
}
