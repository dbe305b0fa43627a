//! What a diagnosis may know besides the pixels.

use std::sync::Arc;

use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Pixel;

#[derive(Clone, Default)]
pub(crate) struct Hints {
    pub lossy: bool,
    /// Textures that the image may have been drawn from, by name.
    pub atlases: Vec<(String, Arc<Frame>)>,
    /// `None` for a picture that was drawn elsewhere.
    pub scene: Option<Arc<dyn SceneFacts>>,
}

impl Hints {
    pub(super) fn clear(&self) -> Option<Rgba> {
        self.scene.as_ref().map(|scene| scene.clear_color())
    }
}

/// What can be asked of the scene that an image was drawn from.
///
/// A scene that cannot be traced, such as one with its own shader, answers `None`.
pub(crate) trait SceneFacts: Send + Sync {
    fn clear_color(&self) -> Rgba;

    /// A visible texel that the pixel reads although its primitive's UVs do not reach it.
    fn stray_texel(&self, pixel: Pixel) -> Option<StrayTexel>;

    /// The colours that the scene gives these pixels, which come row by row.
    fn colors_at(&self, pixels: &[Pixel]) -> Option<Vec<Rgba>>;

    /// The last draw which, blending the other kind of alpha, gives these pixels colours that `fits` accepts.
    fn blend_exchange(
        &self,
        pixels: &[Pixel],
        fits: &dyn Fn(&[Rgba]) -> bool,
    ) -> Option<BlendExchange>;
}

/// A texel from outside a sprite's own rectangle.
pub(crate) struct StrayTexel {
    pub texture: String,
    /// `None` if it is known by its colour alone.
    pub texel: Option<Pixel>,
    pub color: Rgba,
    /// It is from the far side of the texture.
    pub wrapped: bool,
}

pub(crate) struct BlendExchange {
    /// The draw, as a message names it.
    pub draw: String,
    /// The kind of alpha that it blends now.
    pub blends: Alpha,
}

#[derive(Clone, Copy)]
pub(crate) enum Alpha {
    Straight,
    Premultiplied,
}
