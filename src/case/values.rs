//! Small values that many keys share.

use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

/// Text that is never a parameter.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[schemars(inline)]
pub(crate) struct Literal(pub String);

/// Marks a key whose value is read from its node later, with more context than serde has.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub(crate) struct Deferred(#[schemars(with = "serde_json::Value")] IgnoredAny);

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
        let regular = matches!(parts.len(), 4 | 16)
            && parts
                .iter()
                .all(|part| part.as_slice().len() * parts.len() == 16);
        let numbers: Vec<f32> = parts
            .iter()
            .flat_map(OneOrMore::as_slice)
            .copied()
            .collect();
        regular
            .then(|| Self(Mat4::from_cols_slice(&numbers)))
            .ok_or("a matrix is four columns of four numbers, or sixteen numbers")
    }
}

/// Gives a foreign enum, such as wgpu's, a schema that lists its names.
pub(crate) struct NamesOf<T>(std::marker::PhantomData<T>);

impl<T: serde::de::DeserializeOwned> JsonSchema for NamesOf<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": crate::input::deserialize::names_of::<T>() })
    }
}
