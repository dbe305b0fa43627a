//! Hands out the triangles of one draw, ready to be painted.

use glam::DVec2;
use wgpu::TextureFormat;

use super::brush::Brush;
use super::clip::ClipCorner;
use super::depth::PlaneId;
use super::driver::Driver;
use super::pixel_set::PixelSet;
use super::sample::SampledTexture;
use super::setup::PrimitiveSetup;
use crate::picture::geometry::{Rect, Size};
use crate::scene::{Attachments, Draw, Scene};

/// No driver paints further than this many pixels from the bounds of a primitive's corners.
const WIDEST_SPILL: f64 = 3.0;

pub(super) struct DrawPrimitives<'a> {
    setup: PrimitiveSetup<'a>,
    texture: Option<&'a SampledTexture<'a>>,
    depth_format: TextureFormat,
}

impl<'a> DrawPrimitives<'a> {
    pub(super) fn new(
        scene: &Scene,
        attachments: Attachments,
        draw: &'a Draw,
        driver: &'a Driver,
        texture: Option<&'a SampledTexture<'a>>,
    ) -> Self {
        let is_multisampled = scene.resources.surface(attachments.color).samples > 1;
        Self {
            setup: PrimitiveSetup {
                draw,
                driver,
                is_multisampled,
            },
            texture,
            depth_format: scene.resources.depth(attachments.depth).format,
        }
    }

    /// Visits each piece of the primitives that come near any of `pixels`, with its primitive's number.
    pub(super) fn each_near(&self, pixels: &PixelSet, mut visit: impl FnMut(usize, &Brush<'_>)) {
        let PrimitiveSetup { draw, driver, .. } = self.setup;
        if draw.has_own_vertex_stage() {
            return;
        }

        for (primitive, indices) in draw.primitives().enumerate() {
            let surroundings = self.surroundings(indices, pixels.size());
            if pixels.within(surroundings).next().is_none() {
                continue;
            }

            let plane_id = self.plane_id(indices);
            let clipped_reach = self.clipped_reach(indices);
            for triangle in &self.setup.triangles(indices) {
                let brush = Brush {
                    draw,
                    triangle,
                    texture: self.texture,
                    latitude: driver.latitude,
                    depth_format: self.depth_format,
                    mirrors_depth: driver.mirrors_depth,
                    plane_id,
                    deepest: triangle.deepest(),
                    clipped_reach,
                };
                visit(primitive, &brush);
            }
        }
    }

    /// All that a primitive may paint, found without setting it up.
    fn surroundings(&self, indices: &[u32], surface: Size) -> Rect {
        let draw = self.setup.draw;
        let mut min = DVec2::MAX;
        let mut max = DVec2::MIN;
        for &index in indices {
            let Some(at) = draw.on_screen(&draw.vertices[index as usize]) else {
                return surface.rect();
            };
            min = min.min(at);
            max = max.max(at);
        }

        let min = (min - WIDEST_SPILL).as_i64vec2();
        let max = (max + WIDEST_SPILL).as_i64vec2();
        Rect::clamped(min.x, min.y, max.x, max.y, surface)
    }

    /// Clipping works the new corners out in f32, so they are only as exact as the furthest old one.
    fn clipped_reach(&self, indices: &[u32]) -> f64 {
        let corners = indices
            .iter()
            .map(|&index| ClipCorner::of(self.setup.draw, index));
        if corners.clone().all(|corner| corner.is_in_view()) {
            return 0.0;
        }
        corners
            .map(|corner| corner.clip.w.abs())
            .fold(0.0, f64::max)
    }

    /// `None` unless the driver has freedom in a depth test.
    fn plane_id(&self, indices: &[u32]) -> Option<PlaneId> {
        let PrimitiveSetup { draw, driver, .. } = self.setup;
        if driver.is_exact() || draw.state.depth.is_none() {
            return None;
        }
        Some(PlaneId::of(draw, indices))
    }
}
