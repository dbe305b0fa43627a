//! Which pixels of each target have to be drawn.

use std::collections::BTreeMap;

use super::driver::Driver;
use super::pixel_set::PixelSet;
use super::primitives::DrawPrimitives;
use super::sample::{MipLevel, SampledTexture};
use super::target::sample_offsets;
use crate::scene::{Attachments, Content, Draw, Scene, TargetId};

pub(super) struct Needs(BTreeMap<TargetId, PixelSet>);

impl Needs {
    pub(super) fn everything(scene: &Scene) -> Self {
        let resources = &scene.resources;
        let whole = |target| (target, PixelSet::whole(resources.surface(target).size));
        Self(resources.targets().map(whole).collect())
    }

    /// These pixels of the frame, and each texel of a target that `driver` may read on the way to them.
    pub(super) fn of_pixels(scene: &Scene, driver: &Driver, pixels: &PixelSet) -> Self {
        let resources = &scene.resources;
        let none = |target| (target, PixelSet::of(resources.surface(target).size, []));
        let mut needs = Self(resources.targets().map(none).collect());
        needs.0.insert(TargetId::Frame, pixels.clone());

        for pass in scene.passes.iter().rev() {
            for draw in &pass.draws {
                needs.add_texels_read(scene, driver, pass.attachments, draw);
            }
        }
        needs
    }

    pub(super) fn of(&self, target: TargetId) -> &PixelSet {
        &self.0[&target]
    }

    fn add_texels_read(
        &mut self,
        scene: &Scene,
        driver: &Driver,
        attachments: Attachments,
        draw: &Draw,
    ) {
        let Some(id) = draw.texture else { return };
        let Content::Target(source) = scene.resources.texture(id).content else {
            return;
        };
        let Some(mut read) = self.0.remove(&TargetId::Texture(id)) else {
            return;
        };

        let texture = SampledTexture {
            levels: vec![MipLevel::Unpainted(source.size)],
            format: source.format,
            sampler: draw.sampler,
        };
        let painted = self.of(attachments.color);
        let offsets = sample_offsets(scene.resources.surface(attachments.color).samples);
        let primitives = DrawPrimitives::new(scene, attachments, draw, driver, Some(&texture));
        primitives.each_near(painted, |_, brush| {
            for pixel in painted.within(brush.area(painted.size())) {
                if let Some(site) = brush.shading_site(pixel, offsets) {
                    texture.mark_texels_read(&brush.footprint(site.at, site.stray), &mut read);
                }
            }
        });
        self.0.insert(TargetId::Texture(id), read);
    }
}
