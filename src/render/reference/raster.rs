//! Walks a scene's passes, draws and triangles, in order.

use super::brush::Brush;
use super::depth::PlaneId;
use super::driver::Driver;
use super::only::Only;
use super::sample::{MipLevel, SampledTexture};
use super::setup::PrimitiveSetup;
use super::target::{AttachedSamples, SampleStore};
use crate::base::problem::{Result, problem};
use crate::base::timing;
use crate::case::adapter::AdapterChoice;
use crate::picture::Frame;
use crate::scene::{Attachments, Content, Draw, Scene, TargetId};

/// The reference frame.
pub(crate) fn render(scene: &Scene) -> Result<Frame> {
    if let Some(draw) = scene.draws().find(|draw| draw.program.is_some()) {
        let problem = problem!("the reference rasteriser cannot run a case's own shader");
        let help = AdapterChoice::Lavapipe.install_help();
        return Err(problem.at(draw.span).help(help));
    }

    let _scope = timing::scope("reference");
    let [frame, _] = bounds(scene, &Driver::EXACT, None);
    Ok(frame)
}

/// The lowest and the highest frame that `driver` may draw. Own shaders are shaded as built-in.
pub(crate) fn bounds(scene: &Scene, driver: &Driver, only: Option<&Only>) -> [Frame; 2] {
    let mut store = walk(scene, driver, |_, brush, frame| match only {
        Some(only) => brush.fill_only(only, frame),
        None => brush.fill(frame),
    });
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

/// Hands each triangle of the frame to `paint_frame`. Render targets are painted whole, since a
/// draw may read any texel of them.
pub(super) fn walk<'a>(
    scene: &'a Scene,
    driver: &'a Driver,
    paint_frame: impl FnMut(PrimitivePlace, &Brush<'_>, &mut AttachedSamples<'_>),
) -> SampleStore<'a> {
    let mut walker = SceneWalker {
        scene,
        driver,
        store: SampleStore::new(scene, driver.latitude),
        paint_frame,
    };

    let mut number = 0;
    for pass in &scene.passes {
        for draw in &pass.draws {
            if !draw.has_own_vertex_stage() {
                walker.draw(pass.attachments, number, draw);
            }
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
                levels.map(|level| MipLevel::exactly(level)).collect()
            }
            Content::Target(_) => {
                resolved = self.store.resolved(TargetId::Texture(id));
                let [low, high] = &resolved;
                vec![MipLevel { low, high }]
            }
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
        let driver = self.driver;
        let setup = PrimitiveSetup { draw, driver };
        let depth_format = self.scene.resources.depth(attachments.depth).format;
        let mut target = self.store.attach(attachments);

        for (primitive, indices) in draw.primitives().enumerate() {
            let place = PrimitivePlace {
                draw: number,
                primitive,
            };
            let plane_id = plane_id(draw, indices, driver);

            for triangle in &setup.triangles(indices) {
                let brush = Brush {
                    draw,
                    triangle,
                    texture,
                    latitude: driver.latitude,
                    depth_format,
                    plane_id,
                    deepest: triangle.deepest(),
                };
                match attachments.color {
                    TargetId::Frame => (self.paint_frame)(place, &brush, &mut target),
                    TargetId::Texture(_) => brush.fill(&mut target),
                }
            }
        }
    }
}

/// `None` unless the driver has freedom in a depth test.
fn plane_id(draw: &Draw, indices: &[u32], driver: &Driver) -> Option<PlaneId> {
    if driver.is_exact() || draw.state.depth.is_none() {
        return None;
    }
    Some(PlaneId::of(draw, indices))
}
