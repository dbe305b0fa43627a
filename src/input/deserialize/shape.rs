//! Chooses an enum's variant by the shape of the value, which keeps the messages that
//! `serde(untagged)` would lose.
//!
//! Serde tells a deserializer nothing of a variant but its name, so an enum asks for this by giving
//! its variants the names below. Renaming such a variant changes what is read.

use super::keys::Keys;
use crate::input::node::{Node, Value};

/// Takes an array.
const LIST_VARIANT: &str = "List";
/// Takes a table.
const TABLE_VARIANT: &str = "Table";
/// Takes any other value that no more exact variant takes.
const SCALAR_VARIANT: &str = "Scalar";
/// Takes an integer that is written out, as opposed to one that `"$name"` stands for.
const INTEGER_VARIANT: &str = "Integer";
/// Takes `true` and `false`.
const BOOL_VARIANT: &str = "Bool";
/// Takes a string that ends in `%`, as no expression does.
const PERCENT_VARIANT: &str = "Percent";

/// An enum that has one of these variants is chosen by shape. With each, what a message calls it.
const MAIN_SHAPES: [(&str, &str); 3] = [
    (SCALAR_VARIANT, "a single value"),
    (LIST_VARIANT, "an array"),
    (TABLE_VARIANT, "a table"),
];

pub(super) fn is_chosen_by_shape(variants: Keys) -> bool {
    MAIN_SHAPES
        .iter()
        .any(|(variant, _)| variants.contains(variant))
}

/// The variant for a node as it is `written`, which stands for `value`.
pub(super) fn fitting_variant(
    written: &Node,
    value: &Value,
    variants: Keys,
) -> Option<&'static str> {
    let is_written_out = written.text().is_none();
    let best_first: Keys = match value {
        Value::List(_) => &[LIST_VARIANT],
        Value::Table(_) => &[TABLE_VARIANT],
        Value::Integer(_) if is_written_out => &[INTEGER_VARIANT, SCALAR_VARIANT],
        Value::Bool(_) => &[BOOL_VARIANT, SCALAR_VARIANT],
        Value::Text(text) if text.trim_end().ends_with('%') => &[PERCENT_VARIANT, SCALAR_VARIANT],
        _ => &[SCALAR_VARIANT],
    };
    best_first
        .iter()
        .copied()
        .find(|variant| variants.contains(variant))
}

/// What an enum takes, as in "an array or a table".
pub(super) fn in_words(variants: Keys) -> String {
    let mut taken = Vec::new();
    for (variant, words) in MAIN_SHAPES {
        if variants.contains(&variant) {
            taken.push(words);
        }
    }
    taken.join(" or ")
}
