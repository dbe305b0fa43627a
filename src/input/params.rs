//! The named values that expressions read.

use std::cell::Cell;

use super::node::{Node, Value};
use super::source::Source;
use super::spelling;
use crate::base::problem::{Problem, Result};
use crate::results::Setting;

/// A value from the command line, as TOML would read it, or else as a string.
pub(crate) fn parse_value(text: &str) -> Node {
    let text = text.trim();
    let as_toml = || {
        let source = Source {
            path: "--set".into(),
            text: format!("value = {text}"),
            is_lossy: false,
        };
        Node::parse(&source)
            .ok()?
            .get("value")
            .cloned()
            .map(forget_spans)
    };
    let number = text
        .parse()
        .map(Value::Integer)
        .or_else(|_| text.parse().map(Value::Float));
    number
        .ok()
        .map(Node::unplaced)
        .or_else(as_toml)
        .unwrap_or_else(|| Node::unplaced(Value::Text(text.to_owned())))
}

fn forget_spans(node: Node) -> Node {
    Node::unplaced(match node.value {
        Value::List(items) => Value::List(items.into_iter().map(forget_spans).collect()),
        Value::Table(entries) => {
            let forget = |entry: super::node::Entry| super::node::Entry {
                key: entry.key,
                key_span: Default::default(),
                node: forget_spans(entry.node),
            };
            Value::Table(entries.into_iter().map(forget).collect())
        }
        other => other,
    })
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Params {
    values: Vec<(String, Node)>,
    pub seed: u64,
    pub frame: u32,
    pub time: f64,
    /// Counts calls of `random()`, so that each gets a number of its own.
    draws: Cell<u64>,
}

impl Params {
    /// A float stays a float when it is given a whole value, and a number stays one when it is given `1/4`.
    pub(crate) fn set(&mut self, name: &str, mut node: Node) {
        let Some((_, old)) = self.values.iter_mut().find(|(known, _)| known == name) else {
            self.values.push((name.to_owned(), node));
            return;
        };
        match (&old.value, &node.value) {
            (Value::Float(_), Value::Integer(whole)) => node.value = Value::Float(*whole as f64),
            (Value::Float(_) | Value::Integer(_), Value::Text(text))
                if spelling::is_one_operation(text) =>
            {
                node.value = Value::Text(format!("({text})"));
            }
            _ => {}
        }
        *old = node;
    }

    /// Text stays text when it is given a value that looks like a number, such as the version `1.10`.
    pub(crate) fn apply(&mut self, setting: &Setting) {
        let mut node = parse_value(&setting.value);
        let is_number = matches!(node.value, Value::Integer(_) | Value::Float(_));
        if is_number
            && self
                .get(&setting.name)
                .is_some_and(|old| spelling::is_text(old, self))
        {
            node.value = Value::Text(setting.value.trim().to_owned());
        }
        self.set(&setting.name, node);
    }

    /// Draws the numbers of the parameters' `random()` calls now, so that every use sees the same.
    pub(crate) fn fix_random_values(&mut self) {
        let mut values = std::mem::take(&mut self.values);
        for (_, node) in &mut values {
            fix_random_calls(node, &mut || self.random(None));
        }
        self.values = values;
    }

    /// Likewise for values that replaced others. They leave every other number of the frame as it is.
    pub(crate) fn fix_random_overrides(&mut self) {
        /// Far beyond the number of any other call.
        const FIRST_CALL: u64 = 1 << 62;
        const CALLS_A_PARAMETER: u64 = 1 << 32;
        for (place, (_, node)) in (0..).zip(&mut self.values) {
            let mut call = FIRST_CALL + place * CALLS_A_PARAMETER;
            fix_random_calls(node, &mut || {
                call += 1;
                unit_hash([self.seed, self.frame.into(), call])
            });
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        self.values
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, node)| node)
    }

    pub(crate) fn lookup(&self, name: &str) -> Result<&Node> {
        self.get(name).ok_or_else(|| match self.values.is_empty() {
            true => Problem::new(format!("unknown parameter `{name}`"))
                .help("declare it under [params]"),
            false => Problem::unknown("parameter", name, self.iter().map(|(name, _)| name)),
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.values.iter().map(|(name, node)| (name.as_str(), node))
    }

    /// The parameter that a `"$name"` string stands for; any other node stands for itself.
    pub(crate) fn substitute<'a>(&'a self, node: &'a Node) -> Result<&'a Node> {
        match node
            .text()
            .and_then(|text| text.strip_prefix('$'))
            .filter(|name| is_identifier(name))
        {
            Some(name) => self.lookup(name).map_err(|problem| problem.at(node.span)),
            None => Ok(node),
        }
    }

    /// From 0 up to 1. With a key it depends on that and the seed alone.
    pub(crate) fn random(&self, key: Option<f64>) -> f64 {
        let words = match key {
            Some(key) => [self.seed, u64::MAX, key.to_bits()],
            None => [
                self.seed,
                self.frame.into(),
                self.draws.replace(self.draws.get() + 1),
            ],
        };
        unit_hash(words)
    }
}

/// Writes a number in place of each `random()`.
fn fix_random_calls(node: &mut Node, next: &mut dyn FnMut() -> f64) {
    match &mut node.value {
        Value::Text(text) => {
            while let Some(call) = find_random_call(text) {
                text.replace_range(call, &format!("({:?})", next()));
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

fn find_random_call(text: &str) -> Option<std::ops::Range<usize>> {
    text.match_indices("random").find_map(|(start, name)| {
        if text[..start].ends_with(in_identifier) {
            return None;
        }
        let inside = text[start + name.len()..].trim_start().strip_prefix('(')?;
        let rest = inside.trim_start().strip_prefix(')')?;
        Some(start..text.len() - rest.len())
    })
}

/// A number from 0 up to 1 that is the same on every platform and in every release.
pub(crate) fn unit_hash(words: [u64; 3]) -> f64 {
    let hash = blake3::hash(words.map(u64::to_le_bytes).as_flattened());
    let bits = u64::from_le_bytes(hash.as_bytes().as_chunks().0[0]);
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

pub(crate) fn in_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_') && name.chars().all(in_identifier)
}
