//! Matches the keys that a user wrote with those that a type has.

use crate::base::problem::{Problem, Result};
use crate::input::node::Node;

pub(crate) type Keys = &'static [&'static str];

/// Each spelling that is also accepted, and the key that it stands for.
pub(crate) const BRITISH_SPELLINGS: [(&str, &str); 4] = [
    ("colour", "color"),
    ("colours", "colors"),
    ("colour_write", "color_write"),
    ("centre", "center"),
];

/// Refuses the first key of a table that is in none of the groups.
pub(crate) fn check_keys(node: &Node, groups: &[Keys]) -> Result<()> {
    for entry in node.entries() {
        let is_known = groups
            .iter()
            .any(|keys| known_key(&entry.key, keys).is_some());
        if !is_known {
            let problem = Problem::unknown("key", &entry.key, groups.concat());
            return Err(problem.at(entry.key_span));
        }
    }
    Ok(())
}

/// The one of `keys` that `written` stands for.
pub(super) fn known_key(written: &str, keys: Keys) -> Option<&'static str> {
    let key = american_spelling(written);
    keys.iter().copied().find(|known| *known == key)
}

fn american_spelling(written: &str) -> &str {
    for (british, american) in BRITISH_SPELLINGS {
        if written == british {
            return american;
        }
    }
    written
}
