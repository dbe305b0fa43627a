//! Arithmetic over parameters, in f64.

use super::node::{Node, Value};
use super::params::{Params, in_identifier};
use crate::limits;
use crate::problem::{Problem, Result, problem};

/// The finite number that a node holds or computes.
pub(crate) fn number(node: &Node, params: &Params) -> Result<f64> {
    let value = evaluate(node, params, 0, &mut 0).map_err(|problem| problem.at(node.span))?;
    if !value.is_finite() {
        let help = node.text().map_or("write an ordinary number", |_| "look for a division by zero");
        return Err(problem!("the number must be finite, not {value}").at(node.span).help(help));
    }
    Ok(value)
}

fn evaluate(node: &Node, params: &Params, depth: usize, steps: &mut usize) -> Result<f64> {
    match &node.value {
        Value::Integer(number) => Ok(*number as f64),
        Value::Float(number) => Ok(*number),
        Value::Bool(flag) => Ok(f64::from(*flag)),
        Value::Text(text) => {
            let mut parser = Parser { rest: text, params, depth, steps };
            let value = parser.binary(0)?;
            if parser.rest.trim().is_empty() { Ok(value) } else { Err(parser.expected("an operator")) }
        }
        _ => Err(problem!("expected a number or an expression, found {}", node.kind())),
    }
}

type Operator = (&'static str, u8, fn(f64, f64) -> f64);

const UNARY: u8 = 6;

/// Longer spellings come first. A higher number binds more tightly.
const OPERATORS: &[Operator] = &[
    ("||", 1, |a, b| f64::from(a != 0.0 || b != 0.0)),
    ("&&", 2, |a, b| f64::from(a != 0.0 && b != 0.0)),
    ("==", 3, |a, b| f64::from(a == b)),
    ("!=", 3, |a, b| f64::from(a != b)),
    ("<=", 3, |a, b| f64::from(a <= b)),
    (">=", 3, |a, b| f64::from(a >= b)),
    ("<", 3, |a, b| f64::from(a < b)),
    (">", 3, |a, b| f64::from(a > b)),
    ("**", 7, f64::powf),
    ("^", 7, f64::powf),
    ("+", 4, |a, b| a + b),
    ("-", 4, |a, b| a - b),
    ("*", 5, |a, b| a * b),
    ("/", 5, |a, b| a / b),
    ("%", 5, |a, b| a % b),
];

type Function = (&'static str, usize, fn(&[f64]) -> f64);

const FUNCTIONS: &[Function] = &[
    ("abs", 1, |x| x[0].abs()),
    ("atan2", 2, |x| x[0].atan2(x[1]).to_degrees()),
    ("ceil", 1, |x| x[0].ceil()),
    ("clamp", 3, |x| x[0].max(x[1]).min(x[2])),
    ("cos", 1, |x| sin_cos_degrees(x[0]).1),
    ("f32", 1, |x| f64::from(x[0] as f32)),
    ("floor", 1, |x| x[0].floor()),
    ("fract", 1, |x| x[0] - x[0].floor()),
    ("if", 3, |x| if x[0] == 0.0 { x[2] } else { x[1] }),
    ("max", 2, |x| x[0].max(x[1])),
    ("min", 2, |x| x[0].min(x[1])),
    ("mix", 3, |x| x[0] + (x[1] - x[0]) * x[2]),
    ("mod", 2, |x| x[0].rem_euclid(x[1])),
    ("pow", 2, |x| x[0].powf(x[1])),
    ("round", 1, |x| x[0].round()),
    ("sign", 1, |x| if x[0] == 0.0 { 0.0 } else { x[0].signum() }),
    ("sin", 1, |x| sin_cos_degrees(x[0]).0),
    ("sqrt", 1, |x| x[0].sqrt()),
    ("tan", 1, |x| x[0].to_radians().tan()),
    ("trunc", 1, |x| x[0].trunc()),
];

/// Exact at right angles, so that a quarter turn keeps edges on the pixel grid.
pub(crate) fn sin_cos_degrees(degrees: f64) -> (f64, f64) {
    let (sin, cos) = (degrees % 360.0).to_radians().sin_cos();
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

struct Parser<'a> {
    rest: &'a str,
    params: &'a Params,
    depth: usize,
    steps: &'a mut usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> Problem {
        match self.rest.trim() {
            "" => problem!("the expression ends where {what} belongs"),
            rest => problem!("the expression has `{}` where {what} belongs", rest.chars().take(20).collect::<String>()),
        }
    }

    fn binary(&mut self, weakest: u8) -> Result<f64> {
        self.depth += 1;
        *self.steps += 1;
        if self.depth > limits::EXPRESSION_DEPTH || *self.steps > limits::EXPRESSION_STEPS {
            let (depth, steps) = (limits::EXPRESSION_DEPTH, limits::EXPRESSION_STEPS);
            return Err(problem!("the expression is over the limit of {depth} levels and {steps} terms")
                .help("does a parameter refer to itself?"));
        }
        let mut left = self.operand()?;
        while let Some(&(token, strength, apply)) =
            OPERATORS.iter().find(|(token, ..)| self.rest.trim_start().starts_with(token))
        {
            if strength < weakest {
                break;
            }
            self.eat(token);
            // Powers alone group to the right.
            left = apply(left, self.binary(if strength > UNARY { strength } else { strength + 1 })?);
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<f64> {
        if self.eat("-") {
            return Ok(-self.binary(UNARY)?);
        }
        if self.eat("+") {
            return self.binary(UNARY);
        }
        if self.eat("!") {
            return Ok(f64::from(self.binary(UNARY)? == 0.0));
        }
        if self.eat("(") {
            let value = self.binary(0)?;
            return if self.eat(")") { Ok(value) } else { Err(self.expected("`)`")) };
        }
        self.eat("$");
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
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
        let end = self.rest.find(|c| !wanted(std::mem::replace(&mut previous, c), c));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn literal(&mut self) -> Result<f64> {
        let digits = self.take(|previous, c| {
            c.is_ascii_digit() || ".eE".contains(c) || ("eE".contains(previous) && "+-".contains(c))
        });
        digits.parse().map_err(|_| problem!("`{digits}` is not a number"))
    }

    fn variable(&mut self, name: &str) -> Result<f64> {
        match (self.params.get(name), name) {
            (Some(node), _) => {
                evaluate(node, self.params, self.depth, self.steps).map_err(|problem| match self.depth {
                    1 => problem.context(format!("`{name}` is \"{node}\", which is no number")),
                    _ => problem,
                })
            }
            (None, "frame") => Ok(self.params.frame.into()),
            (None, "time") => Ok(self.params.time),
            (None, "pi") => Ok(std::f64::consts::PI),
            (None, "true") => Ok(1.0),
            (None, "false") => Ok(0.0),
            (None, _) => self.params.lookup(name).map(|_| 0.0),
        }
    }

    fn call(&mut self, name: &str) -> Result<f64> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.binary(0)?);
        }
        if name == "random" {
            return match arguments[..] {
                [] => Ok(self.params.random(None)),
                [key] => Ok(self.params.random(Some(key))),
                _ => Err(problem!("`random` takes no argument, or one key")),
            };
        }
        let names = FUNCTIONS.iter().map(|(name, ..)| *name).chain(["random"]);
        let (_, count, apply) = FUNCTIONS
            .iter()
            .find(|(known, ..)| *known == name)
            .ok_or_else(|| Problem::unknown("function", name, names))?;
        if matches!(name, "min" | "max") && arguments.len() > 2 {
            return Ok(arguments[1..].iter().fold(arguments[0], |best, &next| apply(&[best, next])));
        }
        if arguments.len() != *count {
            return Err(problem!(
                "`{name}` takes {}, not {}",
                crate::words::plural(*count, "argument"),
                arguments.len()
            ));
        }
        Ok(apply(&arguments))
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
        params.set("itself", Node::unplaced(Value::Text("itself + itself".into())));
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
            assert!(value(text).unwrap_err().to_string().contains(word), "{text}");
        }
    }

    /// An expression and its value, worked out as it is built.
    fn tree() -> impl Strategy<Value = (String, f64)> {
        (-99i32..99).prop_map(|n| (n.to_string(), f64::from(n))).prop_recursive(5, 32, 2, |inner| {
            (inner.clone(), inner, 0..4).prop_map(|((a, x), (b, y), operator)| match operator {
                0 => (format!("({a} + {b})"), x + y),
                1 => (format!("({a}-{b})"), x - y),
                2 => (format!("({a} * {b})"), x * y),
                _ => (format!("max({a}, {b})"), x.max(y)),
            })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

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
