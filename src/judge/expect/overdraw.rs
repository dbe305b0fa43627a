//! No pixel is drawn too often. The adapter itself does the counting, so shaders may discard.

use std::sync::Arc;

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{CompareFunction, StencilFaceState, StencilOperation};

use super::{Area, Assertion, Subject, World};
use crate::base::problem::{Result, require};
use crate::picture::Frame;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Rect, Tally};
use crate::results::Verdict;
use crate::scene::state::Stencil;
use crate::scene::{
    ColorFormat, Content, Draw, Scene, Surface, TargetId, Texels, Texture, TextureId,
};

/// No pixel of the frame or of a render target is drawn more often than `max`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Overdraw {
    /// The whole frame by default.
    rect: Option<Area>,
    /// How often a pixel may be drawn, up to 254.
    max: u8,
}

/// Makes the draw add `count` levels of red wherever it passes its tests.
fn add_red(draw: &mut Draw, count: u8) {
    draw.vertices
        .iter_mut()
        .for_each(|vertex| vertex.color = Vec4::X * f32::from(count) / 255.0);
    draw.texture = None;
    draw.state.blend = wgpu::BlendState::ADDITIVE;
    draw.state.color_write = [true; 4];
}

/// A scene whose red channel is the number of times each pixel was drawn. Under MSAA that is the
/// mean of its samples, so green also marks any sample that was drawn more than `max` times.
fn counting(scene: &Scene, max: u8) -> Result<Scene> {
    let uses_stencil = scene
        .frame_draws()
        .any(|(_, draw)| draw.state.stencil.is_some());
    let mut probe = scene.clone();
    probe.resources.frame = Surface {
        format: ColorFormat::Rgba,
        clear: Vec4::W,
        ..scene.resources.frame
    };
    let mut counted: Vec<&mut Draw> = probe
        .frame_draws_mut()
        .filter(|draw| draw.state.color_write.contains(&true))
        .collect();
    if scene.resources.frame.samples == 1 && counted.iter().all(|draw| draw.program.is_none()) {
        counted.iter_mut().for_each(|draw| add_red(draw, 1));
        return Ok(probe);
    }
    // A user's shader writes what it likes, so count in the stencil and paint that out bit by bit.
    require!(
        !uses_stencil,
        "kind",
        "`overdraw` cannot count a frame that uses the stencil along with MSAA or its own shader"
    );
    let stencil = |face, read_mask| {
        Some(Stencil {
            face,
            reference: 0,
            read_mask,
            write_mask: 255,
        })
    };
    for draw in counted {
        draw.state.color_write = [false; 4];
        draw.state.stencil = stencil(
            StencilFaceState {
                pass_op: StencilOperation::IncrementClamp,
                ..StencilFaceState::IGNORE
            },
            255,
        );
    }
    for bit in (0..8).map(|place| 1 << place) {
        let mut painter = Draw::fullscreen(scene.size());
        add_red(&mut painter, bit);
        painter.state.stencil = stencil(
            StencilFaceState {
                compare: CompareFunction::NotEqual,
                ..StencilFaceState::IGNORE
            },
            bit,
        );
        probe.push(TargetId::Frame, painter);
    }
    let mut marker = Draw::fullscreen(scene.size());
    marker.state.color_write = [false, true, false, false];
    marker.state.stencil = stencil(
        StencilFaceState {
            compare: CompareFunction::Less,
            ..StencilFaceState::IGNORE
        },
        255,
    )
    .map(|test| Stencil {
        reference: max,
        ..test
    });
    probe.push(TargetId::Frame, marker);
    let depth = probe.resources.frame_depth_mut();
    if !depth.format.has_stencil_aspect() {
        depth.format = wgpu::TextureFormat::Depth24PlusStencil8;
    }
    Ok(probe)
}

/// The scene with the render target in the place of the frame.
fn with_target_as_frame(scene: &Scene, id: TextureId) -> Scene {
    let promoted = TargetId::Texture(id);
    let mut probe = scene.clone();
    probe.resources.set_frame(scene.resources.surface(promoted));
    probe.passes.retain(|pass| pass.target() != TargetId::Frame);
    for pass in &mut probe.passes {
        if pass.target() == promoted {
            pass.attachments = probe.resources.attachments(TargetId::Frame);
        }
    }
    probe
}

/// The scene with `paint` laid over the render target at the end of each pass into it.
fn painted(scene: &Scene, id: TextureId, paint: Frame) -> Scene {
    let mut probe = scene.clone();
    let textures = &mut probe.resources.textures;
    let painter = Draw {
        texture: Some(TextureId(textures.len())),
        ..Draw::fullscreen(paint.size())
    };
    let texels = Texels {
        levels: vec![Arc::new(paint)],
        format: ColorFormat::Rgba,
        indexed: false,
    };
    textures.push(Texture {
        name: "overdraw".to_owned(),
        content: Content::Texels(texels),
    });
    for pass in &mut probe.passes {
        if pass.target() == TargetId::Texture(id) {
            pass.draws.push(painter.clone());
        }
    }
    probe
}

/// How often each pixel of one surface was drawn.
struct Counts {
    frame: Frame,
    max: u8,
}

impl Counts {
    fn of(scene: &Scene, max: u8, world: &mut dyn World) -> Result<Self> {
        Ok(Self {
            frame: world.draw(&counting(scene, max)?)?,
            max,
        })
    }

    fn at(&self, pixel: Pixel) -> u8 {
        let [mean, is_over, ..] = self.frame[pixel];
        mean.max(if is_over > 0 { self.max + 1 } else { 0 })
    }

    fn most(&self, rect: Rect) -> u8 {
        rect.pixels().map(|pixel| self.at(pixel)).max().unwrap_or(0)
    }

    fn over(&self, rect: Rect) -> Option<Tally> {
        Tally::of(rect.pixels().filter(|&pixel| self.at(pixel) > self.max))
    }

    /// The pixels of the frame's `rect` that show a texel of the render target that was drawn too often.
    fn shown_in(
        &self,
        scene: &Scene,
        id: TextureId,
        rect: Rect,
        world: &mut dyn World,
    ) -> Result<Option<Tally>> {
        let mut marked = |level: u8| {
            let paint = |pixel| {
                if self.at(pixel) > self.max {
                    [level, level, level, 255]
                } else {
                    [0; 4]
                }
            };
            world.draw(&painted(
                scene,
                id,
                Frame::from_fn(self.frame.size(), paint),
            ))
        };
        Ok(Difference::within(&marked(0)?, &marked(255)?, rect, |_| true).tally)
    }
}

fn times(count: u8) -> String {
    crate::base::words::plural(count.into(), "time")
}

impl Overdraw {
    fn failure(&self, most: u8, place: &str, wrong: Tally, rect: Rect) -> Verdict {
        let allowed = times(self.max);
        let found = times(most);
        let message = format!(
            "expected each pixel drawn at most {allowed}, found up to {found}{place}; wrong: {wrong}"
        );
        Verdict::fail(message, rect).measured(most)
    }
}

impl Assertion for Overdraw {
    /// The frame and each render target are counted apart.
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let scene = subject.drawn_scene()?;
        let rect = subject.area(self.rect, "rect")?;
        require!(
            self.max < 255,
            "max",
            "counting stops at 255, so `max` must be less"
        );
        let counts = Counts::of(scene, self.max, subject.world)?;
        let mut most = counts.most(rect);
        if let Some(wrong) = counts.over(rect) {
            return Ok(self.failure(most, "", wrong, wrong.bounds));
        }
        let is_drawn_into = |id: &TextureId| {
            scene
                .passes
                .iter()
                .any(|pass| pass.target() == TargetId::Texture(*id))
        };
        for id in scene.resources.texture_ids().filter(is_drawn_into) {
            let counts = Counts::of(&with_target_as_frame(scene, id), self.max, subject.world)?;
            let whole = counts.frame.rect();
            if let Some(wrong) = counts.over(whole) {
                let shown = counts.shown_in(scene, id, rect, subject.world)?;
                if shown.is_some() || self.rect.is_none() {
                    let place = format!(
                        " in the render target `{}`",
                        scene.resources.texture(id).name
                    );
                    return Ok(self.failure(
                        counts.most(whole),
                        &place,
                        wrong,
                        shown.map_or(rect, |shown| shown.bounds),
                    ));
                }
            }
            most = most.max(counts.most(whole).min(self.max));
        }
        Ok(Verdict::pass(
            format!("no pixel of {rect} is drawn more than {}", times(most)),
            rect,
        )
        .measured(most))
    }
}
