//! A compute shader, which runs among the draws and has no geometry.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shape::Shape;
use super::{Geometry, ShapeContext};
use crate::base::problem::Result;
use crate::case::values::OneOrMore;
use crate::scene::Primitive;

/// Runs a compute `shader`, in order with the draws.
#[derive(Clone, Deserialize, JsonSchema)]
pub(crate) struct Compute {
    /// The entry point, if there are several.
    pub entry: Option<String>,
    /// How many workgroups there are in x, y and z. Those left out are 1.
    pub workgroups: OneOrMore<u32>,
    /// How often it runs, one time after another. 1 by default.
    pub repeat: Option<u32>,
}

impl Shape for Compute {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        Ok(Geometry {
            compute: Some(self),
            ..Geometry::new(Primitive::Points)
        })
    }
}
