//! What a diagnosis may know besides the pixels.

use std::sync::Arc;

use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::color_space::ColorTag;
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::metadata::Metadata;

#[derive(Clone, Default)]
pub(crate) struct Hints {
    pub lossy: bool,
    /// Whether a structural golden asks, for which even a small or faint structure is a finding.
    pub structural: bool,
    /// Textures that the image may have been drawn from, by name.
    pub atlases: Vec<(String, Arc<Frame>)>,
    /// `None` for a picture that was drawn elsewhere.
    pub scene: Option<Arc<dyn SceneFacts>>,
    /// How that scene differs from the reference's. `None` unless both are known.
    pub changes: Option<Vec<SceneChange>>,
    /// Areas that count for nothing.
    pub ignored: Vec<Rect>,
    /// The colour spaces that the reference's file and the image's file name.
    pub color_tags: [Option<ColorTag>; 2],
    pub setting: Setting,
    /// What a gap would show, if that is known without a scene.
    pub behind: Option<Rgba>,
}

/// Where the pictures come from, which decides what can be advised.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Setting {
    /// Files, with no case.
    #[default]
    Files,
    /// A case whose frame another program drew.
    ForeignFrame,
    /// A case drawn here, whose golden could be portable and is not.
    CouldBePortable,
    /// Any other case drawn here.
    Drawn,
}

/// One way in which a scene differs from the one that the reference shows.
#[derive(Clone, Debug)]
pub(crate) struct SceneChange {
    /// The draw's name. `None` if it is the frame itself that changed.
    pub draw: Option<String>,
    /// The render target that the draw writes, if it is not the frame.
    pub target: Option<String>,
    /// A compute shader is never itself what is seen.
    pub is_of_dispatch: bool,
    pub kind: ChangeKind,
    /// Such as "its scissor went from 39 to 38 wide".
    pub text: String,
    /// The part of the frame that it can have touched.
    pub reach: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ChangeKind {
    Added,
    Removed,
    Order,
    Scissor,
    /// Vertices, a camera or a viewport.
    Geometry,
    /// Of vertices, or that which the frame is cleared to.
    Color,
    /// Anything that can have any effect: a shader, a texture, blending.
    Other,
}

impl Hints {
    pub(super) fn clear(&self) -> Option<Rgba> {
        let clear = self.scene.as_ref().map(|scene| scene.clear_color());
        clear.or(self.behind)
    }

    /// For a mask that is white where the background shows.
    pub(super) fn of_gaps() -> Self {
        Self {
            behind: Some([u8::MAX; 4]),
            ..Self::default()
        }
    }

    /// For an image whose pixels are no longer where the scene drew them.
    pub(super) fn without_scene(&self) -> Self {
        Self {
            scene: None,
            changes: None,
            ..self.clone()
        }
    }

    /// The atlases that this part of the frame can have been drawn from.
    pub(super) fn atlases_in(&self, area: Rect) -> Vec<&(String, Arc<Frame>)> {
        let mut atlases: Vec<_> = self.atlases.iter().collect();
        if let Some(scene) = &self.scene {
            let sampled = scene.textures_in(area);
            atlases.retain(|(name, _)| sampled.contains(name));
        }
        atlases
    }

    /// The known changes of the scene that can have touched this part of the frame.
    pub(super) fn changes_in(&self, area: Rect) -> Vec<&SceneChange> {
        let changes = self.changes.iter().flatten();
        changes
            .filter(|change| change.reach.intersection(area).area() > 0)
            .collect()
    }
}

/// What can be asked of the scene that an image was drawn from.
///
/// A scene that cannot be traced, such as one with its own shader, answers `None`.
pub(crate) trait SceneFacts: Send + Sync {
    fn clear_color(&self) -> Rgba;

    /// The names of the textures that the draws in this part of the frame sample.
    fn textures_in(&self, area: Rect) -> Vec<String>;

    /// The name of the last draw that covers the pixel.
    fn draw_at(&self, pixel: Pixel) -> Option<String>;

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

impl Hints {
    /// Takes in what the files of the reference and of the image say, in that order.
    pub(crate) fn add_metadata(&mut self, [reference, image]: [Metadata; 2]) {
        self.lossy = reference.is_lossy || image.is_lossy;
        self.color_tags = [reference.color, image.color];
    }
}
