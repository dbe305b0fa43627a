//! No pixel is drawn too often. The adapter itself does the counting, so shaders may discard.

use std::sync::Arc;

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{CompareFunction, StencilFaceState, StencilOperation};

use super::{Area, Assertion, Subject, World};
use crate::base::problem::{Result, require};
use crate::base::words::plural;
use crate::picture::Frame;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Rect, Tally};
use crate::render::Stored;
use crate::render::probe::{self, Mark, Marked};
use crate::results::Verdict;
use crate::scene::state::Stencil;
use crate::scene::{Content, Draw, Format, Scene, TargetId, Texels, Texture, TextureId, View};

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
    for vertex in &mut draw.vertices {
        vertex.color = Vec4::X * f32::from(count) / 255.0;
    }
    draw.texture = None;
    draw.state.blend = wgpu::BlendState::ADDITIVE;
    draw.state.color_write = [true; 4];
}

fn writes_color(draw: &Draw) -> bool {
    draw.state.color_write.contains(&true)
}

/// A scene whose red channel is the number of times each pixel was drawn. Under MSAA that is the
/// mean of its samples, so green also marks any sample that was drawn more than `max` times.
fn counting(scene: &Scene, max: u8) -> Result<Scene> {
    let mut probe = scene.clone();
    probe.resources.frame.format = Format::RGBA;
    probe.resources.frame.clear = Vec4::W;

    // A user's shader writes what it likes, so it cannot be made to add red.
    let has_own_shader = scene
        .frame_draws()
        .any(|(_, draw)| writes_color(draw) && draw.program.is_some());
    if scene.resources.frame.samples == 1 && !has_own_shader {
        for draw in probe.frame_draws_mut().filter(|draw| writes_color(draw)) {
            add_red(draw, 1);
        }
        return Ok(probe);
    }
    let uses_stencil = scene
        .frame_draws()
        .any(|(_, draw)| draw.state.stencil.is_some());
    require!(
        !uses_stencil,
        "kind",
        "`overdraw` cannot count a frame that uses the stencil along with MSAA or its own shader"
    );
    count_in_stencil(&mut probe);
    paint_out_stencil(&mut probe, max);
    Ok(probe)
}

/// It passes where `compare` holds of `reference` and the stencil's bits in `read_mask`, and changes nothing.
fn stencil_test(compare: CompareFunction, reference: u8, read_mask: u8) -> Stencil {
    let face = StencilFaceState {
        compare,
        ..StencilFaceState::IGNORE
    };
    Stencil {
        face,
        reference,
        read_mask,
        write_mask: u8::MAX,
    }
}

fn count_in_stencil(probe: &mut Scene) {
    let depth = probe.resources.frame_depth_mut();
    if !depth.format.has_stencil_aspect() {
        depth.format = wgpu::TextureFormat::Depth24PlusStencil8;
    }
    let mut increment = stencil_test(CompareFunction::Always, 0, u8::MAX);
    increment.face.pass_op = StencilOperation::IncrementClamp;
    for draw in probe.frame_draws_mut().filter(|draw| writes_color(draw)) {
        draw.state.color_write = [false; 4];
        draw.state.stencil = Some(increment);
    }
}

/// Only colour is read back, so the count goes into red bit by bit.
fn paint_out_stencil(probe: &mut Scene, max: u8) {
    for place in 0..u8::BITS {
        let bit = 1 << place;
        let mut painter = Draw::fullscreen(probe.size());
        add_red(&mut painter, bit);
        painter.state.stencil = Some(stencil_test(CompareFunction::NotEqual, 0, bit));
        probe.push(TargetId::Frame, painter);
    }
    let mut marker = Draw::fullscreen(probe.size());
    marker.state.color_write = [false, true, false, false];
    marker.state.stencil = Some(stencil_test(CompareFunction::Less, max, u8::MAX));
    probe.push(TargetId::Frame, marker);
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
    let texels = Texels::new(vec![Arc::new(paint)], Format::RGBA, false);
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
struct DrawCounts {
    frame: Frame,
    max: u8,
}

impl DrawCounts {
    fn of(scene: &Scene, max: u8, world: &mut dyn World) -> Result<Self> {
        let frame = world.draw(&counting(scene, max)?)?;
        Ok(Self { frame, max })
    }

    /// For a target of any kind, in a scene of any kind.
    fn by_marks(scene: &Scene, view: View, max: u8, world: &mut dyn World) -> Result<Self> {
        require!(
            scene.resources.surface_of(view).samples == 1,
            "kind",
            "`overdraw` counts samples only without a `target`, in a case whose targets are all 8-bit RGBA; {} has MSAA",
            scene.resources.describe(view)
        );
        let Marked { scene, marks } =
            probe::marked(scene, scene.resources.drawn_as(view), Mark::Count)?;
        let counts = world.read(&scene, Stored::Plane(marks))?;
        let frame = Frame::from_fn(counts.size, |pixel| [counts.texel(pixel)[0] as u8, 0, 0, 0]);
        Ok(Self { frame, max })
    }

    fn at(&self, pixel: Pixel) -> u8 {
        let [mean, mark, ..] = self.frame[pixel];
        if mark > 0 {
            mean.max(self.max + 1)
        } else {
            mean
        }
    }

    fn is_over(&self, pixel: Pixel) -> bool {
        self.at(pixel) > self.max
    }

    fn most(&self, rect: Rect) -> u8 {
        rect.pixels().map(|pixel| self.at(pixel)).max().unwrap_or(0)
    }

    fn over(&self, rect: Rect) -> Option<Tally> {
        Tally::of(rect.pixels().filter(|&pixel| self.is_over(pixel)))
    }

    /// A grey wherever it was drawn too often, and clear elsewhere.
    fn marks(&self, grey: u8) -> Frame {
        Frame::from_fn(self.frame.size(), |pixel| {
            if self.is_over(pixel) {
                [grey, grey, grey, 255]
            } else {
                [0; 4]
            }
        })
    }

    /// The pixels of the frame's `rect` that show a texel of the render target that was drawn too often.
    fn shown_in(
        &self,
        scene: &Scene,
        id: TextureId,
        rect: Rect,
        world: &mut dyn World,
    ) -> Result<Option<Tally>> {
        let with_black = world.draw(&painted(scene, id, self.marks(0)))?;
        let with_white = world.draw(&painted(scene, id, self.marks(255)))?;
        Ok(Difference::within(&with_black, &with_white, rect, |_| true).tally)
    }
}

fn times(count: u8) -> String {
    plural(count.into(), "time")
}

fn is_drawn_into(scene: &Scene, id: TextureId) -> bool {
    scene
        .passes
        .iter()
        .any(|pass| pass.target() == TargetId::Texture(id))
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

    fn success(most: u8, rect: Rect) -> Verdict {
        let message = format!("no pixel of {rect} is drawn more than {}", times(most));
        Verdict::pass(message, rect).measured(most)
    }

    /// Without a `target` or a `rect`, every render target of colours counts too.
    fn check_by_marks(&self, subject: &mut Subject<'_>, rect: Rect) -> Result<Verdict> {
        let scene = subject.scene;
        let counts = DrawCounts::by_marks(scene, subject.judged(), self.max, subject.world)?;
        let mut most = counts.most(rect);
        if let Some(wrong) = counts.over(rect) {
            return Ok(self.failure(most, "", wrong, wrong.bounds));
        }
        if subject.view.is_some() || self.rect.is_some() {
            return Ok(Self::success(most, rect));
        }

        let has_colors = |view: &View| !scene.resources.surface_of(*view).format.is_depth();
        for view in scene.written_views().into_iter().filter(has_colors) {
            let counts = DrawCounts::by_marks(scene, view, self.max, subject.world)?;
            let whole = counts.frame.rect();
            most = most.max(counts.most(whole));
            if let Some(wrong) = counts.over(whole) {
                let place = format!(" in the render target {}", scene.resources.describe(view));
                return Ok(self.failure(most, &place, wrong, rect));
            }
        }
        Ok(Self::success(most, rect))
    }
}

impl Assertion for Overdraw {
    /// The frame and each render target are counted apart.
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let scene = subject.drawn_scene()?;
        let rect = subject.area(self.rect, "rect")?;
        require!(
            self.max < u8::MAX,
            "max",
            "counting stops at 255, so `max` must be less"
        );
        if subject.view.is_some() || scene.has_general_parts() {
            return self.check_by_marks(subject, rect);
        }
        let counts = DrawCounts::of(scene, self.max, subject.world)?;
        let mut most = counts.most(rect);
        if let Some(wrong) = counts.over(rect) {
            return Ok(self.failure(most, "", wrong, wrong.bounds));
        }

        for id in scene
            .resources
            .texture_ids()
            .filter(|&id| is_drawn_into(scene, id))
        {
            let counts = DrawCounts::of(&with_target_as_frame(scene, id), self.max, subject.world)?;
            let whole = counts.frame.rect();
            if let Some(wrong) = counts.over(whole) {
                let shown = counts.shown_in(scene, id, rect, subject.world)?;
                // With a `rect`, only what can be seen in it counts.
                if shown.is_some() || self.rect.is_none() {
                    let place = format!(
                        " in the render target `{}`",
                        scene.resources.texture(id).name
                    );
                    let marked = shown.map_or(rect, |shown| shown.bounds);
                    return Ok(self.failure(counts.most(whole), &place, wrong, marked));
                }
            }
            most = most.max(counts.most(whole).min(self.max));
        }
        Ok(Self::success(most, rect))
    }
}
