//! Changes what a shader stage puts out. The stage becomes an ordinary function, which a new stage calls.

use std::num::NonZeroU32;

use glam::Vec4;
use naga::{
    ArraySize, BinaryOperator, Binding, Block, BuiltIn, Expression, Function, FunctionArgument,
    FunctionResult, Handle, Literal, Module, Scalar, ShaderStage, Span, Statement, StructMember,
    Type, TypeInner, VectorSize,
};

use crate::picture::geometry::Pixel;

const SIDES: NonZeroU32 = NonZeroU32::new(4).unwrap();

/// No output of a stage is larger.
const OUTPUT_BYTES: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(super) enum Rewrite {
    /// The vertex stage's position becomes itself times `scale`, plus its w times `shift`.
    /// With `clips`, primitives are still cut where the old position leaves the viewport.
    MovePosition {
        scale: Vec4,
        shift: Vec4,
        clips: bool,
    },
    /// The fragment stage draws nothing above this pixel or to its left.
    DiscardBefore(Pixel),
}

type Value = Handle<Expression>;

struct Output {
    value: Value,
    ty: Handle<Type>,
    binding: Option<Binding>,
}

impl Rewrite {
    pub(super) fn apply(self, module: &mut Module, entry: &str) {
        let kind = if matches!(self, Self::MovePosition { .. }) {
            ShaderStage::Vertex
        } else {
            ShaderStage::Fragment
        };
        let Some(place) = module
            .entry_points
            .iter()
            .position(|found| found.stage == kind && found.name == entry)
        else {
            return;
        };
        let original = module.entry_points[place].function.clone();
        let function = Function {
            name: original.name.clone(),
            arguments: original.arguments.clone(),
            ..Function::default()
        };
        let mut stage = NewStage { module, function };
        let mut outputs = stage.call(original);
        match self {
            Self::MovePosition {
                scale,
                shift,
                clips,
            } => {
                let Some(position) = outputs
                    .iter_mut()
                    .find(|output| is_position(&output.binding))
                else {
                    return;
                };
                let old = position.value;
                position.value = stage.moved(old, scale, shift);
                let binding = Some(Binding::BuiltIn(BuiltIn::ClipDistances));
                if clips && outputs.iter().all(|output| output.binding != binding) {
                    outputs.push(Output {
                        binding,
                        ..stage.distances_from_sides(old)
                    });
                }
            }
            Self::DiscardBefore(corner) => stage.discard_before(corner),
        }
        module.entry_points[place].function = stage.returning(outputs);
    }
}

fn is_position(binding: &Option<Binding>) -> bool {
    matches!(binding, Some(Binding::BuiltIn(BuiltIn::Position { .. })))
}

struct NewStage<'a> {
    module: &'a mut Module,
    function: Function,
}

impl NewStage<'_> {
    /// Adds an expression, and the statement that evaluates it if it needs one.
    fn add(&mut self, expression: Expression) -> Value {
        let is_computed =
            !expression.needs_pre_emit() && !matches!(expression, Expression::CallResult(_));
        let value = self
            .function
            .expressions
            .append(expression, Span::UNDEFINED);
        if is_computed {
            self.function.body.push(
                Statement::Emit(naga::Range::new_from_bounds(value, value)),
                Span::UNDEFINED,
            );
        }
        value
    }

    fn ty(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module
            .types
            .insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    fn vec4(&mut self) -> Handle<Type> {
        self.ty(TypeInner::Vector {
            size: VectorSize::Quad,
            scalar: Scalar::F32,
        })
    }

    fn constant(&mut self, numbers: [f32; 4]) -> Value {
        let components = numbers
            .map(|number| self.add(Expression::Literal(Literal::F32(number))))
            .into();
        let ty = self.vec4();
        self.add(Expression::Compose { ty, components })
    }

    fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.add(Expression::Binary { op, left, right })
    }

    /// Calls the original stage, and returns what it puts out.
    fn call(&mut self, mut original: Function) -> Vec<Output> {
        let result = original.result.clone();
        original.name = Some("original_stage".to_owned());
        for argument in &mut original.arguments {
            argument.binding = None;
        }
        if let Some(result) = &mut original.result {
            result.binding = None;
        }
        let arguments = (0..original.arguments.len() as u32)
            .map(|index| self.add(Expression::FunctionArgument(index)))
            .collect();
        let function = self.module.functions.append(original, Span::UNDEFINED);
        let returned = result
            .as_ref()
            .map(|_| self.add(Expression::CallResult(function)));
        self.function.body.push(
            Statement::Call {
                function,
                arguments,
                result: returned,
            },
            Span::UNDEFINED,
        );
        match returned.zip(result) {
            Some((value, FunctionResult { ty, binding })) => self.parts(value, ty, binding),
            None => Vec::new(),
        }
    }

    /// The members of a struct, or else the value itself.
    fn parts(&mut self, value: Value, ty: Handle<Type>, binding: Option<Binding>) -> Vec<Output> {
        let TypeInner::Struct { members, .. } = self.module.types[ty].inner.clone() else {
            return vec![Output { value, ty, binding }];
        };
        let part = |(index, member): (u32, StructMember)| Output {
            value: self.add(Expression::AccessIndex { base: value, index }),
            ty: member.ty,
            binding: member.binding,
        };
        (0..).zip(members).map(part).collect()
    }

    fn returning(mut self, outputs: Vec<Output>) -> Function {
        if outputs.is_empty() {
            return self.function;
        }
        let components = outputs.iter().map(|output| output.value).collect();
        let span = outputs.len() as u32 * OUTPUT_BYTES;
        let member = |(place, Output { ty, binding, .. }): (u32, Output)| StructMember {
            name: Some(format!("output_{place}")),
            ty,
            binding,
            offset: place * OUTPUT_BYTES,
        };
        let ty = self.ty(TypeInner::Struct {
            members: (0..).zip(outputs).map(member).collect(),
            span,
        });
        let value = self.add(Expression::Compose { ty, components });
        self.function
            .body
            .push(Statement::Return { value: Some(value) }, Span::UNDEFINED);
        Function {
            result: Some(FunctionResult { ty, binding: None }),
            ..self.function
        }
    }

    fn moved(&mut self, position: Value, scale: Vec4, shift: Vec4) -> Value {
        let [scale, shift] = [scale, shift].map(|vector| self.constant(vector.into()));
        let w = self.add(Expression::AccessIndex {
            base: position,
            index: 3,
        });
        let scaled = self.binary(position, BinaryOperator::Multiply, scale);
        let shifted = self.binary(shift, BinaryOperator::Multiply, w);
        self.binary(scaled, BinaryOperator::Add, shifted)
    }

    /// The stage's own `@builtin(position)`, or a new argument if it has none.
    fn fragment_position(&mut self) -> Value {
        for (index, argument) in (0..).zip(self.function.arguments.clone()) {
            let value = self.add(Expression::FunctionArgument(index));
            if let Some(found) = self
                .parts(value, argument.ty, argument.binding)
                .iter()
                .find(|part| is_position(&part.binding))
            {
                return found.value;
            }
        }
        let binding = Some(Binding::BuiltIn(BuiltIn::Position { invariant: false }));
        let ty = self.vec4();
        self.function.arguments.push(FunctionArgument {
            name: Some("fragment_position".to_owned()),
            ty,
            binding,
        });
        self.add(Expression::FunctionArgument(
            self.function.arguments.len() as u32 - 1,
        ))
    }

    /// How far a position in clip space is inside each side of the viewport.
    fn distances_from_sides(&mut self, position: Value) -> Output {
        let [x, y, w] = [0, 1, 3].map(|index| {
            self.add(Expression::AccessIndex {
                base: position,
                index,
            })
        });
        let sides = [
            (BinaryOperator::Add, x),
            (BinaryOperator::Subtract, x),
            (BinaryOperator::Add, y),
            (BinaryOperator::Subtract, y),
        ];
        let components = sides.map(|(op, along)| self.binary(w, op, along)).into();
        let base = self.ty(TypeInner::Scalar(Scalar::F32));
        let ty = self.ty(TypeInner::Array {
            base,
            size: ArraySize::Constant(SIDES),
            stride: 4,
        });
        Output {
            value: self.add(Expression::Compose { ty, components }),
            ty,
            binding: None,
        }
    }

    fn discard_before(&mut self, corner: Pixel) {
        let position = self.fragment_position();
        for (index, edge) in [(0, corner.x), (1, corner.y)] {
            let at = self.add(Expression::AccessIndex {
                base: position,
                index,
            });
            let edge = self.add(Expression::Literal(Literal::F32(edge as f32)));
            let condition = self.binary(at, BinaryOperator::Less, edge);
            let accept = Block::from_vec(vec![Statement::Kill]);
            self.function.body.push(
                Statement::If {
                    condition,
                    accept,
                    reject: Block::new(),
                },
                Span::UNDEFINED,
            );
        }
    }
}
