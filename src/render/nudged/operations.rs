//! Puts a helper in the place of each operation whose precision is the driver's to choose.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use naga::proc::ExpressionKindTracker;
use naga::valid::FunctionInfo;
use naga::{
    Block, DerivativeAxis, DerivativeControl, Expression, Function, Handle, ImageClass,
    ImageDimension, MathFunction, Module, Range, SampleLevel, ScalarKind, Statement, TypeInner,
};

use super::helpers;
use super::reads::TextureRead;
use crate::scene::program::EntryPoint;
use crate::shader::graft::{Helpers, each_block};
use crate::shader::new_stage::ExpressionId;

/// The only kind of texture that the helpers can sample.
const PLAIN_TEXTURE: TypeInner = TypeInner::Image {
    dim: ImageDimension::D2,
    arrayed: false,
    class: ImageClass::Sampled {
        kind: ScalarKind::Float,
        multi: false,
    },
};

/// `module` is that of `stage`, with the helpers and no other entry point.
pub(super) fn replace(module: &mut Module, stage: &EntryPoint, helpers: &Helpers) {
    let original = &stage.module;
    let own_functions = module.functions.iter_mut().skip(helpers.count());
    for ((_, function), (place, _)) in own_functions.zip(original.ir.functions.iter()) {
        replace_in(function, &original.info[place], &original.ir, helpers);
    }

    let info = original.info.get_entry_point(stage.index());
    let entry = &mut module.entry_points[0].function;
    replace_in(entry, info, &original.ir, helpers);
}

/// Whether any function of the stage's module works with angles.
pub(super) fn has_trigonometry(stage: &EntryPoint) -> bool {
    let mut expressions = functions_of(stage).flat_map(|function| function.expressions.iter());
    expressions.any(|(_, expression)| {
        matches!(expression, Expression::Math { fun, .. } if trigonometry_stem(*fun).is_some())
    })
}

pub(super) fn texture_reads(stage: &EntryPoint) -> BTreeSet<TextureRead> {
    let mut reads = BTreeSet::new();
    for function in functions_of(stage) {
        let arena = &function.expressions;
        for (_, expression) in arena.iter() {
            reads.extend(TextureRead::of(expression, arena, &stage.module.ir));
        }
    }
    reads
}

/// Its entry point, and all that this could call.
fn functions_of(stage: &EntryPoint) -> impl Iterator<Item = &Function> {
    let module = &stage.module.ir;
    let functions = module.functions.iter().map(|(_, function)| function);
    functions.chain([&module.entry_points[stage.index()].function])
}

/// `original` is the module that `function` and its `info` came from.
fn replace_in(function: &mut Function, info: &FunctionInfo, original: &Module, helpers: &Helpers) {
    let arena = &mut function.expressions;
    let kinds = ExpressionKindTracker::from_arena(arena);
    let type_of = |value: ExpressionId| info[value].ty.inner_with(&original.types);
    let values: Vec<ExpressionId> = arena.iter().map(|(value, _)| value).collect();

    let mut calls = BTreeMap::new();
    for value in values {
        // The compiler works these out, not the driver.
        if kinds.is_const_or_override(value) {
            continue;
        }
        let read = TextureRead::of(&arena[value], arena, original);
        if let Some(call) = helper_call(&arena[value], read, &type_of) {
            let helper = helpers.named(&call.name);
            *arena.get_mut(value) = Expression::CallResult(helper);
            calls.insert(value, call.statement(helper, value));
        }
    }
    each_block(&mut function.body, &mut |block| insert_calls(block, &calls));
}

struct HelperCall {
    name: String,
    arguments: Vec<ExpressionId>,
}

impl HelperCall {
    fn statement(self, function: Handle<Function>, result: ExpressionId) -> Statement {
        Statement::Call {
            function,
            arguments: self.arguments,
            result: Some(result),
        }
    }
}

fn helper_call<'a>(
    expression: &Expression,
    read: Option<TextureRead>,
    type_of: &impl Fn(ExpressionId) -> &'a TypeInner,
) -> Option<HelperCall> {
    match *expression {
        Expression::Math { fun, arg, arg1, .. } => Some(HelperCall {
            name: helpers::for_type(trigonometry_stem(fun)?, type_of(arg))?,
            arguments: [arg].into_iter().chain(arg1).collect(),
        }),
        Expression::Derivative { axis, ctrl, expr } if ctrl != DerivativeControl::Fine => {
            Some(HelperCall {
                name: helpers::for_type(derivative_stem(axis), type_of(expr))?,
                arguments: vec![expr],
            })
        }
        Expression::ImageSample {
            image,
            sampler,
            coordinate,
            level,
            ..
        } if *type_of(image) == PLAIN_TEXTURE => {
            Some(sampling(read?, [image, sampler, coordinate], level))
        }
        _ => None,
    }
}

fn trigonometry_stem(function: MathFunction) -> Option<&'static str> {
    match function {
        MathFunction::Sin => Some("sin"),
        MathFunction::Cos => Some("cos"),
        MathFunction::Tan => Some("tan"),
        MathFunction::Asin => Some("asin"),
        MathFunction::Acos => Some("acos"),
        MathFunction::Atan => Some("atan"),
        MathFunction::Atan2 => Some("atan2"),
        _ => None,
    }
}

fn derivative_stem(axis: DerivativeAxis) -> &'static str {
    match axis {
        DerivativeAxis::X => "across",
        DerivativeAxis::Y => "down",
        DerivativeAxis::Width => "width",
    }
}

fn sampling(
    read: TextureRead,
    first_arguments: [ExpressionId; 3],
    level: SampleLevel,
) -> HelperCall {
    let (stem, further_arguments) = match level {
        SampleLevel::Auto => ("auto", vec![]),
        SampleLevel::Zero => ("at_zero", vec![]),
        SampleLevel::Exact(level) => ("at_level", vec![level]),
        SampleLevel::Bias(bias) => ("with_bias", vec![bias]),
        SampleLevel::Gradient { x, y } => ("with_gradient", vec![x, y]),
    };
    HelperCall {
        name: format!("{stem}_{}", read.name()),
        arguments: [first_arguments.as_slice(), &further_arguments].concat(),
    }
}

/// Makes each call where its expression used to be evaluated.
fn insert_calls(block: &mut Block, calls: &BTreeMap<ExpressionId, Statement>) {
    for (statement, span) in mem::take(block).span_into_iter() {
        let Statement::Emit(values) = statement else {
            block.push(statement, span);
            continue;
        };
        for value in values {
            let evaluation = match calls.get(&value) {
                Some(call) => call.clone(),
                None => Statement::Emit(Range::new_from_bounds(value, value)),
            };
            block.push(evaluation, span);
        }
    }
}
