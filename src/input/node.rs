//! A TOML document in which every key and value knows where it was written.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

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
    pub(crate) fn parse(source: &Source) -> Result<Self> {
        let table = DeTable::parse(&source.text).map_err(|error| syntax_problem(source, &error))?;
        let value = from_table(table.into_inner()).map_err(|problem| source.locate(problem))?;
        let root = Self::unplaced(value);
        if source.is_lossy
            && let Some(span) = root.undecoded_text()
        {
            return Err(source.locate(
                problem!("this text is not UTF-8")
                    .at(span)
                    .help("save the file as UTF-8"),
            ));
        }
        Ok(root)
    }

    /// The first key or string in which a character was lost in decoding.
    fn undecoded_text(&self) -> Option<Span> {
        let is_damaged = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
        match &self.value {
            Value::Text(text) if is_damaged(text) => Some(self.span),
            Value::List(items) => items.iter().find_map(Self::undecoded_text),
            Value::Table(entries) => entries.iter().find_map(|entry| {
                if is_damaged(&entry.key) {
                    Some(entry.key_span)
                } else {
                    entry.node.undecoded_text()
                }
            }),
            _ => None,
        }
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
        if let Value::Table(entries) = &self.value {
            entries
        } else {
            &[]
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .iter()
            .find(|entry| entry.key == key)
            .map(|entry| &entry.node)
    }

    /// The entries of the table under `key`; none if it is absent.
    pub(crate) fn table(&self, key: &str) -> Result<&[Entry]> {
        match self.get(key) {
            None => Ok(&[]),
            Some(Self {
                value: Value::Table(entries),
                ..
            }) => Ok(entries),
            Some(other) => {
                Err(problem!("`{key}` must be a table, not {}", other.kind()).at(other.span))
            }
        }
    }

    /// The `[[key]]` tables; none if there are none.
    pub(crate) fn tables(&self, key: &str) -> Result<&[Self]> {
        match self.get(key) {
            None => Ok(&[]),
            Some(Self {
                value: Value::List(items),
                ..
            }) if items
                .iter()
                .all(|item| matches!(item.value, Value::Table(_))) =>
            {
                Ok(items)
            }
            Some(other) => Err(problem!("`{key}` must be a list of tables")
                .at(other.span)
                .help(format!(
                    "start each one with `[[{key}]]`, in double brackets"
                ))),
        }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    pub(crate) fn kind(&self) -> &'static str {
        match self.value {
            Value::Text(_) => "a string",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::Bool(_) => "a boolean",
            Value::List(_) => "an array",
            Value::Table(_) => "a table",
        }
    }

    /// Points a problem at the key it names in this table, or else at the table.
    pub(crate) fn blame(&self, mut problem: Problem) -> Problem {
        let named = problem.key.take().and_then(|key| self.get(key));
        problem.at(named.unwrap_or(self).span)
    }
}

/// As `--set` would take it.
impl std::fmt::Display for Node {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let nested = |node: &Self| {
            node.text().map_or_else(
                || node.to_string(),
                |text| toml::Value::from(text).to_string(),
            )
        };
        match &self.value {
            Value::Text(text) => f.write_str(text),
            Value::Integer(number) => write!(f, "{number}"),
            Value::Float(number) => write!(f, "{number:?}"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::List(items) => write!(
                f,
                "[{}]",
                items.iter().map(nested).collect::<Vec<_>>().join(", ")
            ),
            Value::Table(entries) => {
                let pair = |entry: &Entry| {
                    format!(
                        "{} = {}",
                        toml::Value::from(entry.key.as_str()),
                        nested(&entry.node)
                    )
                };
                write!(
                    f,
                    "{{ {} }}",
                    entries.iter().map(pair).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}

fn from_table(table: DeTable<'_>) -> Result<Value> {
    let mut entries = Vec::with_capacity(table.len());
    for (key, value) in table {
        entries.push(Entry {
            key_span: key.span().into(),
            key: key.into_inner().into_owned(),
            node: from_value(value)?,
        });
    }
    entries.sort_by_key(|entry| entry.key_span.start);
    Ok(Value::Table(entries))
}

fn from_value(value: Spanned<DeValue<'_>>) -> Result<Node> {
    let span = value.span().into();
    let too_large = || problem!("the number is too large").at(span);
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(digits) => Value::Integer(
            i64::from_str_radix(digits.as_str(), digits.radix()).map_err(|_| too_large())?,
        ),
        DeValue::Float(digits) => Value::Float(digits.as_str().parse().map_err(|_| too_large())?),
        DeValue::Boolean(flag) => Value::Bool(flag),
        DeValue::Datetime(_) => {
            return Err(problem!("a date is not a value here")
                .at(span)
                .help("put it in quotes"));
        }
        DeValue::Array(items) => {
            Value::List(items.into_iter().map(from_value).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => from_table(table)?,
    };
    Ok(Node { span, value })
}

fn syntax_problem(source: &Source, error: &toml::de::Error) -> Problem {
    let is_marker = |line: &&str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    let marker = source
        .text
        .lines()
        .find(is_marker)
        .and_then(|line| source.text.find(line));
    let location = source.location(
        marker
            .map(|at| at..at + 7)
            .or(error.span())
            .unwrap_or_default()
            .into(),
    );
    let invalid = problem!("invalid TOML: {}", error.message());
    let mut problem = if marker.is_some() {
        problem!("the file holds merge conflict markers")
            .help("finish the merge: keep one side and delete the markers")
    } else if location.text.contains(['“', '”', '‘', '’', '„']) {
        invalid.help("the line has curly quotes; TOML needs straight ones (\")")
    } else if location.text.contains(['−', '–', '—']) {
        invalid.help("the line has a typographic dash; TOML needs a plain minus (-)")
    } else if location
        .text
        .contains(['\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}'])
    {
        invalid
            .help("the line has a non-breaking or invisible space; type it again with plain spaces")
    } else if source.is_lossy && location.text.contains(char::REPLACEMENT_CHARACTER) {
        invalid.help("the line is not UTF-8; save the file as UTF-8")
    } else if location.text.starts_with("```") {
        invalid.help("delete the Markdown fences around the text")
    } else if location.text.contains('\\') {
        invalid.help(
            "a backslash in double quotes starts an escape; write paths with / or in single quotes",
        )
    } else if location.text.replace(' ', "").contains("=#") {
        invalid.help("a bare # starts a comment; put the colour in quotes")
    } else {
        invalid
    };
    problem.location = Some(Box::new(location));
    problem
}
