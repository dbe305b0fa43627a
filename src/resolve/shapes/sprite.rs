//! A rectangle of a texture.

use std::mem;

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::quad::{TexelRect, TexturedQuad, WorldRect};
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
        if let Some(flips) = &self.flip {
            for flip in flips.as_slice() {
                flip.apply(&mut texels);
            }
        }
        let quad = self.quad(texels)?;

        let mut geometry = Geometry::textured(texture);
        geometry.pivot = quad.rect.center().with_z(quad.z);
        geometry.push_quad(&quad, setting.y_axis);
        Ok(geometry)
    }
}

impl Sprite {
    fn quad(&self, texels: TexelRect) -> Result<TexturedQuad> {
        match (self.at, self.dst) {
            (Some(Position(at)), None) => {
                let size = match self.src {
                    Some([_, _, width, height]) => Vec2::new(width, height),
                    None => texels.texture.as_vec2(),
                };
                Ok(TexturedQuad {
                    rect: WorldRect::new([at.x, at.y, size.x, size.y]),
                    z: at.z,
                    texels,
                })
            }
            (None, Some(dst)) => Ok(TexturedQuad {
                rect: WorldRect::checked(dst, "dst")?,
                z: 0.0,
                texels,
            }),
            _ => Err(problem!("a sprite takes either `at` or `dst`").key("dst")),
        }
    }
}

impl Flip {
    fn apply(self, texels: &mut TexelRect) {
        if matches!(self, Self::X | Self::Xy) {
            mem::swap(&mut texels.min.x, &mut texels.max.x);
        }
        if matches!(self, Self::Y | Self::Xy) {
            mem::swap(&mut texels.min.y, &mut texels.max.y);
        }
    }
}
