//! Serde's errors, in our own words.

use std::fmt::Display;

use serde::de;

use super::keys::Keys;
use crate::base::problem::{Problem, problem};

impl de::Error for Problem {
    /// A second line becomes the help, since a `try_from` conversion can hand serde nothing but text.
    fn custom<T: Display>(message: T) -> Self {
        let text = message.to_string();
        match text.split_once('\n') {
            Some((message, help)) => Self::new(message).help(help),
            None => Self::new(text),
        }
    }

    fn unknown_variant(name: &str, known: Keys) -> Self {
        Self::unknown("name", name, known)
    }

    fn missing_field(key: &'static str) -> Self {
        problem!("the key `{key}` is missing")
    }

    /// TOML itself refuses a key that is repeated letter for letter.
    fn duplicate_field(key: &'static str) -> Self {
        problem!("the key `{key}` is given twice, in two spellings")
    }
}
