//! Arithmetic over parameters, in f64.

use super::node::{Node, Value};
use super::params::{Params, in_identifier};
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem};

/// A value, and whether it is a float by its type: `2.0` and `x * 0.5` are, `2` and `floor(x)` are not.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub value: f64,
    pub is_float: bool,
}

impl Number {
    fn float(value: f64) -> Self {
        Self {
            value,
            is_float: true,
        }
    }

    fn whole(value: impl Into<f64>) -> Self {
        Self {
            value: value.into(),
            is_float: false,
        }
    }
}

/// The type of a result.
#[derive(Clone, Copy)]
enum Yields {
    Whole,
    Float,
    /// A float if any operand is one.
    Same,
}

impl Yields {
    fn of(self, value: f64, operands: &[Number]) -> Number {
        let is_float = match self {
            Self::Whole => false,
            Self::Float => true,
            Self::Same => operands.iter().any(|operand| operand.is_float),
        };
        Number { value, is_float }
    }
}

/// The finite number that a node holds or computes.
pub(crate) fn number(node: &Node, params: &Params) -> Result<f64> {
    typed_number(node, params).map(|number| number.value)
}

pub(crate) fn typed_number(node: &Node, params: &Params) -> Result<Number> {
    let number = evaluate(node, params, 0, &mut 0).map_err(|problem| problem.at(node.span))?;
    if !number.value.is_finite() {
        let help = node.text().map_or(
            "write an ordinary number",
            |_| "look for a division by zero",
        );
        return Err(problem!("the number must be finite, not {}", number.value)
            .at(node.span)
            .help(help));
    }
    Ok(number)
}

fn evaluate(node: &Node, params: &Params, depth: usize, steps: &mut usize) -> Result<Number> {
    match &node.value {
        Value::Integer(number) => Ok(Number::whole(*number as f64)),
        Value::Float(number) => Ok(Number::float(*number)),
        Value::Bool(flag) => Ok(Number::whole(*flag)),
        Value::Text(text) => {
            let mut parser = Parser {
                rest: text,
                params,
                depth,
                steps,
            };
            let value = parser.binary(0)?;
            if parser.rest.trim().is_empty() {
                Ok(value)
            } else {
                Err(parser.expected("an operator"))
            }
        }
        _ => Err(problem!(
            "expected a number or an expression, found {}",
            node.kind()
        )),
    }
}

type Operator = (&'static str, u8, Yields, fn(f64, f64) -> f64);

const UNARY: u8 = 6;

/// Longer spellings come first. A higher number binds more tightly.
const OPERATORS: &[Operator] = &[
    ("||", 1, Yields::Whole, |a, b| {
        f64::from(a != 0.0 || b != 0.0)
    }),
    ("&&", 2, Yields::Whole, |a, b| {
        f64::from(a != 0.0 && b != 0.0)
    }),
    ("==", 3, Yields::Whole, |a, b| f64::from(a == b)),
    ("!=", 3, Yields::Whole, |a, b| f64::from(a != b)),
    ("<=", 3, Yields::Whole, |a, b| f64::from(a <= b)),
    (">=", 3, Yields::Whole, |a, b| f64::from(a >= b)),
    ("<", 3, Yields::Whole, |a, b| f64::from(a < b)),
    (">", 3, Yields::Whole, |a, b| f64::from(a > b)),
    ("**", 7, Yields::Same, f64::powf),
    ("^", 7, Yields::Same, f64::powf),
    ("+", 4, Yields::Same, |a, b| a + b),
    ("-", 4, Yields::Same, |a, b| a - b),
    ("*", 5, Yields::Same, |a, b| a * b),
    ("/", 5, Yields::Same, |a, b| a / b),
    ("%", 5, Yields::Same, |a, b| a % b),
];

type Function = (&'static str, usize, Yields, fn(&[f64]) -> f64);

const FUNCTIONS: &[Function] = &[
    ("abs", 1, Yields::Same, |x| x[0].abs()),
    ("atan2", 2, Yields::Float, |x| x[0].atan2(x[1]).to_degrees()),
    ("ceil", 1, Yields::Whole, |x| x[0].ceil()),
    ("clamp", 3, Yields::Same, |x| x[0].max(x[1]).min(x[2])),
    ("cos", 1, Yields::Float, |x| sin_cos_degrees(x[0]).1),
    ("f32", 1, Yields::Float, |x| f64::from(x[0] as f32)),
    ("floor", 1, Yields::Whole, |x| x[0].floor()),
    ("fract", 1, Yields::Float, |x| x[0] - x[0].floor()),
    (
        "if",
        3,
        Yields::Same,
        |x| if x[0] == 0.0 { x[2] } else { x[1] },
    ),
    ("max", 2, Yields::Same, |x| x[0].max(x[1])),
    ("min", 2, Yields::Same, |x| x[0].min(x[1])),
    ("mix", 3, Yields::Same, |x| x[0] + (x[1] - x[0]) * x[2]),
    ("mod", 2, Yields::Same, |x| x[0].rem_euclid(x[1])),
    ("pow", 2, Yields::Same, |x| x[0].powf(x[1])),
    ("round", 1, Yields::Whole, |x| x[0].round()),
    ("sign", 1, Yields::Whole, |x| {
        if x[0] == 0.0 { 0.0 } else { x[0].signum() }
    }),
    ("sin", 1, Yields::Float, |x| sin_cos_degrees(x[0]).0),
    ("sqrt", 1, Yields::Float, |x| x[0].sqrt()),
    ("tan", 1, Yields::Float, |x| x[0].to_radians().tan()),
    ("trunc", 1, Yields::Whole, |x| x[0].trunc()),
];

/// Exact at right angles, so that a quarter turn keeps edges on the pixel grid.
pub(crate) fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let (sin, cos) = (degrees % 360.0).to_radians().sin_cos();
    if degrees % 90.0 == 0.0 {
        (sin.round(), cos.round())
    } else {
        (sin, cos)
    }
}

struct Parser<'a> {
    rest: &'a str,
    params: &'a Params,
    depth: usize,
    steps: &'a mut usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expected(&self, what: &str) -> Problem {
        match self.rest.trim() {
            "" => problem!("the expression ends where {what} belongs"),
            rest => problem!(
                "the expression has `{}` where {what} belongs",
                rest.chars().take(20).collect::<String>()
            ),
        }
    }

    fn binary(&mut self, weakest: u8) -> Result<Number> {
        self.depth += 1;
        *self.steps += 1;
        if self.depth > limits::EXPRESSION_DEPTH || *self.steps > limits::EXPRESSION_STEPS {
            let (depth, steps) = (limits::EXPRESSION_DEPTH, limits::EXPRESSION_STEPS);
            return Err(problem!(
                "the expression is over the limit of {depth} levels and {steps} terms"
            )
            .help("does a parameter refer to itself?"));
        }
        let mut left = self.operand()?;
        while let Some(&(token, strength, yields, apply)) = OPERATORS
            .iter()
            .find(|(token, ..)| self.rest.trim_start().starts_with(token))
        {
            if strength < weakest {
                break;
            }
            self.eat(token);
            // Powers alone group to the right.
            let right = self.binary(if strength > UNARY {
                strength
            } else {
                strength + 1
            })?;
            left = yields.of(apply(left.value, right.value), &[left, right]);
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Number> {
        if self.eat("-") {
            let operand = self.binary(UNARY)?;
            return Ok(Number {
                value: -operand.value,
                ..operand
            });
        }
        if self.eat("+") {
            return self.binary(UNARY);
        }
        if self.eat("!") {
            return Ok(Number::whole(self.binary(UNARY)?.value == 0.0));
        }
        if self.eat("(") {
            let value = self.binary(0)?;
            return if self.eat(")") {
                Ok(value)
            } else {
                Err(self.expected("`)`"))
            };
        }
        self.eat("$");
        self.rest = self.rest.trim_start();
        if self
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || c == '.')
        {
            return self.literal();
        }
        match self.take(|_, c| in_identifier(c)) {
            "" => Err(self.expected("a number or a name")),
            name if self.eat("(") => self.call(name),
            name => self.variable(name),
        }
    }

    /// Takes characters while `wanted(previous, current)`.
    fn take(&mut self, wanted: impl Fn(char, char) -> bool) -> &'a str {
        let mut previous = ' ';
        let end = self
            .rest
            .find(|c| !wanted(std::mem::replace(&mut previous, c), c));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn literal(&mut self) -> Result<Number> {
        let digits = self.take(|previous, c| {
            c.is_ascii_digit() || ".eE".contains(c) || ("eE".contains(previous) && "+-".contains(c))
        });
        let value = digits
            .parse()
            .map_err(|_| problem!("`{digits}` is not a number"))?;
        Ok(Number {
            value,
            is_float: digits.contains(['.', 'e', 'E']),
        })
    }

    fn variable(&mut self, name: &str) -> Result<Number> {
        match (self.params.get(name), name) {
            (Some(node), _) => {
                evaluate(node, self.params, self.depth, self.steps).map_err(|problem| {
                    match self.depth {
                        1 => problem.context(format!("`{name}` is \"{node}\", which is no number")),
                        _ => problem,
                    }
                })
            }
            (None, "frame") => Ok(Number::whole(self.params.frame)),
            (None, "time") => Ok(Number::float(self.params.time)),
            (None, "pi") => Ok(Number::float(std::f64::consts::PI)),
            (None, "true") => Ok(Number::whole(true)),
            (None, "false") => Ok(Number::whole(false)),
            (None, _) => self.params.lookup(name).map(|_| Number::whole(0)),
        }
    }

    fn call(&mut self, name: &str) -> Result<Number> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.binary(0)?);
        }
        if name == "random" {
            return match arguments[..] {
                [] => Ok(Number::float(self.params.random(None))),
                [key] => Ok(Number::float(self.params.random(Some(key.value)))),
                _ => Err(problem!("`random` takes no argument, or one key")),
            };
        }
        let names = FUNCTIONS.iter().map(|(name, ..)| *name).chain(["random"]);
        let (_, count, yields, apply) = FUNCTIONS
            .iter()
            .find(|(known, ..)| *known == name)
            .ok_or_else(|| Problem::unknown("function", name, names))?;
        let values: Vec<f64> = arguments.iter().map(|argument| argument.value).collect();
        if matches!(name, "min" | "max") && arguments.len() > 2 {
            let best = values[1..]
                .iter()
                .fold(values[0], |best, &next| apply(&[best, next]));
            return Ok(yields.of(best, &arguments));
        }
        if arguments.len() != *count {
            return Err(problem!(
                "`{name}` takes {}, not {}",
                crate::base::words::plural(*count, "argument"),
                arguments.len()
            ));
        }
        // The condition of an `if` is no part of its result.
        let operands = if name == "if" {
            &arguments[1..]
        } else {
            &arguments
        };
        Ok(yields.of(apply(&values), operands))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value(text: &str) -> Result<f64> {
        let mut params = Params::default();
        params.set("x", Node::unplaced(Value::Float(2.5)));
        params.set("twice", Node::unplaced(Value::Text("2 * x".into())));
        params.set(
            "itself",
            Node::unplaced(Value::Text("itself + itself".into())),
        );
        number(&Node::unplaced(Value::Text(text.into())), &params)
    }

    #[test]
    fn follows_the_rules_of_arithmetic() {
        let expected = [
            ("1 + 2 * 3", 7.0),
            ("8 - 3 - 2", 3.0),
            ("7 / 2", 3.5),
            ("-2 ^ 2", -4.0),
            ("2 ^ 3 ^ 2", 512.0),
            ("2 ^ -1", 0.5),
            ("round(x)", 3.0),
            ("round(-x)", -3.0),
            ("1e-1 * 10", 1.0),
            ("twice + 1", 6.0),
            ("x > 2 && !(x > 3)", 1.0),
            ("if(x < 0, 1 / 0, 4)", 4.0),
            ("mod(-1, 4)", 3.0),
            ("min(3, 2, 1)", 1.0),
            ("cos(90)", 0.0),
        ];
        for (text, number) in expected {
            assert_eq!(value(text).unwrap(), number, "{text}");
        }
    }

    #[test]
    fn names_what_is_wrong() {
        let deep = "(".repeat(10_000);
        let expected = [
            ("1 +", "ends"),
            ("1 2", "operator"),
            ("rond(1)", "round"),
            ("1 / 0", "finite"),
            ("itself", "limit"),
            (&deep, "limit"),
        ];
        for (text, word) in expected {
            assert!(
                value(text).unwrap_err().to_string().contains(word),
                "{text}"
            );
        }
    }

    /// An expression and its value, worked out as it is built.
    fn tree() -> impl Strategy<Value = (String, f64)> {
        (-99i32..99)
            .prop_map(|n| (n.to_string(), f64::from(n)))
            .prop_recursive(5, 32, 2, |inner| {
                (inner.clone(), inner, 0..4).prop_map(|((a, x), (b, y), operator)| match operator {
                    0 => (format!("({a} + {b})"), x + y),
                    1 => (format!("({a}-{b})"), x - y),
                    2 => (format!("({a} * {b})"), x * y),
                    _ => (format!("max({a}, {b})"), x.max(y)),
                })
            })
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(512))]

        #[test]
        fn agrees_with_direct_arithmetic((text, expected) in tree()) {
            prop_assert_eq!(value(&text).unwrap(), expected);
        }

        #[test]
        fn any_text_gives_a_finite_number_or_an_error(text in "[-+*/%^()<>=!&|,.$ 0-9eéx]{0,24}") {
            prop_assert!(value(&text).ok().is_none_or(f64::is_finite));
        }
    }
}
