//! The named values that expressions read.

use std::cell::Cell;
use std::ops::Range;

use super::node::{Node, Value};
use super::source::Source;
use super::spelling;
use crate::base::problem::{Problem, Result, Span, problem};
use crate::results::Setting;

/// Where the `random()` calls of overrides are numbered from: far beyond the number of any other call.
const FIRST_OVERRIDE_CALL: u64 = 1 << 62;

/// Each parameter has this many of those numbers to itself.
const CALLS_PER_PARAMETER: u64 = 1 << 32;

/// Stands in the place of the frame for a random number with a key. No real frame has this number.
const ANY_FRAME: u64 = u64::MAX;

/// A value from the command line, as TOML would read it, or else as a string.
pub(crate) fn parse_value(text: &str) -> Node {
    let text = text.trim();

    // Rust also takes numbers that TOML refuses, such as `.5` and `007`.
    if let Ok(whole) = text.parse() {
        return Node::unplaced(Value::Integer(whole));
    }
    if let Ok(float) = text.parse() {
        return Node::unplaced(Value::Float(float));
    }

    match parse_toml_value(text) {
        Some(node) => node,
        None => Node::unplaced(Value::Text(text.to_owned())),
    }
}

fn parse_toml_value(text: &str) -> Option<Node> {
    let source = Source {
        path: "--set".into(),
        text: format!("value = {text}"),
        is_lossy: false,
    };
    let document = Node::parse(&source).ok()?;
    let mut node = document.get("value")?.clone();

    // The spans would be taken for places in the case's file.
    node.change_spans(&|_| Span::default());
    Some(node)
}

#[derive(Clone, Debug)]
struct NamedValue {
    name: String,
    node: Node,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Params {
    /// In the order declared.
    values: Vec<NamedValue>,
    pub seed: u64,
    pub frame: u32,
    pub time: f64,
    /// Counts calls of `random()`, so that each gets a number of its own.
    random_calls: Cell<u64>,
}

impl Params {
    /// Declares a parameter, or gives it another value of the type that it has.
    pub(crate) fn set(&mut self, name: &str, mut node: Node) {
        let Some(old) = self.values.iter_mut().find(|value| value.name == name) else {
            let name = name.to_owned();
            self.values.push(NamedValue { name, node });
            return;
        };

        node.value = in_type_of(&old.node.value, node.value);
        old.node = node;
    }

    /// Text stays text when it is given a value that looks like a number, such as the version `1.10`.
    pub(crate) fn apply(&mut self, setting: &Setting) {
        let mut node = parse_value(&setting.value);

        let is_number = matches!(node.value, Value::Integer(_) | Value::Float(_));
        if is_number && self.holds_text(&setting.name) {
            node.value = Value::Text(setting.value.trim().to_owned());
        }
        self.set(&setting.name, node);
    }

    fn holds_text(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|node| spelling::is_text(node, self))
    }

    /// Draws the numbers of the parameters' `random()` calls now, so that every use sees the same.
    pub(crate) fn fix_random_values(&mut self) {
        // Taken out, since `random` borrows the whole of `self`.
        let mut values = std::mem::take(&mut self.values);
        for value in &mut values {
            fix_random_calls(&mut value.node, &mut || self.random(None));
        }
        self.values = values;
    }

    /// Likewise for values that replaced others. They leave every other number of the frame as it is.
    pub(crate) fn fix_random_overrides(&mut self) {
        for (place, value) in self.values.iter_mut().enumerate() {
            let mut call = FIRST_OVERRIDE_CALL + place as u64 * CALLS_PER_PARAMETER;
            fix_random_calls(&mut value.node, &mut || {
                call += 1;
                unit_hash([self.seed, self.frame.into(), call])
            });
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        let value = self.values.iter().find(|value| value.name == name)?;
        Some(&value.node)
    }

    /// As [`Self::get`], for a name that must be known.
    pub(crate) fn lookup(&self, name: &str) -> Result<&Node> {
        self.get(name).ok_or_else(|| self.unknown(name))
    }

    /// The error for a name that is no parameter.
    pub(super) fn unknown(&self, name: &str) -> Problem {
        if self.values.is_empty() {
            return problem!("unknown parameter `{name}`").help("declare it under [params]");
        }

        let known = self.values.iter().map(|value| &value.name);
        Problem::unknown("parameter", name, known)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.values
            .iter()
            .map(|value| (value.name.as_str(), &value.node))
    }

    /// The parameter that a `"$name"` string stands for; any other node stands for itself.
    pub(crate) fn substitute<'a>(&'a self, node: &'a Node) -> Result<&'a Node> {
        if let Some(text) = node.text()
            && let Some(name) = text.strip_prefix('$')
            && is_identifier(name)
        {
            return self.lookup(name).map_err(|problem| problem.at(node.span));
        }
        Ok(node)
    }

    /// From 0 up to 1. With a key it depends on that and the seed alone.
    pub(crate) fn random(&self, key: Option<f64>) -> f64 {
        if let Some(key) = key {
            return unit_hash([self.seed, ANY_FRAME, key.to_bits()]);
        }

        let call = self.random_calls.get();
        self.random_calls.set(call + 1);
        unit_hash([self.seed, self.frame.into(), call])
    }
}

/// A float stays a float when it is given a whole value, and a number stays one when it is given `1/4`.
fn in_type_of(old: &Value, new: Value) -> Value {
    let was_float = matches!(old, Value::Float(_));
    let was_number = was_float || matches!(old, Value::Integer(_));
    match new {
        Value::Integer(whole) if was_float => Value::Float(whole as f64),
        // In brackets it cannot be taken for plain text.
        Value::Text(text) if was_number && spelling::is_one_operation(&text) => {
            Value::Text(format!("({text})"))
        }
        other => other,
    }
}

/// Writes a number in place of each `random()`.
fn fix_random_calls(node: &mut Node, next: &mut dyn FnMut() -> f64) {
    match &mut node.value {
        Value::Text(text) => {
            while let Some(call) = find_random_call(text) {
                let number = next();
                text.replace_range(call, &format!("({number:?})"));
            }
        }
        Value::List(items) => {
            for item in items {
                fix_random_calls(item, next);
            }
        }
        Value::Table(entries) => {
            for entry in entries {
                fix_random_calls(&mut entry.node, next);
            }
        }
        _ => {}
    }
}

/// The first `random()` that has no key.
fn find_random_call(text: &str) -> Option<Range<usize>> {
    for (start, name) in text.match_indices("random") {
        let ends_longer_name = text[..start].ends_with(in_identifier);
        if ends_longer_name {
            continue;
        }

        if let Some(rest) = after_empty_brackets(&text[start + name.len()..]) {
            let end = text.len() - rest.len();
            return Some(start..end);
        }
    }
    None
}

fn after_empty_brackets(text: &str) -> Option<&str> {
    let inside = text.trim_start().strip_prefix('(')?;
    inside.trim_start().strip_prefix(')')
}

/// A number from 0 up to 1 that is the same on every platform and in every release.
pub(crate) fn unit_hash(words: [u64; 3]) -> f64 {
    let hash = blake3::hash(words.map(u64::to_le_bytes).as_flattened());
    let (hash_words, _) = hash.as_bytes().as_chunks();
    let bits = u64::from_le_bytes(hash_words[0]);

    // Only as many bits as a float holds exactly, or rounding could reach 1.
    let numerator = bits >> (u64::BITS - f64::MANTISSA_DIGITS);
    let denominator = 1u64 << f64::MANTISSA_DIGITS;
    numerator as f64 / denominator as f64
}

pub(crate) fn in_identifier(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(starts_identifier) && name.chars().all(in_identifier)
}

fn starts_identifier(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}
