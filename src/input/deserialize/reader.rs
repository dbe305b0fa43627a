//! Reads one node as whatever serde asks for.

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

use super::access::{ListAccess, ShapeAccess, TableAccess};
use super::keys::{Keys, check_keys};
use super::shape;
use crate::base::problem::{Problem, Result, problem};
use crate::input::expression;
use crate::input::node::{Node, Value};
use crate::input::params::Params;

/// A newtype of this name holds text in which `$` means nothing. Serde tells a deserializer nothing
/// of a newtype but its name, so the type must keep it.
const LITERAL_NEWTYPE: &str = "Literal";

/// Every number passes through an f64, which holds whole numbers exactly up to here.
const LARGEST_EXACT_WHOLE: i64 = 1 << f64::MANTISSA_DIGITS;

pub(crate) fn read<T: DeserializeOwned>(node: &Node, params: &Params) -> Result<T> {
    read_with(node, params, OtherKeys::Refused)
}

/// Reads the keys that `T` has from a table that also holds others; see [`check_keys`].
pub(crate) fn read_part<T: DeserializeOwned>(node: &Node, params: &Params) -> Result<T> {
    read_with(node, params, OtherKeys::Ignored)
}

fn read_with<T: DeserializeOwned>(
    node: &Node,
    params: &Params,
    other_keys: OtherKeys,
) -> Result<T> {
    let reader = NodeReader {
        node,
        params,
        other_keys,
    };
    T::deserialize(reader).map_err(|problem| problem.at(node.span))
}

/// What becomes of the keys of a table that the struct being read does not have.
#[derive(Clone, Copy, PartialEq)]
enum OtherKeys {
    Refused,
    Ignored,
}

#[derive(Clone, Copy)]
pub(super) struct NodeReader<'a> {
    /// As it is written, which may be `"$name"`.
    node: &'a Node,
    params: &'a Params,
    other_keys: OtherKeys,
}

impl<'a> NodeReader<'a> {
    /// Reads a node inside this one. Only the outermost table may be shared with other types.
    pub(super) fn read_child<'de, S: DeserializeSeed<'de>>(
        self,
        node: &'a Node,
        seed: S,
    ) -> Result<S::Value> {
        let reader = Self {
            node,
            params: self.params,
            other_keys: OtherKeys::Refused,
        };
        seed.deserialize(reader)
            .map_err(|problem| problem.at(node.span))
    }

    fn substituted(self) -> Result<&'a Node> {
        self.params.substitute(self.node)
    }

    fn expected(self, what: &str) -> Problem {
        let found = self.substituted().unwrap_or(self.node);
        problem!("expected {what}, found {}", found.kind())
    }

    fn number(self) -> Result<f64> {
        // An expression would take it for 0 or 1.
        if matches!(self.node.value, Value::Bool(_)) {
            return Err(self.expected("a number"));
        }
        expression::number(self.node, self.params)
    }

    fn whole(self, least: i64, most: i64) -> Result<i64> {
        let number = self.number()?;
        if number.fract() != 0.0 {
            let problem = problem!("expected a whole number, found {number}");
            return Err(problem.help("round(), floor() or ceil() makes one"));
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
        match &self.substituted()?.value {
            Value::List(items) => Ok(items),
            _ => Err(self.expected("an array")),
        }
    }

    /// `keys` are those of a struct, and `None` for a map.
    fn table(self, keys: Option<Keys>) -> Result<TableAccess<'a>> {
        let node = self.substituted()?;
        let Value::Table(entries) = &node.value else {
            return Err(self.expected("a table"));
        };

        if let Some(keys) = keys
            && self.other_keys == OtherKeys::Refused
        {
            check_keys(node, &[keys])?;
        }

        Ok(TableAccess {
            reader: self,
            entries: entries.iter(),
            keys,
            value: node,
        })
    }

    fn variant_by_shape(self, variants: Keys) -> Result<ShapeAccess<'a>> {
        let value = &self.substituted()?.value;
        let Some(variant) = shape::fitting_variant(self.node, value, variants) else {
            return Err(self.expected(&shape::in_words(variants)));
        };
        Ok(ShapeAccess {
            reader: self,
            variant,
        })
    }

    fn variant_name(self, variants: Keys) -> Result<&'a str> {
        let Some(name) = self.substituted()?.text() else {
            let names = variants.join("\", \"");
            return Err(self.expected(&format!("one of \"{names}\"")));
        };
        Ok(name)
    }
}

impl<'de> Deserializer<'de> for NodeReader<'_> {
    type Error = Problem;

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
        let number = expression::number(self.node, self.params)?;
        visitor.visit_bool(number != 0.0)
    }

    fn deserialize_u8<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.whole(0, u8::MAX.into())?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.whole(0, u32::MAX.into())?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.whole(0, LARGEST_EXACT_WHOLE)?)
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.whole(i32::MIN.into(), i32::MAX.into())?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_i64(self.whole(-LARGEST_EXACT_WHOLE, LARGEST_EXACT_WHOLE)?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let number = self.number()?;
        let narrowed = number as f32;
        if !narrowed.is_finite() {
            return Err(problem!("{number:e} is not finite as an f32"));
        }
        visitor.visit_f32(narrowed)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(text) = self.substituted()?.text() else {
            return Err(self.expected("a string"));
        };
        visitor.visit_str(text)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    /// TOML has no null: a value that is there is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == LITERAL_NEWTYPE
            && let Some(text) = self.node.text()
        {
            return visitor.visit_newtype_struct(StrDeserializer::new(text));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let items = self.list()?;
        visitor.visit_seq(ListAccess {
            reader: self,
            items: items.iter(),
        })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let found = self.list()?.len();
        if found != length {
            return Err(problem!("expected {length} values, found {found}"));
        }
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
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
        _name: &'static str,
        keys: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_map(self.table(Some(keys))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        if shape::is_chosen_by_shape(variants) {
            return visitor.visit_enum(self.variant_by_shape(variants)?);
        }

        let name = self.variant_name(variants)?;
        visitor.visit_enum(StrDeserializer::new(name))
    }
}
