//! Plain rectangles, and the triangle that covers everything.

use schemars::JsonSchema;
use serde::Deserialize;

use super::geometry::{Span, Texels};
use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::Result;
use crate::scene::{Primitive, fullscreen_triangle};

/// A filled rectangle.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Rect {
    /// `[x, y, width, height]`
    rect: [f32; 4],
}

impl Shape for Rect {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let span = Span::sized(self.rect, "rect")?;
        let mut geometry = Geometry {
            pivot: span.center(),
            ..Geometry::new(Primitive::Triangles)
        };
        geometry.push_quad(span, 0.0, Texels::WHOLE, setting.y_is_up);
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
        Ok(Geometry {
            texture: self
                .texture
                .map(|name| setting.texture(&name))
                .transpose()?
                .map(|(id, _)| id),
            vertices: fullscreen_triangle().into(),
            indices: vec![0, 1, 2],
            in_clip_space: true,
            ..Geometry::new(Primitive::Triangles)
        })
    }
}
