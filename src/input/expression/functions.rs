//! The functions that an expression may call. Angles are in degrees.

use super::typed::{Number, Yields};
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::plural;
use crate::input::params::Params;

pub(super) struct Function {
    name: &'static str,
    yields: Yields,
    formula: Formula,
}

#[derive(Clone, Copy)]
enum Formula {
    OfOne(fn(f64) -> f64),
    OfTwo(fn(f64, f64) -> f64),
    OfThree(fn(f64, f64, f64) -> f64),
    /// Of two arguments or more, combined from the left.
    OfMany(fn(f64, f64) -> f64),
    /// The second argument, or the third if the first is zero.
    Choice,
    /// Of nothing, or of a key.
    Random,
}

/// In the order in which a message lists them.
const FUNCTIONS: &[Function] = &[
    Function::new("abs", Yields::Same, Formula::OfOne(f64::abs)),
    Function::new("atan2", Yields::Float, Formula::OfTwo(atan2_degrees)),
    Function::new("ceil", Yields::Whole, Formula::OfOne(f64::ceil)),
    Function::new("clamp", Yields::Same, Formula::OfThree(clamp)),
    Function::new("cos", Yields::Float, Formula::OfOne(cos_degrees)),
    Function::new("f32", Yields::Float, Formula::OfOne(nearest_f32)),
    Function::new("floor", Yields::Whole, Formula::OfOne(f64::floor)),
    Function::new("fract", Yields::Float, Formula::OfOne(fract)),
    Function::new("if", Yields::Same, Formula::Choice),
    Function::new("max", Yields::Same, Formula::OfMany(f64::max)),
    Function::new("min", Yields::Same, Formula::OfMany(f64::min)),
    Function::new("mix", Yields::Same, Formula::OfThree(mix)),
    Function::new("mod", Yields::Same, Formula::OfTwo(f64::rem_euclid)),
    Function::new("pow", Yields::Same, Formula::OfTwo(f64::powf)),
    Function::new("round", Yields::Whole, Formula::OfOne(f64::round)),
    Function::new("sign", Yields::Whole, Formula::OfOne(sign)),
    Function::new("sin", Yields::Float, Formula::OfOne(sin_degrees)),
    Function::new("sqrt", Yields::Float, Formula::OfOne(f64::sqrt)),
    Function::new("tan", Yields::Float, Formula::OfOne(tan_degrees)),
    Function::new("trunc", Yields::Whole, Formula::OfOne(f64::trunc)),
    Function::new("random", Yields::Float, Formula::Random),
];

impl Function {
    const fn new(name: &'static str, yields: Yields, formula: Formula) -> Self {
        Self {
            name,
            yields,
            formula,
        }
    }

    pub(super) fn named(name: &str) -> Result<&'static Self> {
        if let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) {
            return Ok(function);
        }

        let known = FUNCTIONS.iter().map(|function| function.name);
        Err(Problem::unknown("function", name, known))
    }

    pub(super) fn call(&self, arguments: &[Number], params: &Params) -> Result<Number> {
        let value = match (self.formula, arguments) {
            (Formula::OfOne(compute), [x]) => compute(x.value),
            (Formula::OfTwo(compute), [x, y]) => compute(x.value, y.value),
            (Formula::OfThree(compute), [x, y, z]) => compute(x.value, y.value, z.value),
            (Formula::OfMany(combine), [first, others @ ..]) if !others.is_empty() => {
                let others = others.iter().map(|other| other.value);
                others.fold(first.value, combine)
            }
            (Formula::Choice, &[condition, if_true, if_false]) => {
                let chosen = if condition.value == 0.0 {
                    if_false
                } else {
                    if_true
                };
                // The condition is no part of the result, so its type does not count.
                return Ok(self.yields.number(chosen.value, &[if_true, if_false]));
            }
            (Formula::Random, []) => params.random(None),
            (Formula::Random, [key]) => params.random(Some(key.value)),
            _ => return Err(self.wrong_count(arguments.len())),
        };
        Ok(self.yields.number(value, arguments))
    }

    fn wrong_count(&self, given: usize) -> Problem {
        let name = self.name;
        let wanted = match self.formula {
            Formula::OfOne(_) => 1,
            Formula::OfTwo(_) | Formula::OfMany(_) => 2,
            Formula::OfThree(_) | Formula::Choice => 3,
            Formula::Random => return problem!("`{name}` takes no argument, or one key"),
        };
        problem!("`{name}` takes {}, not {given}", plural(wanted, "argument"))
    }
}

/// Exact at right angles, so that a quarter turn keeps edges on the pixel grid.
pub(crate) fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let radians = (degrees % 360.0).to_radians();
    let (sin, cos) = radians.sin_cos();

    let is_right_angle = degrees % 90.0 == 0.0;
    if is_right_angle {
        return (sin.round(), cos.round());
    }
    (sin, cos)
}

fn sin_degrees(degrees: f64) -> f64 {
    let (sin, _) = sin_cos_degrees(degrees);
    sin
}

fn cos_degrees(degrees: f64) -> f64 {
    let (_, cos) = sin_cos_degrees(degrees);
    cos
}

fn tan_degrees(degrees: f64) -> f64 {
    degrees.to_radians().tan()
}

fn atan2_degrees(y: f64, x: f64) -> f64 {
    y.atan2(x).to_degrees()
}

/// `f64::clamp` would panic if the bounds were crossed.
fn clamp(x: f64, low: f64, high: f64) -> f64 {
    x.max(low).min(high)
}

fn nearest_f32(x: f64) -> f64 {
    f64::from(x as f32)
}

/// Never negative, as in a shader. `f64::fract` keeps the sign.
fn fract(x: f64) -> f64 {
    x - x.floor()
}

fn mix(from: f64, to: f64, share: f64) -> f64 {
    from + (to - from) * share
}

/// Zero for zero, as in a shader. `f64::signum` gives 1.
fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}
