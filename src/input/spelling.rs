//! A parameter as text, for a program's argument or a shader's define. It keeps its type on the way.

use super::expression;
use super::node::{Node, Value};
use super::params::Params;
use crate::base::limits;

/// A date, a version, a price or a word of TOML's: text that only happens to be arithmetic too.
fn is_plain_text(text: &str) -> bool {
    let text = text.trim();
    let is_code = text.chars().all(is_found_in_codes);
    let is_boolean = text.parse::<bool>().is_ok();
    is_code || is_number(text) || is_boolean
}

/// Dates, versions, prices and telephone numbers are made of these.
fn is_found_in_codes(character: char) -> bool {
    character.is_ascii_digit() || ".-+/$".contains(character)
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

/// Such as `1/4` or `10-3`, which is text unless a number is expected.
pub(crate) fn is_one_operation(text: &str) -> bool {
    let unsigned = text.trim_start_matches('-');
    let Some((left, right)) = unsigned.split_once(['/', '-', '+']) else {
        return false;
    };
    is_number(left) && is_number(right)
}

/// Whether the node is a string that is no expression.
pub(crate) fn is_text(node: &Node, params: &Params) -> bool {
    let node = follow_names(node, params);
    let Some(text) = node.text() else {
        return false;
    };
    is_plain_text(text) || value_of(node, params).is_none()
}

fn value_of(node: &Node, params: &Params) -> Option<f64> {
    // Trying an expression must not use up a random number.
    let scratch = params.clone();
    expression::number(node, &scratch).ok()
}

/// The value behind `"$name"`, or behind an expression that is only a name.
fn follow_names<'a>(mut node: &'a Node, params: &'a Params) -> &'a Node {
    // Bounded, since parameters may name each other in a ring.
    for _ in 0..limits::EXPRESSION_DEPTH {
        let Some(named) = named_parameter(node, params) else {
            break;
        };
        node = named;
    }
    node
}

fn named_parameter<'a>(node: &Node, params: &'a Params) -> Option<&'a Node> {
    let text = node.text()?.trim();
    if let Some(name) = text.strip_prefix('$') {
        return params.get(name);
    }

    // Without a `$`, a name that gives no number is just a word.
    let named = params.get(text)?;
    value_of(node, params)?;
    Some(named)
}

/// An expression gives its value, and anything else is as it was written.
pub(crate) fn for_program(node: &Node, params: &Params) -> String {
    let node = follow_names(node, params);
    if let Some(text) = node.text()
        && !is_plain_text(text)
        && let Some(value) = value_of(node, params)
    {
        return value.to_string();
    }
    node.to_string()
}

/// As [`for_program`], in the JSON type that it has in the case.
pub(crate) fn for_json(node: &Node, params: &Params) -> serde_json::Value {
    json_within(node, params, limits::EXPRESSION_DEPTH)
}

/// `depth` is halved at each level, which soon ends a ring of lists that name each other.
fn json_within(node: &Node, params: &Params, depth: usize) -> serde_json::Value {
    let node = if depth > 0 {
        follow_names(node, params)
    } else {
        node
    };
    let inner = |node| json_within(node, params, depth / 2);
    match &node.value {
        Value::Integer(whole) => (*whole).into(),
        Value::Float(float) => (*float).into(),
        Value::Bool(flag) => (*flag).into(),
        Value::List(items) => items.iter().map(inner).collect(),
        Value::Table(entries) => entries
            .iter()
            .map(|entry| (entry.key.clone(), inner(&entry.node)))
            .collect(),
        Value::Text(text) if is_plain_text(text) => text.as_str().into(),
        Value::Text(text) => json_number(node, params).unwrap_or_else(|| text.as_str().into()),
    }
}

/// An expression's value. It is whole if it comes out so from whole numbers alone.
fn json_number(node: &Node, params: &Params) -> Option<serde_json::Value> {
    let value = value_of(node, params)?;
    let is_of_floats = expression::typed_number(node, &params.clone())
        .ok()?
        .is_float;
    let whole = value as i64;
    if is_of_floats || whole as f64 != value {
        Some(value.into())
    } else {
        Some(whole.into())
    }
}

/// A float has its decimal point even where its value is whole, since the shader's types depend on it.
pub(crate) fn for_shader(node: &Node, params: &Params) -> String {
    if node.text().is_none() {
        return node.to_string();
    }

    // What is no expression of ours may be one of the shader's, such as `vec2(1.0)`.
    let Ok(number) = expression::typed_number(node, params) else {
        return node.to_string();
    };

    if number.is_float {
        format!("{:?}", number.value)
    } else {
        number.value.to_string()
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
    fn a_program_gets_text_as_written() {
        let texts = [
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
        ];
        for same in texts {
            assert_eq!(for_program(&text(same), &params()), same);
        }
    }

    #[test]
    fn a_program_gets_expressions_evaluated() {
        let expected = [
            ("level * 2", "200"),
            ("1 / 4", "0.25"),
            ("2*3", "6"),
            ("day", "2024-01-05"),
            ("$title", "hello"),
        ];
        for (written, sent) in expected {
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
