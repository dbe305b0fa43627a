//! A parameter as text, for a program's argument or a shader's define. It keeps its type on the way.

use super::expression;
use super::node::Node;
use super::params::Params;
use crate::base::limits;

/// A date, a version, a price or a word of TOML's: text that only happens to be arithmetic too.
fn is_plain_text(text: &str) -> bool {
    let text = text.trim();
    let is_code = text
        .chars()
        .all(|c| c.is_ascii_digit() || ".-+/$".contains(c));
    is_code || text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok()
}

/// Such as `1/4` or `10-3`, which is text unless a number is expected.
pub(crate) fn is_one_operation(text: &str) -> bool {
    let sides = text.trim_start_matches('-').split_once(['/', '-', '+']);
    sides.is_some_and(|(left, right)| left.parse::<f64>().is_ok() && right.parse::<f64>().is_ok())
}

/// Whether the node is a string that is no expression.
pub(crate) fn is_text(node: &Node, params: &Params) -> bool {
    let node = named(node, params);
    node.text()
        .is_some_and(|text| is_plain_text(text) || value_of(node, params).is_none())
}

/// Trying an expression must not use up a random number.
fn value_of(node: &Node, params: &Params) -> Option<f64> {
    expression::number(node, &params.clone()).ok()
}

/// The value behind `"$name"`, or behind an expression that is only a name.
fn named<'a>(mut node: &'a Node, params: &'a Params) -> &'a Node {
    for _ in 0..limits::EXPRESSION_DEPTH {
        let Some(text) = node.text().map(str::trim) else {
            break;
        };
        let name = text.strip_prefix('$');
        let Some(other) = params.get(name.unwrap_or(text)) else {
            break;
        };
        if name.is_none() && value_of(node, params).is_none() {
            break;
        }
        node = other;
    }
    node
}

/// An expression gives its value, and anything else is as it was written.
pub(crate) fn for_program(node: &Node, params: &Params) -> String {
    let node = named(node, params);
    let is_expression = node.text().is_some_and(|text| !is_plain_text(text));
    match value_of(node, params) {
        Some(value) if is_expression => value.to_string(),
        _ => node.to_string(),
    }
}

/// A float has its decimal point even where its value is whole, since the shader's types depend on it.
pub(crate) fn for_shader(node: &Node, params: &Params) -> String {
    if node.text().is_none() {
        return node.to_string();
    }
    match expression::typed_number(node, params) {
        Ok(number) if number.is_float => format!("{:?}", number.value),
        Ok(number) => number.value.to_string(),
        Err(_) => node.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::node::Value;

    fn text(text: &str) -> Node {
        Node::unplaced(Value::Text(text.to_owned()))
    }

    fn params() -> Params {
        let mut params = Params::default();
        params.set("level", Node::unplaced(Value::Integer(100)));
        params.set("gain", Node::unplaced(Value::Float(0.5)));
        params.set("day", text("2024-01-05"));
        params.set("title", text("hello"));
        params
    }

    #[test]
    fn a_program_gets_text_as_written_and_expressions_evaluated() {
        for same in [
            "2024-01-05",
            "1.10",
            "007",
            "12e45",
            "16/9",
            "+49-30-1234",
            "$5.90",
            "true",
            "a b",
            "title",
        ] {
            assert_eq!(for_program(&text(same), &params()), same);
        }
        for (written, sent) in [
            ("level * 2", "200"),
            ("1 / 4", "0.25"),
            ("2*3", "6"),
            ("day", "2024-01-05"),
            ("$title", "hello"),
        ] {
            assert_eq!(for_program(&text(written), &params()), sent);
        }
    }

    #[test]
    fn a_shader_gets_a_float_wherever_a_float_went_in() {
        let expected = [
            ("gain * 2", "1.0"),
            ("1.0", "1.0"),
            ("sin(90)", "1.0"),
            ("level / 4", "25"),
            ("level / 8", "12.5"),
            ("round(gain * 4)", "2"),
            ("if(gain > 0.1, 2, 3)", "2"),
            ("vec2(1.0)", "vec2(1.0)"),
        ];
        for (written, defined) in expected {
            assert_eq!(for_shader(&text(written), &params()), defined);
        }
    }
}
