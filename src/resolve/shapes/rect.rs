//! Plain rectangles, and the triangle that covers everything.

use schemars::JsonSchema;
use serde::Deserialize;

use super::quad::{TexelRect, TexturedQuad, WorldRect};
use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::Result;
use crate::scene::{Primitive, fullscreen_triangle};

/// A filled rectangle.
#[derive(Deserialize, JsonSchema)]
pub(super) struct FilledRect {
    /// `[x, y, width, height]`
    rect: [f32; 4],
}

impl Shape for FilledRect {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let rect = WorldRect::checked(self.rect, "rect")?;
        let quad = TexturedQuad {
            rect,
            z: 0.0,
            texels: TexelRect::WHOLE,
        };

        let mut geometry = Geometry::new(Primitive::Triangles);
        geometry.pivot = rect.center();
        geometry.push_quad(&quad, setting.y_axis);
        Ok(geometry)
    }
}

/// One triangle over the whole frame, whatever the camera. Its UVs run from 0 to 1 across the frame.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Fullscreen {
    /// A texture to stretch over the frame.
    texture: Option<String>,
}

impl Shape for Fullscreen {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let texture = setting.optional_texture(self.texture.as_deref())?;
        Ok(Geometry {
            texture,
            vertices: fullscreen_triangle().into(),
            indices: vec![0, 1, 2],
            in_clip_space: true,
            ..Geometry::new(Primitive::Triangles)
        })
    }
}
