//! A rectangle of a texture.

use schemars::JsonSchema;
use serde::Deserialize;

use super::geometry::Span;
use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::{Result, problem};
use crate::case::values::{OneOrMore, Position};

/// A textured rectangle, placed with `at` or `dst`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Sprite {
    /// The name of a texture.
    texture: String,
    /// The texels to show, `[x, y, width, height]`. All of them by default.
    src: Option<[f32; 4]>,
    /// The top left corner, drawn one texel to one unit.
    at: Option<Position>,
    /// The rectangle to stretch `src` over.
    dst: Option<[f32; 4]>,
    /// "x" mirrors it, "y" turns it upside down, "xy" does both.
    flip: Option<OneOrMore<Flip>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Flip {
    None,
    #[serde(alias = "horizontal")]
    X,
    #[serde(alias = "vertical")]
    Y,
    #[serde(alias = "both")]
    Xy,
}

impl Shape for Sprite {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let (texture, size) = setting.texture(&self.texture)?;
        let mut texels = setting.source(self.src, size)?;
        let [.., width, height] =
            self.src
                .unwrap_or([0.0, 0.0, size.width as f32, size.height as f32]);
        let (span, z) = match (self.at, self.dst) {
            (Some(Position(at)), None) => (Span::of([at.x, at.y, width, height]), at.z),
            (None, Some(dst)) => (Span::sized(dst, "dst")?, 0.0),
            _ => return Err(problem!("a sprite takes either `at` or `dst`").key("dst")),
        };
        for flip in self.flip.iter().flat_map(OneOrMore::as_slice) {
            if matches!(flip, Flip::X | Flip::Xy) {
                std::mem::swap(&mut texels.min.x, &mut texels.max.x);
            }
            if matches!(flip, Flip::Y | Flip::Xy) {
                std::mem::swap(&mut texels.min.y, &mut texels.max.y);
            }
        }
        let mut geometry = Geometry {
            pivot: span.center().with_z(z),
            ..Geometry::textured(texture)
        };
        geometry.push_quad(span, z, texels, setting.y_is_up);
        Ok(geometry)
    }
}
