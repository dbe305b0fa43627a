//! Works out an expression's value as it reads it, by precedence climbing.

use std::f64::consts::PI;

use super::functions::Function;
use super::operators::{Operator, Strength};
use super::typed::Number;
use crate::base::limits::{EXPRESSION_DEPTH, EXPRESSION_STEPS};
use crate::base::problem::{Problem, Result, problem};
use crate::input::node::{Node, Value};
use crate::input::params::{Params, in_identifier};

/// How much of the text that could not be read goes into a message.
const MOST_CHARACTERS_QUOTED: usize = 20;

/// The finite number that a node holds or computes.
pub(crate) fn number(node: &Node, params: &Params) -> Result<f64> {
    let number = typed_number(node, params)?;
    Ok(number.value)
}

/// As [`number`], with its type.
pub(crate) fn typed_number(node: &Node, params: &Params) -> Result<Number> {
    let mut steps = 0;
    let number = evaluate(node, params, 0, &mut steps).map_err(|problem| problem.at(node.span))?;
    if number.value.is_finite() {
        return Ok(number);
    }

    let help = match node.value {
        Value::Text(_) => "look for a division by zero",
        _ => "write an ordinary number",
    };
    let problem = problem!("the number must be finite, not {}", number.value);
    Err(problem.at(node.span).help(help))
}

/// `depth` and `steps` go on from those of the expression that refers to this one.
fn evaluate(node: &Node, params: &Params, depth: usize, steps: &mut usize) -> Result<Number> {
    match &node.value {
        Value::Integer(number) => Ok(Number::whole(*number as f64)),
        Value::Float(number) => Ok(Number::float(*number)),
        Value::Bool(flag) => Ok(Number::whole(*flag)),
        Value::Text(text) => {
            let evaluator = Evaluator {
                rest: text,
                params,
                depth,
                steps,
            };
            evaluator.whole_text()
        }
        Value::List(_) | Value::Table(_) => Err(problem!(
            "expected a number or an expression, found {}",
            node.kind()
        )),
    }
}

struct Evaluator<'a> {
    /// The text that has not been read.
    rest: &'a str,
    params: &'a Params,
    /// How many expressions are open. Its limit guards the stack.
    depth: usize,
    /// How many have been started. Its limit stops parameters that each use the one before twice.
    steps: &'a mut usize,
}

impl<'a> Evaluator<'a> {
    fn whole_text(mut self) -> Result<Number> {
        let number = self.expression(Strength::WEAKEST)?;
        if !self.rest.trim().is_empty() {
            return Err(self.expected("an operator"));
        }
        Ok(number)
    }

    /// Reads up to the first operator that binds less tightly than `weakest`.
    fn expression(&mut self, weakest: Strength) -> Result<Number> {
        self.depth += 1;
        *self.steps += 1;
        self.check_limits()?;

        let mut left = self.operand()?;
        while let Some(operator) = Operator::at_start_of(self.rest) {
            if operator.strength < weakest {
                break;
            }
            self.eat(operator.token);

            let right = self.expression(operator.strength.of_right_operand())?;
            left = operator.apply(left, right);
        }

        self.depth -= 1;
        Ok(left)
    }

    fn check_limits(&self) -> Result<()> {
        if self.depth <= EXPRESSION_DEPTH && *self.steps <= EXPRESSION_STEPS {
            return Ok(());
        }

        let problem = problem!(
            "the expression is over the limit of {EXPRESSION_DEPTH} levels \
            and {EXPRESSION_STEPS} terms"
        );
        Err(problem.help("does a parameter refer to itself?"))
    }

    fn operand(&mut self) -> Result<Number> {
        if self.eat("-") {
            let operand = self.expression(Strength::Prefix)?;
            return Ok(operand.negated());
        }
        if self.eat("+") {
            return self.expression(Strength::Prefix);
        }
        if self.eat("!") {
            let operand = self.expression(Strength::Prefix)?;
            return Ok(Number::whole(operand.value == 0.0));
        }
        if self.eat("(") {
            return self.rest_of_brackets();
        }

        // A name may be written as it is outside an expression, with a `$`.
        self.eat("$");
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(starts_number) {
            return self.literal();
        }

        let name = self.take(name_length(self.rest));
        if name.is_empty() {
            return Err(self.expected("a number or a name"));
        }
        if self.eat("(") {
            return self.rest_of_call(name);
        }
        self.variable(name)
    }

    fn rest_of_brackets(&mut self) -> Result<Number> {
        let number = self.expression(Strength::WEAKEST)?;
        if !self.eat(")") {
            return Err(self.expected("`)`"));
        }
        Ok(number)
    }

    fn rest_of_call(&mut self, name: &str) -> Result<Number> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.expression(Strength::WEAKEST)?);
        }

        Function::named(name)?.call(&arguments, self.params)
    }

    fn literal(&mut self) -> Result<Number> {
        let digits = self.take(number_length(self.rest));
        let Ok(value) = digits.parse() else {
            return Err(problem!("`{digits}` is not a number"));
        };
        Ok(Number {
            value,
            is_float: digits.contains(['.', 'e', 'E']),
        })
    }

    /// A parameter hides a built-in name.
    fn variable(&mut self, name: &str) -> Result<Number> {
        if let Some(node) = self.params.get(name) {
            return self.parameter(name, node);
        }

        match name {
            "frame" => Ok(Number::whole(self.params.frame)),
            "time" => Ok(Number::float(self.params.time)),
            "pi" => Ok(Number::float(PI)),
            "true" => Ok(Number::whole(true)),
            "false" => Ok(Number::whole(false)),
            _ => Err(self.params.unknown(name)),
        }
    }

    fn parameter(&mut self, name: &str, node: &Node) -> Result<Number> {
        let problem = match evaluate(node, self.params, self.depth, self.steps) {
            Ok(number) => return Ok(number),
            Err(problem) => problem,
        };

        // Only at the outermost level, or a parameter that refers to itself would be named at each.
        if self.depth > 1 {
            return Err(problem);
        }
        Err(problem.context(format!("`{name}` is \"{node}\", which is no number")))
    }

    /// Reads `token` if it comes next, and says whether it did.
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn expected(&self, what: &str) -> Problem {
        let rest = self.rest.trim();
        if rest.is_empty() {
            return problem!("the expression ends where {what} belongs");
        }

        let found: String = rest.chars().take(MOST_CHARACTERS_QUOTED).collect();
        problem!("the expression has `{found}` where {what} belongs")
    }
}

fn starts_number(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

/// In bytes, of the name that `text` starts with.
fn name_length(text: &str) -> usize {
    text.find(|character| !in_identifier(character))
        .unwrap_or(text.len())
}

/// In bytes, of what may be a number at the start of `text`.
fn number_length(text: &str) -> usize {
    let mut follows_exponent_mark = false;
    for (offset, character) in text.char_indices() {
        let belongs = match character {
            '0'..='9' | '.' | 'e' | 'E' => true,
            '+' | '-' => follows_exponent_mark,
            _ => false,
        };
        if !belongs {
            return offset;
        }
        follows_exponent_mark = matches!(character, 'e' | 'E');
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::seeded;

    fn text_node(text: &str) -> Node {
        Node::unplaced(Value::Text(text.to_owned()))
    }

    fn value(text: &str) -> Result<f64> {
        let mut params = Params::default();
        params.set("x", Node::unplaced(Value::Float(2.5)));
        params.set("twice", text_node("2 * x"));
        params.set("itself", text_node("itself + itself"));
        number(&text_node(text), &params)
    }

    #[test]
    fn follows_the_rules_of_arithmetic() {
        let expected = [
            ("1 + 2 * 3", 7.0),
            ("8 - 3 - 2", 3.0),
            ("7 / 2", 3.5),
            ("8 / 4 / 2", 1.0),
            ("2 * 3 ** 2", 18.0),
            ("-2 ^ 2", -4.0),
            ("2 ^ 3 ^ 2", 512.0),
            ("2 ^ -1", 0.5),
            ("round(x)", 3.0),
            ("round(-x)", -3.0),
            ("1e-1 * 10", 1.0),
            ("twice + 1", 6.0),
            ("x > 2 && !(x > 3)", 1.0),
            ("1 || 1 && 0", 1.0),
            ("3 > 2 > 1", 0.0),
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
            ("min(1)", "takes 2 arguments, not 1"),
            ("random(1, 2)", "one key"),
            ("1 / 0", "finite"),
            ("itself", "limit"),
            (&deep, "limit"),
        ];
        for (text, word) in expected {
            let message = value(text).unwrap_err().to_string();
            assert!(message.contains(word), "{text}");
        }
    }

    /// An expression and its value, worked out as it is built.
    #[derive(Clone, Debug)]
    struct WorkedExample {
        text: String,
        value: f64,
    }

    impl WorkedExample {
        fn new(text: String, value: f64) -> Self {
            Self { text, value }
        }

        /// Each way of joining two examples.
        fn combinations(left: Self, right: Self) -> Vec<Self> {
            let Self { text: a, value: x } = left;
            let Self { text: b, value: y } = right;
            vec![
                Self::new(format!("({a} + {b})"), x + y),
                Self::new(format!("({a}-{b})"), x - y),
                Self::new(format!("({a} * {b})"), x * y),
                Self::new(format!("max({a}, {b})"), x.max(y)),
            ]
        }
    }

    fn examples() -> impl Strategy<Value = WorkedExample> {
        let leaf =
            (-99i32..99).prop_map(|whole| WorkedExample::new(whole.to_string(), whole.into()));
        leaf.prop_recursive(5, 32, 2, |operand| {
            let operands = (operand.clone(), operand);
            operands.prop_flat_map(|(left, right)| {
                prop::sample::select(WorkedExample::combinations(left, right))
            })
        })
    }

    proptest! {
        #![proptest_config(seeded(512))]

        #[test]
        fn agrees_with_direct_arithmetic(example in examples()) {
            prop_assert_eq!(value(&example.text).unwrap(), example.value);
        }

        #[test]
        fn any_text_gives_a_finite_number_or_an_error(text in "[-+*/%^()<>=!&|,.$ 0-9eéx]{0,24}") {
            if let Ok(number) = value(&text) {
                prop_assert!(number.is_finite());
            }
        }
    }
}
