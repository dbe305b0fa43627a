//! TOML text to nodes, with help for the mistakes that editors and pasting bring.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Entry, Node, Value};
use super::source::Source;
use crate::base::problem::{Problem, Result, Span, problem};

const CONFLICT_START: &str = "<<<<<<<";
const CONFLICT_END: &str = ">>>>>>>";

const CURLY_QUOTES: [char; 5] = ['“', '”', '‘', '’', '„'];
const TYPOGRAPHIC_DASHES: [char; 3] = ['−', '–', '—'];
const UNUSUAL_SPACES: [char; 5] = ['\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}'];

pub(super) fn document(source: &Source) -> Result<Node> {
    let table = DeTable::parse(&source.text).map_err(|error| syntax_problem(source, &error))?;
    let value = from_table(table.into_inner()).map_err(|problem| source.locate(problem))?;
    let root = Node::unplaced(value);

    if source.is_lossy
        && let Some(span) = first_damaged_text(&root)
    {
        let problem = problem!("this text is not UTF-8").help("save the file as UTF-8");
        return Err(source.locate(problem.at(span)));
    }
    Ok(root)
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

    // The parser's table does not keep the order in which they were written.
    entries.sort_by_key(|entry| entry.key_span.start);
    Ok(Value::Table(entries))
}

fn from_value(value: Spanned<DeValue<'_>>) -> Result<Node> {
    let span = value.span().into();
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(text.into_owned()),
        DeValue::Integer(digits) => {
            let parsed = i64::from_str_radix(digits.as_str(), digits.radix());
            Value::Integer(parsed.map_err(|_| too_large(span))?)
        }
        DeValue::Float(digits) => {
            let parsed = digits.as_str().parse();
            Value::Float(parsed.map_err(|_| too_large(span))?)
        }
        DeValue::Boolean(flag) => Value::Bool(flag),
        DeValue::Datetime(_) => {
            let problem = problem!("a date is not a value here").help("put it in quotes");
            return Err(problem.at(span));
        }
        DeValue::Array(items) => {
            let nodes: Result<Vec<Node>> = items.into_iter().map(from_value).collect();
            Value::List(nodes?)
        }
        DeValue::Table(table) => from_table(table)?,
    };
    Ok(Node { span, value })
}

fn too_large(span: Span) -> Problem {
    problem!("the number is too large").at(span)
}

/// Whether a character was lost in decoding.
fn is_damaged(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// It may be a key or a string.
fn first_damaged_text(node: &Node) -> Option<Span> {
    match &node.value {
        Value::Text(text) if is_damaged(text) => Some(node.span),
        Value::List(items) => items.iter().find_map(first_damaged_text),
        Value::Table(entries) => entries.iter().find_map(first_damaged_text_in_entry),
        _ => None,
    }
}

fn first_damaged_text_in_entry(entry: &Entry) -> Option<Span> {
    if is_damaged(&entry.key) {
        return Some(entry.key_span);
    }
    first_damaged_text(&entry.node)
}

fn syntax_problem(source: &Source, error: &toml::de::Error) -> Problem {
    if let Some(marker) = first_conflict_marker(&source.text) {
        let mut problem = problem!("the file holds merge conflict markers")
            .help("finish the merge: keep one side and delete the markers");
        problem.location = Some(Box::new(source.location(marker)));
        return problem;
    }

    // `Problem::at` would drop an empty span at the very start, so the location is set here.
    let span = error.span().unwrap_or_default();
    let location = source.location(span.into());

    let mut problem = problem!("invalid TOML: {}", error.message());
    if let Some(help) = likely_mistake(&location.text, source) {
        problem = problem.help(help);
    }
    problem.location = Some(Box::new(location));
    problem
}

fn first_conflict_marker(text: &str) -> Option<Span> {
    let line = text
        .lines()
        .find(|line| line.starts_with(CONFLICT_START) || line.starts_with(CONFLICT_END))?;
    let start = text.find(line)?;
    Some(Span {
        start,
        end: start + CONFLICT_START.len(),
    })
}

/// Help for a line of `source` that the parser refused.
fn likely_mistake(line: &str, source: &Source) -> Option<&'static str> {
    if line.contains(CURLY_QUOTES) {
        return Some("the line has curly quotes; TOML needs straight ones (\")");
    }
    if line.contains(TYPOGRAPHIC_DASHES) {
        return Some("the line has a typographic dash; TOML needs a plain minus (-)");
    }
    if line.contains(UNUSUAL_SPACES) {
        return Some(
            "the line has a non-breaking or invisible space; type it again with plain spaces",
        );
    }
    if source.is_lossy && is_damaged(line) {
        return Some("the line is not UTF-8; save the file as UTF-8");
    }
    if line.starts_with("```") {
        return Some("delete the Markdown fences around the text");
    }
    if line.contains('\\') {
        return Some(
            "a backslash in double quotes starts an escape; write paths with / or in single quotes",
        );
    }
    if line.replace(' ', "").contains("=#") {
        return Some("a bare # starts a comment; put the colour in quotes");
    }
    None
}
