//! Answers a diagnosis's questions about a scene, with the reference rasteriser.

use std::sync::Arc;

use glam::{DVec2, Vec2};
use wgpu::BlendState;

use super::scene_changes::{footprint, name_of};
use crate::diagnose::{Alpha, BlendExchange, Hints, SceneFacts, StrayTexel};
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect};
use crate::render::reference::{self, Driver, PixelSet};
use crate::results::{Fate, Touch};
use crate::scene::{Content, Draw, Scene};

/// Each try draws the scene again, so only this many of the last draws are tried.
const MOST_EXCHANGED_DRAWS: usize = 16;
/// No filter reaches this many texels from where it reads, so a texel further off has wrapped round.
const FILTER_REACH: f32 = 1.5;
/// A texel whose centre is more than this outside a primitive's UVs does not overlap them.
const HALF_TEXEL: f32 = 0.49;

/// `is_drawn` says whether the image was drawn from the scene, or only shares its textures.
pub(super) fn hints(scene: &Scene, is_drawn: bool) -> Hints {
    let mut hints = Hints::default();
    for texture in &scene.resources.textures {
        if let Content::Texels(texels) = &texture.content {
            hints
                .atlases
                .push((texture.name.clone(), texels.levels[0].clone()));
        }
    }
    if is_drawn {
        hints.scene = Some(Arc::new(Traced(scene.clone())));
    }
    hints
}

struct Traced(Scene);

impl Traced {
    /// The scene, if the reference rasteriser can say how it was drawn.
    fn traceable(&self) -> Option<&Scene> {
        if self.0.is_beyond_reference() {
            None
        } else {
            Some(&self.0)
        }
    }
}

impl SceneFacts for Traced {
    fn clear_color(&self) -> Rgba {
        self.0.clear_color()
    }

    fn textures_in(&self, area: Rect) -> Vec<String> {
        let scene = &self.0;
        let mut names = Vec::new();
        for (target, draw) in scene.targeted_draws() {
            if footprint(scene, target, draw).intersection(area).area() > 0 {
                let sampled = draw.sampled_textures();
                names.extend(sampled.map(|id| scene.resources.texture(id).name.clone()));
            }
        }
        names
    }

    fn draw_at(&self, pixel: Pixel) -> Option<String> {
        let scene = self.traceable()?;
        let touches = reference::pixel_history(scene, pixel);
        let last = touches.iter().rfind(|touch| touch.fate == Fate::Drawn)?;
        Some(name_of(scene.draws().nth(last.draw)?, last.draw))
    }

    fn stray_texel(&self, pixel: Pixel) -> Option<StrayTexel> {
        let scene = self.traceable()?;
        let touches = reference::pixel_history(scene, pixel);
        let mut drawn = touches.iter().filter(|touch| touch.fate == Fate::Drawn);
        drawn.find_map(|touch| stray_texel_of(scene, touch))
    }

    fn colors_at(&self, pixels: &[Pixel]) -> Option<Vec<Rgba>> {
        Some(colors_at(self.traceable()?, pixels))
    }

    fn blend_exchange(
        &self,
        pixels: &[Pixel],
        fits: &dyn Fn(&[Rgba]) -> bool,
    ) -> Option<BlendExchange> {
        let scene = self.traceable()?;
        let draws: Vec<&Draw> = scene.draws().collect();
        for (index, draw) in draws
            .into_iter()
            .enumerate()
            .rev()
            .take(MOST_EXCHANGED_DRAWS)
        {
            let (blends, other) = match draw.state.blend {
                BlendState::ALPHA_BLENDING => {
                    (Alpha::Straight, BlendState::PREMULTIPLIED_ALPHA_BLENDING)
                }
                BlendState::PREMULTIPLIED_ALPHA_BLENDING => {
                    (Alpha::Premultiplied, BlendState::ALPHA_BLENDING)
                }
                _ => continue,
            };
            let mut exchanged = scene.clone();
            exchanged.draws_mut().nth(index)?.state.blend = other;
            if fits(&colors_at(&exchanged, pixels)) {
                let draw = format!("draw {} ({})", index + 1, draw.label());
                return Some(BlendExchange { draw, blends });
            }
        }
        None
    }
}

fn colors_at(scene: &Scene, pixels: &[Pixel]) -> Vec<Rgba> {
    let wanted = PixelSet::of(scene.size(), pixels.iter().copied());
    let frame = reference::bounds_at(scene, &Driver::EXACT, &wanted);
    pixels.iter().map(|&pixel| frame.at(pixel).low).collect()
}

fn stray_texel_of(scene: &Scene, touch: &Touch) -> Option<StrayTexel> {
    let draw = scene.draws().nth(touch.draw)?;
    let texture = scene.resources.texture(draw.texture?);
    let size = texture.size().as_vec2();
    let mut min = Vec2::MAX;
    let mut max = Vec2::MIN;
    for &index in draw.primitives().nth(touch.primitive)? {
        let corner = draw.vertices[index as usize].uv * size;
        min = min.min(corner);
        max = max.max(corner);
    }
    let is_tiled = min.min_element() < 0.0 || max.cmpgt(size).any();
    if is_tiled {
        return None;
    }
    let read_at = DVec2::from(touch.uv?).as_vec2() * size;
    for tap in touch
        .texels
        .iter()
        .filter(|tap| tap.level == 0 && tap.color[3] > 0)
    {
        let center = Vec2::new(tap.texel.x as f32, tap.texel.y as f32) + 0.5;
        let wrapped = (center - read_at).abs().max_element() > FILTER_REACH;
        let is_outside =
            center.cmplt(min - HALF_TEXEL).any() || center.cmpgt(max + HALF_TEXEL).any();
        if wrapped || is_outside {
            return Some(StrayTexel {
                texture: texture.name.clone(),
                texel: Some(tap.texel),
                color: tap.color,
                wrapped,
            });
        }
    }
    None
}
