//! The named values that expressions read.

use std::cell::Cell;

use serde::{Deserialize, Serialize};

use super::node::{Node, Value};
use super::source::Source;
use crate::problem::{Problem, Result};

/// One `name=value` from `--set`, a sweep or a bundle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    pub name: String,
    pub value: String,
}

impl Setting {
    /// The value as TOML would read it, or else as a string.
    pub(crate) fn node(&self) -> Node {
        let text = self.value.trim();
        let as_toml = || {
            let source = Source { path: "--set".into(), text: format!("value = {text}") };
            Node::parse(&source).ok()?.get("value").cloned().map(forget_spans)
        };
        let number = text.parse().map(Value::Integer).or_else(|_| text.parse().map(Value::Float));
        number.ok().map(Node::unplaced).or_else(as_toml).unwrap_or_else(|| Node::unplaced(Value::Text(text.to_owned())))
    }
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

impl std::str::FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() && !value.trim().is_empty() => {
                Ok(Self { name: name.trim().to_owned(), value: value.trim().replace('−', "-") })
            }
            _ => Err("write it as name=value".to_owned()),
        }
    }
}

impl std::fmt::Display for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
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
    pub(crate) fn set(&mut self, name: &str, node: Node) {
        match self.values.iter_mut().find(|(known, _)| known == name) {
            Some((_, value)) => *value = node,
            None => self.values.push((name.to_owned(), node)),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Node> {
        self.values.iter().find(|(known, _)| known == name).map(|(_, node)| node)
    }

    pub(crate) fn lookup(&self, name: &str) -> Result<&Node> {
        self.get(name).ok_or_else(|| match self.values.is_empty() {
            true => Problem::new(format!("unknown parameter `{name}`")).help("declare it under [params]"),
            false => Problem::unknown("parameter", name, self.iter().map(|(name, _)| name)),
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.values.iter().map(|(name, node)| (name.as_str(), node))
    }

    /// The parameter that a `"$name"` string stands for; any other node stands for itself.
    pub(crate) fn substitute<'a>(&'a self, node: &'a Node) -> Result<&'a Node> {
        match node.text().and_then(|text| text.strip_prefix('$')).filter(|name| is_identifier(name)) {
            Some(name) => self.lookup(name).map_err(|problem| problem.at(node.span)),
            None => Ok(node),
        }
    }

    /// From 0 up to 1. With a key it depends on that and the seed alone.
    pub(crate) fn random(&self, key: Option<f64>) -> f64 {
        let words = match key {
            Some(key) => [self.seed, u64::MAX, key.to_bits()],
            None => [self.seed, self.frame.into(), self.draws.replace(self.draws.get() + 1)],
        };
        unit_hash(words)
    }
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
