//! Whether anything reads a parameter, so that sweeping it can change a frame.

use crate::case::Case;
use crate::case::suite::config::Config;
use crate::input::node::{Node, Value};
use crate::input::params::in_identifier;

/// To be named under these keys is not to be read.
const KEYS_THAT_READ_NOTHING: [&str; 3] = ["description", "sweep", "permutations"];

pub(super) fn is_used(case: &Case, name: &str) -> bool {
    is_named(case, name) || asks_a_server(case)
}

pub(in crate::case) fn is_named(case: &Case, name: &str) -> bool {
    is_in_case(case, name) || is_in_a_command(&case.suite().config, name)
}

/// A renderer that stays alive is sent every parameter.
pub(in crate::case) fn asks_a_server(case: &Case) -> bool {
    let mut renderers = case.suite().config.renderer.iter();
    renderers.any(|(name, keys)| keys.serve && names_renderer(case, name))
}

fn names_renderer(case: &Case, name: &str) -> bool {
    let tables = case.expects().iter().chain([&case.root]);
    let mut named = tables.filter_map(|table| table.get("renderer")?.text());
    // A parameter may stand for any of them.
    named.any(|written| written == name || written.starts_with('$'))
}

fn is_in_case(case: &Case, name: &str) -> bool {
    case.root
        .entries()
        .iter()
        .filter(|entry| !KEYS_THAT_READ_NOTHING.contains(&entry.key.as_str()))
        .any(|entry| mentions(&entry.node, name))
}

fn mentions(node: &Node, name: &str) -> bool {
    match &node.value {
        Value::Text(text) => text
            .split(|character| !in_identifier(character))
            .any(|word| word == name),
        Value::List(items) => items.iter().any(|item| mentions(item, name)),
        Value::Table(entries) => entries.iter().any(|entry| mentions(&entry.node, name)),
        Value::Integer(_) | Value::Float(_) | Value::Bool(_) => false,
    }
}

fn is_in_a_command(config: &Config, name: &str) -> bool {
    let plain = format!("{{{name}}}");
    let formatted = format!("{{{name}:");

    for renderer in config.renderer.values() {
        for argument in renderer.command.iter().chain(renderer.env.values()) {
            if argument.0.contains(&plain) || argument.0.contains(&formatted) {
                return true;
            }
        }
    }
    false
}
