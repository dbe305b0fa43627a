//! Fills serde types from a [`Node`], evaluating expressions and `"$name"` on the way.
//!
//! Unknown keys are errors. An enum whose variants are named `Integer`, `Scalar`, `List` or `Table`
//! is chosen by the shape of the value, which keeps the messages that `serde(untagged)` would lose.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::expression;
use super::node::{Entry, Node, Value};
use super::params::Params;
use crate::base::problem::{Problem, Result, problem};

pub(crate) type Keys = &'static [&'static str];

pub(crate) const BRITISH_SPELLINGS: [(&str, &str); 4] = [
    ("colour", "color"),
    ("colours", "colors"),
    ("colour_write", "color_write"),
    ("centre", "center"),
];

pub(crate) fn read<T: DeserializeOwned>(node: &Node, params: &Params) -> Result<T> {
    T::deserialize(Reader {
        node,
        params,
        lenient: false,
    })
    .map_err(|problem| problem.at(node.span))
}

/// Reads the keys that `T` has from a table that also holds others; see [`check_keys`].
pub(crate) fn read_part<T: DeserializeOwned>(node: &Node, params: &Params) -> Result<T> {
    T::deserialize(Reader {
        node,
        params,
        lenient: true,
    })
    .map_err(|problem| problem.at(node.span))
}

pub(crate) fn check_keys(node: &Node, groups: &[Keys]) -> Result<()> {
    match node
        .entries()
        .iter()
        .find(|entry| !groups.iter().any(|keys| field(&entry.key, keys).is_some()))
    {
        Some(entry) => Err(Problem::unknown("key", &entry.key, groups.concat()).at(entry.key_span)),
        None => Ok(()),
    }
}

/// The keys of a struct, or the names of an enum.
pub(crate) fn names_of<T: DeserializeOwned>() -> Keys {
    let mut names: Keys = &[];
    drop(T::deserialize(NameProbe(&mut names)));
    names
}

fn field(key: &str, keys: Keys) -> Option<&'static str> {
    let key = BRITISH_SPELLINGS
        .iter()
        .find(|(british, _)| *british == key)
        .map_or(key, |(_, key)| key);
    keys.iter().copied().find(|known| *known == key)
}

impl de::Error for Problem {
    /// A second line becomes the help.
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        let message = message.to_string();
        message.split_once('\n').map_or_else(
            || Self::new(&message),
            |(message, help)| Self::new(message).help(help),
        )
    }

    fn unknown_variant(name: &str, known: Keys) -> Self {
        Self::unknown("name", name, known)
    }

    fn missing_field(key: &'static str) -> Self {
        problem!("the key `{key}` is missing")
    }

    fn duplicate_field(key: &'static str) -> Self {
        problem!("the key `{key}` is given twice, in two spellings")
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    node: &'a Node,
    params: &'a Params,
    lenient: bool,
}

impl<'a> Reader<'a> {
    fn child<'de, S: DeserializeSeed<'de>>(self, node: &'a Node, seed: S) -> Result<S::Value> {
        seed.deserialize(Self {
            node,
            lenient: false,
            ..self
        })
        .map_err(|problem| problem.at(node.span))
    }

    fn substituted(self) -> Result<&'a Node> {
        self.params.substitute(self.node)
    }

    fn expected(self, what: &str) -> Problem {
        problem!(
            "expected {what}, found {}",
            self.substituted().unwrap_or(self.node).kind()
        )
    }

    fn number(self) -> Result<f64> {
        if matches!(self.node.value, Value::Bool(_)) {
            return Err(self.expected("a number"));
        }
        expression::number(self.node, self.params)
    }

    fn whole(self, least: i64, most: i64) -> Result<i64> {
        let number = self.number()?;
        if number.fract() != 0.0 {
            return Err(problem!("expected a whole number, found {number}")
                .help("round(), floor() or ceil() makes one"));
        }
        if number < least as f64 {
            return Err(problem!("expected at least {least}, found {number}"));
        }
        if number > most as f64 {
            return Err(problem!("{number} is over the limit of {most}"));
        }
        Ok(number as i64)
    }

    fn list(self) -> Result<&'a [Node]> {
        if let Value::List(items) = &self.substituted()?.value {
            Ok(items)
        } else {
            Err(self.expected("an array"))
        }
    }

    fn table(self, keys: Option<Keys>) -> Result<Table<'a>> {
        let node = self.substituted()?;
        let Value::Table(entries) = &node.value else {
            return Err(self.expected("a table"));
        };
        if let Some(keys) = keys.filter(|_| !self.lenient) {
            check_keys(node, &[keys])?;
        }
        Ok(Table {
            reader: self,
            entries: entries.iter(),
            keys,
            value: node,
        })
    }

    fn variant_by_shape(self, variants: Keys) -> Result<&'static str> {
        let fitting: &[&str] = match self.substituted()?.value {
            Value::List(_) => &["List"],
            Value::Table(_) => &["Table"],
            Value::Integer(_) if self.node.text().is_none() => &["Integer", "Scalar"],
            Value::Bool(_) => &["Bool", "Scalar"],
            _ => &["Scalar"],
        };
        fitting
            .iter()
            .copied()
            .find(|shape| variants.contains(shape))
            .ok_or_else(|| {
                let words = [
                    ("Scalar", "a single value"),
                    ("List", "an array"),
                    ("Table", "a table"),
                ];
                let wanted: Vec<&str> = words
                    .iter()
                    .filter(|(shape, _)| variants.contains(shape))
                    .map(|(_, word)| *word)
                    .collect();
                self.expected(&wanted.join(" or "))
            })
    }
}

macro_rules! whole_numbers {
    ($($method:ident: $least:expr, $most:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.visit_i64(self.whole($least as i64, $most as i64)?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    whole_numbers! {
        deserialize_u8: 0, u8::MAX;
        deserialize_u32: 0, u32::MAX;
        deserialize_u64: 0, 1i64 << 53;
        deserialize_i32: i32::MIN, i32::MAX;
        deserialize_i64: -(1i64 << 53), 1i64 << 53;
    }

    serde::forward_to_deserialize_any! {
        i8 i16 u16 char bytes byte_buf unit unit_struct identifier
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.substituted()?.value {
            Value::Text(text) => visitor.visit_str(text),
            Value::Integer(number) => visitor.visit_i64(*number),
            Value::Float(number) => visitor.visit_f64(*number),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::List(_) => self.deserialize_seq(visitor),
            Value::Table(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_bool(expression::number(self.node, self.params)? != 0.0)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.number()?;
        if !(number as f32).is_finite() {
            return Err(problem!("{number:e} is not finite as an f32"));
        }
        visitor.visit_f32(number as f32)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(
            self.substituted()?
                .text()
                .ok_or_else(|| self.expected("a string"))?,
        )
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    /// A newtype named `Literal` holds text in which `$` means nothing.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        match self.node.text().filter(|_| name == "Literal") {
            Some(text) => visitor.visit_newtype_struct(StrDeserializer::new(text)),
            None => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(List {
            reader: self,
            items: self.list()?.iter(),
        })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        match self.list()?.len() {
            found if found == length => self.deserialize_seq(visitor),
            found => Err(problem!("expected {length} values, found {found}")),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.table(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_map(self.table(Some(keys))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        if variants
            .iter()
            .any(|name| matches!(*name, "List" | "Table"))
            || variants.contains(&"Scalar")
        {
            return visitor.visit_enum(Shaped {
                reader: self,
                variant: self.variant_by_shape(variants)?,
            });
        }
        let name = self
            .substituted()?
            .text()
            .ok_or_else(|| self.expected(&format!("one of \"{}\"", variants.join("\", \""))))?;
        visitor.visit_enum(StrDeserializer::new(name))
    }
}

struct List<'a> {
    reader: Reader<'a>,
    items: std::slice::Iter<'a, Node>,
}

impl<'de> de::SeqAccess<'de> for List<'_> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.items
            .next()
            .map(|item| self.reader.child(item, seed))
            .transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

struct Table<'a> {
    reader: Reader<'a>,
    entries: std::slice::Iter<'a, Entry>,
    keys: Option<Keys>,
    value: &'a Node,
}

impl<'de> de::MapAccess<'de> for Table<'_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        for entry in self.entries.by_ref() {
            if let Some(key) = self
                .keys
                .map_or(Some(entry.key.as_str()), |keys| field(&entry.key, keys))
            {
                self.value = &entry.node;
                return seed
                    .deserialize(StrDeserializer::<Problem>::new(key))
                    .map(Some)
                    .map_err(|problem| problem.at(entry.key_span));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.reader.child(self.value, seed)
    }
}

struct Shaped<'a> {
    reader: Reader<'a>,
    variant: &'static str,
}

impl<'de> de::EnumAccess<'de> for Shaped<'_> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((
            seed.deserialize(StrDeserializer::<Problem>::new(self.variant))?,
            self,
        ))
    }
}

impl<'de> de::VariantAccess<'de> for Shaped<'_> {
    type Error = Problem;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.reader)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        de::Deserializer::deserialize_tuple(self.reader, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, keys: Keys, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.reader.table(Some(keys))?)
    }
}

/// Notes the names a type asks for, then gives up.
struct NameProbe<'a>(&'a mut Keys);

impl<'de> de::Deserializer<'de> for NameProbe<'_> {
    type Error = Problem;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        Err(Problem::new(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        *self.0 = keys;
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_struct(name, variants, visitor)
    }
}
