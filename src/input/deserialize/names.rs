//! Asks a serde type for its keys or its variants.

use serde::de::{DeserializeOwned, Deserializer, Visitor};

use super::keys::Keys;
use crate::base::problem::{Problem, Result};

/// The keys of a struct, or the names of an enum.
pub(crate) fn names_of<T: DeserializeOwned>() -> Keys {
    let mut names: Keys = &[];

    // This always fails, but only after the type has given its names.
    let _ = T::deserialize(NameProbe { names: &mut names });
    names
}

/// Notes the names a type asks for, then gives up.
struct NameProbe<'a> {
    names: &'a mut Keys,
}

impl<'de> Deserializer<'de> for NameProbe<'_> {
    type Error = Problem;

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _visitor: V) -> Result<V::Value> {
        Err(Problem::new(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        *self.names = keys;
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value> {
        *self.names = variants;
        self.deserialize_any(visitor)
    }
}
