//! What a shape must do, and what it is told of its draw.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::Geometry;
use super::quad::{TexelRect, WorldRect};
use crate::base::problem::{Result, problem};
use crate::picture::geometry::Size;
use crate::resolve::Context;
use crate::resolve::camera::YAxis;
use crate::scene::TextureId;

/// The keys of one kind of draw.
pub(super) trait Shape: DeserializeOwned + JsonSchema {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry>;
}

pub(crate) struct ShapeContext<'a> {
    pub context: &'a Context<'a>,
    pub y_axis: YAxis,
    /// Whether the draw states a `wrap`, and so may read past the texture's edge on purpose.
    pub wraps: bool,
}

impl ShapeContext<'_> {
    /// The texture that the key `texture` names, and its size.
    pub(super) fn texture(&self, name: &str) -> Result<(TextureId, Size)> {
        let (id, texture) = self
            .context
            .texture(name)
            .map_err(|problem| problem.key("texture"))?;
        Ok((id, texture.size()))
    }

    /// For a shape that may go without a texture.
    pub(super) fn optional_texture(&self, name: Option<&str>) -> Result<Option<TextureId>> {
        let Some(name) = name else {
            return Ok(None);
        };
        let (id, _) = self.texture(name)?;
        Ok(Some(id))
    }

    /// `src`, or all of the texture.
    pub(super) fn source(&self, src: Option<[f32; 4]>, texture: Size) -> Result<TexelRect> {
        let size = texture.as_vec2();
        let whole = [0.0, 0.0, size.x, size.y];
        let WorldRect { min, max } = WorldRect::new(src.unwrap_or(whole));

        if max.cmple(min).any() {
            return Err(problem!("`src` is empty")
                .key("src")
                .help("it is [x, y, width, height]; to mirror a sprite, use `flip`"));
        }

        let reaches_outside = min.min_element() < 0.0 || max.cmpgt(size).any();
        if reaches_outside && !self.wraps {
            return Err(problem!("`src` reaches outside the {texture} texture")
                .key("src")
                .help("if that is meant, state a `wrap`"));
        }
        Ok(TexelRect { min, max, texture })
    }
}
