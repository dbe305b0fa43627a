//! Merges a case into the one that it extends.

use crate::input::node::{Entry, Node, Value};

/// The lists at the top level that are joined. Any other is replaced.
const JOINED_LISTS: [&str; 2] = ["draw", "expect"];

/// A texture has one of these, unless it is a render target.
const TEXTURE_SOURCES: [&str; 5] = ["file", "rows", "pattern", "of", "values"];

/// These say something of one file, and would silence every case that starts from it.
const NOT_INHERITED: [&str; 2] = ["skip", "xfail"];

pub(super) fn take(table: &mut Node, key: &str) -> Option<Node> {
    let Value::Table(entries) = &mut table.value else {
        return None;
    };
    let place = entries.iter().position(|entry| entry.key == key)?;
    Some(entries.remove(place).node)
}

/// Of two whole files.
pub(super) fn inherit(mut base: Node, mut own: Node) -> Node {
    for key in NOT_INHERITED {
        take(&mut base, key);
    }
    // The keys of one kind of camera mean nothing to another.
    if camera_kind(&own).is_some_and(|kind| camera_kind(&base).unwrap_or("pixel") != kind) {
        take(&mut base, "camera");
    }
    drop_replaced_textures(&mut base, &own);
    if let Value::Table(entries) = &mut own.value {
        for entry in entries {
            if JOINED_LISTS.contains(&entry.key.as_str()) {
                put_first(take(&mut base, &entry.key), &mut entry.node);
            }
        }
    }
    merged(base, own)
}

/// Nor do the keys of a texture from a file mean anything to a pattern of the same name.
fn drop_replaced_textures(base: &mut Node, own: &Node) {
    let Value::Table(sections) = &mut base.value else {
        return;
    };
    let Some(inherited) = sections.iter_mut().find(|section| section.key == "texture") else {
        return;
    };
    for texture in own.table("texture").unwrap_or_default() {
        let source = source_of(&texture.node);
        if source.is_some() && source != inherited.node.get(&texture.key).and_then(source_of) {
            take(&mut inherited.node, &texture.key);
        }
    }
}

fn source_of(texture: &Node) -> Option<&'static str> {
    TEXTURE_SOURCES
        .into_iter()
        .find(|key| texture.get(key).is_some())
}

fn camera_kind(root: &Node) -> Option<&str> {
    root.get("camera")?.get("kind")?.text()
}

/// What is no list is kept, so that it gets its error later.
fn put_first(inherited: Option<Node>, own: &mut Node) {
    let Some(inherited) = inherited else {
        return;
    };
    let Value::List(items) = &mut own.value else {
        return;
    };
    match inherited.value {
        Value::List(first) => drop(items.splice(..0, first)),
        _ => *own = inherited,
    }
}

/// Tables merge key by key. Any other value replaces the inherited one.
fn merged(base: Node, own: Node) -> Node {
    let span = own.span;
    let value = match (base.value, own.value) {
        (Value::Table(inherited), Value::Table(entries)) => {
            Value::Table(merged_entries(inherited, entries))
        }
        (_, value) => value,
    };
    Node { span, value }
}

fn merged_entries(mut entries: Vec<Entry>, own: Vec<Entry>) -> Vec<Entry> {
    for mut entry in own {
        match entries.iter().position(|old| old.key == entry.key) {
            Some(place) => {
                entry.node = merged(entries.remove(place).node, entry.node);
                entries.insert(place, entry);
            }
            None => entries.push(entry),
        }
    }
    entries
}
