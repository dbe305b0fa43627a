//! Puts a helper in the place of each operation whose precision is the driver's to choose.

use std::collections::BTreeMap;
use std::mem;

use naga::proc::ExpressionKindTracker;
use naga::valid::FunctionInfo;
use naga::{
    Block, DerivativeAxis, DerivativeControl, Expression, Function, Handle, ImageClass,
    ImageDimension, MathFunction, Module, Range, SampleLevel, ScalarKind, Statement, Type,
    TypeInner, UniqueArena,
};

use super::helpers;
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
        replace_in(function, &original.info[place], &module.types, helpers);
    }

    let info = original.info.get_entry_point(stage.index());
    let entry = &mut module.entry_points[0].function;
    replace_in(entry, info, &module.types, helpers);
}

/// Whether any function of the stage's module works with angles.
pub(super) fn has_trigonometry(stage: &EntryPoint) -> bool {
    let module = &stage.module.ir;
    let functions = module.functions.iter().map(|(_, function)| function);
    let entry = &module.entry_points[stage.index()].function;
    let mut expressions = functions
        .chain([entry])
        .flat_map(|function| function.expressions.iter());
    expressions.any(|(_, expression)| {
        matches!(expression, Expression::Math { fun, .. } if trigonometry_stem(*fun).is_some())
    })
}

fn replace_in(
    function: &mut Function,
    info: &FunctionInfo,
    types: &UniqueArena<Type>,
    helpers: &Helpers,
) {
    let kinds = ExpressionKindTracker::from_arena(&function.expressions);
    let type_of = |value: ExpressionId| info[value].ty.inner_with(types);

    let mut calls = BTreeMap::new();
    for (value, expression) in function.expressions.iter_mut() {
        // The compiler works these out, not the driver.
        if kinds.is_const_or_override(value) {
            continue;
        }
        if let Some(call) = helper_call(expression, &type_of) {
            let function = helpers.named(&call.name);
            *expression = Expression::CallResult(function);
            calls.insert(value, call.statement(function, value));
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
            gather: None,
            offset: None,
            clamp_to_edge: false,
            ..
        } if *type_of(image) == PLAIN_TEXTURE => {
            Some(sampling([image, sampler, coordinate], level))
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

fn sampling(first_arguments: [ExpressionId; 3], level: SampleLevel) -> HelperCall {
    let (name, further_arguments) = match level {
        SampleLevel::Auto => ("sample_auto", vec![]),
        SampleLevel::Zero => ("sample_at_zero", vec![]),
        SampleLevel::Exact(level) => ("sample_at_level", vec![level]),
        SampleLevel::Bias(bias) => ("sample_with_bias", vec![bias]),
        SampleLevel::Gradient { x, y } => ("sample_with_gradient", vec![x, y]),
    };
    HelperCall {
        name: name.to_owned(),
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
