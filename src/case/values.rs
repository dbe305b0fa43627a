//! Small values that many keys share.

use std::borrow::Cow;
use std::marker::PhantomData;

use glam::{Mat4, Vec3};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::input::deserialize::names_of;

// The deserializer knows this type by its name.
/// Text that is never a parameter.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Literal(pub String);

/// Marks a key whose value is read from its node later, with more context than serde has.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub(crate) struct Deferred(#[schemars(with = "serde_json::Value")] IgnoredAny);

/// A colour, or the numbers that a format stores. It is read from its node, once the format is known.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub(crate) struct ClearValue(#[schemars(with = "OneOrMore<f64>")] IgnoredAny);

/// `[x, y]` or `[x, y, z]`.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<f32>")]
pub(crate) struct Position(#[schemars(with = "Vec<f32>")] pub Vec3);

impl TryFrom<Vec<f32>> for Position {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok(Self(Vec3::new(x, y, 0.0))),
            [x, y, z] => Ok(Self(Vec3::new(x, y, z))),
            _ => Err(format!(
                "a position has 2 or 3 numbers, not {}",
                numbers.len()
            )),
        }
    }
}

// The deserializer picks a variant by its name and the shape of the value.
/// One value, or an array of them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(untagged, inline)]
pub(crate) enum OneOrMore<T> {
    Scalar(T),
    List(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub(crate) fn as_slice(&self) -> &[T] {
        match self {
            Self::Scalar(one) => std::slice::from_ref(one),
            Self::List(many) => many,
        }
    }
}

/// Four columns of four numbers, or all sixteen, column by column.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<OneOrMore<f32>>")]
pub(crate) struct Matrix(#[schemars(with = "Vec<OneOrMore<f32>>")] pub Mat4);

impl TryFrom<Vec<OneOrMore<f32>>> for Matrix {
    type Error = &'static str;

    fn try_from(parts: Vec<OneOrMore<f32>>) -> Result<Self, Self::Error> {
        let is_columns = has_shape(&parts, 4, 4);
        let is_flat = has_shape(&parts, 16, 1);
        if !is_columns && !is_flat {
            return Err("a matrix is four columns of four numbers, or sixteen numbers");
        }

        let mut numbers = Vec::new();
        for part in &parts {
            numbers.extend_from_slice(part.as_slice());
        }
        Ok(Self(Mat4::from_cols_slice(&numbers)))
    }
}

fn has_shape(parts: &[OneOrMore<f32>], count: usize, length: usize) -> bool {
    parts.len() == count && parts.iter().all(|part| part.as_slice().len() == length)
}

/// Gives a foreign enum, such as wgpu's, a schema that lists its names.
pub(crate) struct NamesOf<T>(PhantomData<T>);

impl<T: DeserializeOwned> JsonSchema for NamesOf<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": names_of::<T>() })
    }
}
