//! Hands serde the items of an array, the entries of a table and the variant of an enum.

use std::slice;

use serde::de::value::StrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::keys::{Keys, known_key};
use super::reader::NodeReader;
use crate::base::problem::{Problem, Result};
use crate::input::node::{Entry, Node};

pub(super) struct ListAccess<'a> {
    pub reader: NodeReader<'a>,
    pub items: slice::Iter<'a, Node>,
}

impl<'de> SeqAccess<'de> for ListAccess<'_> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(item) = self.items.next() else {
            return Ok(None);
        };
        self.reader.read_child(item, seed).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

pub(super) struct TableAccess<'a> {
    pub reader: NodeReader<'a>,
    pub entries: slice::Iter<'a, Entry>,
    /// A struct's keys; entries with others are passed over. `None` for a map, which takes any.
    pub keys: Option<Keys>,
    /// The value of the key that was handed out last.
    pub value: &'a Node,
}

impl<'a> TableAccess<'a> {
    /// The key by which the type knows an entry, if it does.
    fn key_of(&self, entry: &'a Entry) -> Option<&'a str> {
        match self.keys {
            Some(keys) => known_key(&entry.key, keys),
            None => Some(&entry.key),
        }
    }
}

impl<'de> MapAccess<'de> for TableAccess<'_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        while let Some(entry) = self.entries.next() {
            let Some(key) = self.key_of(entry) else {
                continue;
            };
            self.value = &entry.node;

            let key = read_name(key, seed).map_err(|problem| problem.at(entry.key_span))?;
            return Ok(Some(key));
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.reader.read_child(self.value, seed)
    }
}

/// A variant that was chosen by the shape of a value, and whose contents are that same value.
pub(super) struct ShapeAccess<'a> {
    pub reader: NodeReader<'a>,
    pub variant: &'static str,
}

impl<'de> EnumAccess<'de> for ShapeAccess<'_> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant = read_name(self.variant, seed)?;
        Ok((variant, self))
    }
}

impl<'de> VariantAccess<'de> for ShapeAccess<'_> {
    type Error = Problem;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.reader.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: Keys, visitor: V) -> Result<V::Value> {
        self.reader.deserialize_struct(self.variant, keys, visitor)
    }
}

fn read_name<'de, S: DeserializeSeed<'de>>(name: &str, seed: S) -> Result<S::Value> {
    seed.deserialize(StrDeserializer::new(name))
}
