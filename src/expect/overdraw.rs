//! No pixel is drawn too often. The adapter itself does the counting, so shaders may discard.

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{CompareFunction, StencilFaceState, StencilOperation};

use super::{Area, Assertion, Subject, Verdict};
use crate::geometry::Tally;
use crate::problem::{Result, require};
use crate::scene::state::Stencil;
use crate::scene::{Draw, Format, Scene, Surface};

/// No pixel is drawn more often than `max`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Overdraw {
    /// The whole frame by default.
    rect: Option<Area>,
    /// How often a pixel may be drawn, up to 254.
    max: u8,
}

/// Makes the draw add `count` levels of red wherever it passes its tests.
fn add_red(draw: &mut Draw, count: u8) {
    draw.vertices.iter_mut().for_each(|vertex| vertex.color = Vec4::X * f32::from(count) / 255.0);
    draw.texture = None;
    draw.state.blend = wgpu::BlendState::ADDITIVE;
    draw.state.color_write = [true; 4];
}

/// A scene whose red channel is the number of times each pixel was drawn. Under MSAA that is the
/// mean of its samples, so green also marks any sample that was drawn more than `max` times.
fn counting(scene: &Scene, max: u8) -> Result<Scene> {
    let uses_stencil = scene.draws.iter().any(|draw| draw.target.is_none() && draw.state.stencil.is_some());
    let mut probe = scene.clone();
    probe.frame = Surface { format: Format::Rgba, clear: Vec4::W, ..scene.frame };
    let mut counted: Vec<&mut Draw> =
        probe.draws.iter_mut().filter(|draw| draw.target.is_none() && draw.state.color_write.contains(&true)).collect();
    if scene.frame.samples == 1 && counted.iter().all(|draw| draw.program.is_none()) {
        counted.iter_mut().for_each(|draw| add_red(draw, 1));
        return Ok(probe);
    }
    // A user's shader writes what it likes, so count in the stencil and paint that out bit by bit.
    require!(
        !uses_stencil,
        "kind",
        "`overdraw` cannot count a frame that uses the stencil along with MSAA or its own shader"
    );
    let stencil = |face, read_mask| Some(Stencil { face, reference: 0, read_mask, write_mask: 255 });
    for draw in counted {
        draw.state.color_write = [false; 4];
        draw.state.stencil =
            stencil(StencilFaceState { pass_op: StencilOperation::IncrementClamp, ..StencilFaceState::IGNORE }, 255);
    }
    for bit in (0..8).map(|place| 1 << place) {
        let mut painter = Draw::fullscreen(scene.frame.size);
        add_red(&mut painter, bit);
        painter.state.stencil =
            stencil(StencilFaceState { compare: CompareFunction::NotEqual, ..StencilFaceState::IGNORE }, bit);
        probe.draws.push(painter);
    }
    let mut marker = Draw::fullscreen(scene.frame.size);
    marker.state.color_write = [false, true, false, false];
    marker.state.stencil =
        stencil(StencilFaceState { compare: CompareFunction::Less, ..StencilFaceState::IGNORE }, 255)
            .map(|test| Stencil { reference: max, ..test });
    probe.draws.push(marker);
    if !probe.depth_format.has_stencil_aspect() {
        probe.depth_format = wgpu::TextureFormat::Depth24PlusStencil8;
    }
    Ok(probe)
}

impl Assertion for Overdraw {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (scene, rect, max) = (subject.drawn_scene()?, subject.area(self.rect, "rect")?, self.max);
        require!(max < 255, "max", "counting stops at 255, so `max` must be less");
        let counts = subject.world.draw(&counting(scene, max)?)?;
        let count = |pixel| counts[pixel][0].max(if counts[pixel][1] > 0 { max + 1 } else { 0 });
        let most = rect.pixels().map(count).max().unwrap_or(0);
        let times = |count: u8| crate::words::plural(count.into(), "time");
        Ok(match Tally::of(rect.pixels().filter(|&pixel| count(pixel) > max)) {
            None => Verdict::pass(format!("no pixel of {rect} is drawn more than {}", times(most)), rect),
            Some(wrong) => Verdict::fail(
                format!(
                    "expected each pixel drawn at most {}, found up to {}; wrong: {wrong}",
                    times(max),
                    times(most)
                ),
                wrong.bounds,
            ),
        }
        .measured(most))
    }
}
