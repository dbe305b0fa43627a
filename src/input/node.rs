//! A TOML document in which every key and value knows where it was written.

use std::fmt;

use super::parse;
use super::source::Source;
use crate::base::problem::{Problem, Result, Span, problem};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Integer(i64),
    Float(f64),
    Bool(bool),
    List(Vec<Node>),
    /// In the order written.
    Table(Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Node {
    /// The table at the top of a TOML file.
    pub(crate) fn parse(source: &Source) -> Result<Self> {
        parse::document(source)
    }

    /// A value that stands in no file, such as one from the command line.
    pub(crate) fn unplaced(value: Value) -> Self {
        Self {
            span: Span::default(),
            value,
        }
    }

    /// Empty unless this is a table.
    pub(crate) fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Table(entries) => entries,
            _ => &[],
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        let entry = self.entries().iter().find(|entry| entry.key == key)?;
        Some(&entry.node)
    }

    /// The entries of the table under `key`; none if it is absent.
    pub(crate) fn table(&self, key: &str) -> Result<&[Entry]> {
        let Some(node) = self.get(key) else {
            return Ok(&[]);
        };
        let Value::Table(entries) = &node.value else {
            return Err(problem!("`{key}` must be a table, not {}", node.kind()).at(node.span));
        };
        Ok(entries)
    }

    /// The `[[key]]` tables; none if there are none.
    pub(crate) fn tables(&self, key: &str) -> Result<&[Self]> {
        let Some(node) = self.get(key) else {
            return Ok(&[]);
        };
        if let Value::List(items) = &node.value
            && items.iter().all(Self::is_table)
        {
            return Ok(items);
        }

        let problem = problem!("`{key}` must be a list of tables");
        let help = format!("start each one with `[[{key}]]`, in double brackets");
        Err(problem.at(node.span).help(help))
    }

    fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// `None` unless this is a string.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// What it is, for a message.
    pub(crate) fn kind(&self) -> &'static str {
        match self.value {
            Value::Text(_) => "a string",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::Bool(_) => "a boolean",
            Value::List(_) => "an array",
            Value::Table(_) => "a table",
        }
    }

    /// Its own, and those of all that it holds.
    pub(crate) fn change_spans(&mut self, change: &dyn Fn(Span) -> Span) {
        self.span = change(self.span);
        match &mut self.value {
            Value::List(items) => {
                for item in items {
                    item.change_spans(change);
                }
            }
            Value::Table(entries) => {
                for entry in entries {
                    entry.key_span = change(entry.key_span);
                    entry.node.change_spans(change);
                }
            }
            _ => {}
        }
    }

    /// Points a problem at the key it names in this table, or else at the table.
    pub(crate) fn blame(&self, mut problem: Problem) -> Problem {
        let named = problem.key.take().and_then(|key| self.get(key));
        let culprit = named.unwrap_or(self);
        problem.at(culprit.span)
    }
}

/// As `--set` would take it.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Text(text) => f.write_str(text),
            Value::Integer(number) => write!(f, "{number}"),
            // `Debug` keeps the decimal point of a whole number.
            Value::Float(number) => write!(f, "{number:?}"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::List(items) => {
                let items: Vec<String> = items.iter().map(spell_nested).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Value::Table(entries) => {
                let entries: Vec<String> = entries.iter().map(spell_entry).collect();
                write!(f, "{{ {} }}", entries.join(", "))
            }
        }
    }
}

/// Inside an array or a table, a string needs its quotes.
fn spell_nested(node: &Node) -> String {
    match node.text() {
        Some(text) => quoted(text),
        None => node.to_string(),
    }
}

fn spell_entry(entry: &Entry) -> String {
    format!("{} = {}", quoted(&entry.key), spell_nested(&entry.node))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
