//! Walks a scene's passes, draws and triangles, in order.

use super::brush::Brush;
use super::driver::Driver;
use super::needs::Needs;
use super::pixel_set::PixelSet;
use super::primitives::DrawPrimitives;
use super::sample::{MipLevel, SampledTexture};
use super::target::{AttachedSamples, ResolvedTarget, SampleStore};
use crate::base::problem::{Result, problem};
use crate::base::timing;
use crate::case::adapter::AdapterChoice;
use crate::picture::Frame;
use crate::scene::{Attachments, Content, Draw, Scene, TargetId};

/// The reference frame.
pub(crate) fn render(scene: &Scene) -> Result<Frame> {
    if let Some((what, span)) = scene.beyond_reference() {
        let problem = problem!("the reference rasteriser cannot run {what}");
        let help = AdapterChoice::Lavapipe.install_help();
        return Err(problem.at(span).help(help));
    }

    let _scope = timing::scope("reference");
    let [frame, _] = bounds(scene, &Driver::EXACT);
    Ok(frame)
}

/// The lowest and the highest frame that `driver` may draw. Own shaders are shaded as built-in.
pub(crate) fn bounds(scene: &Scene, driver: &Driver) -> [Frame; 2] {
    painted(scene, driver, &Needs::everything(scene)).into_frames()
}

/// As [`bounds`], for these pixels alone.
pub(crate) fn bounds_at(scene: &Scene, driver: &Driver, pixels: &PixelSet) -> ResolvedTarget {
    painted(scene, driver, &Needs::of_pixels(scene, driver, pixels))
}

fn painted(scene: &Scene, driver: &Driver, needs: &Needs) -> ResolvedTarget {
    let mut store = walk(scene, driver, needs, |_, brush, frame| brush.fill(frame));
    store.resolved(TargetId::Frame)
}

/// A primitive, by the numbers that reports give it.
#[derive(Clone, Copy)]
pub(super) struct PrimitivePlace {
    /// Among the draws of every pass.
    pub draw: usize,
    /// Among the primitives of that draw.
    pub primitive: usize,
}

/// Hands each triangle of the frame to `paint_frame`, and paints the render targets itself.
pub(super) fn walk<'a>(
    scene: &'a Scene,
    driver: &'a Driver,
    needs: &'a Needs,
    paint_frame: impl FnMut(PrimitivePlace, &Brush<'_>, &mut AttachedSamples<'_>),
) -> SampleStore<'a> {
    let mut walker = SceneWalker {
        scene,
        driver,
        store: SampleStore::new(scene, driver.latitude, needs),
        paint_frame,
    };

    let mut number = 0;
    for pass in &scene.passes {
        for draw in &pass.draws {
            walker.draw(pass.attachments, number, draw);
            number += 1;
        }
    }
    walker.store
}

struct SceneWalker<'a, F> {
    scene: &'a Scene,
    driver: &'a Driver,
    store: SampleStore<'a>,
    paint_frame: F,
}

impl<F> SceneWalker<'_, F>
where
    F: FnMut(PrimitivePlace, &Brush<'_>, &mut AttachedSamples<'_>),
{
    fn draw(&mut self, attachments: Attachments, number: usize, draw: &Draw) {
        let Some(id) = draw.texture else {
            return self.draw_primitives(attachments, number, draw, None);
        };

        let texture = self.scene.resources.texture(id);
        let resolved;
        let levels = match &texture.content {
            Content::Texels(texels) => {
                let levels = texels.levels.iter();
                levels.map(|level| MipLevel::Texels(level)).collect()
            }
            Content::Target(_) => {
                resolved = self.store.resolved(TargetId::Texture(id));
                vec![MipLevel::Target(&resolved)]
            }
            // Only a scene that is beyond this rasteriser has one.
            Content::General(_) => return self.draw_primitives(attachments, number, draw, None),
        };
        let sampled = SampledTexture {
            levels,
            format: texture.format(),
            sampler: draw.sampler,
        };
        self.draw_primitives(attachments, number, draw, Some(&sampled));
    }

    fn draw_primitives(
        &mut self,
        attachments: Attachments,
        number: usize,
        draw: &Draw,
        texture: Option<&SampledTexture<'_>>,
    ) {
        let primitives = DrawPrimitives::new(self.scene, attachments, draw, self.driver, texture);
        let mut target = self.store.attach(attachments);

        primitives.each_near(target.pixels, |primitive, brush| {
            let place = PrimitivePlace {
                draw: number,
                primitive,
            };
            match attachments.color {
                TargetId::Frame => (self.paint_frame)(place, brush, &mut target),
                TargetId::Texture(_) => brush.fill(&mut target),
            }
        });
    }
}
