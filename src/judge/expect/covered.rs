//! Nothing shows through. The scene is drawn over black and over white; what differs is a gap.

use glam::{Vec3, Vec4};
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::BlendFactor;

use super::assertion::is_named;
use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::case::values::OneOrMore;
use crate::diagnose;
use crate::picture::Frame;
use crate::picture::difference::{Difference, exceeds};
use crate::picture::geometry::{Pixel, Rect};
use crate::results::Verdict;
use crate::scene::{Content, Draw, Scene, TargetId, TextureId, View};

/// Nothing behind the draws named in `by` shows through; without `by`, nothing of a clear colour.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Covered {
    /// The whole frame by default.
    rect: Option<Area>,
    /// The names of the draws that must cover it.
    by: Option<OneOrMore<String>>,
}

/// Draws a scene on the case's adapter.
type Painter<'a> = &'a mut dyn FnMut(&Scene) -> Result<Frame>;

/// Says whether a draw counts as covering, given its number and its target.
type DrawFilter<'a> = &'a dyn Fn(usize, TargetId, &Draw) -> bool;

const BLACK: f32 = 0.0;
const WHITE: f32 = 1.0;

/// The scene with only the draws that count able to cover anything.
struct CoverProbe {
    scene: Scene,
    /// The render targets whose clear colour is background too.
    layers: Vec<TextureId>,
}

/// One scene over two backgrounds.
struct Backed {
    over_black: Frame,
    over_white: Frame,
}

impl Backed {
    fn is_gap(&self, pixel: Pixel, tolerance: u8) -> bool {
        exceeds(&self.over_black, &self.over_white, pixel, tolerance)
    }

    fn gaps(&self, rect: Rect, tolerance: u8) -> Difference {
        Difference::within(&self.over_black, &self.over_white, rect, |pixel| {
            self.is_gap(pixel, tolerance)
        })
    }
}

impl CoverProbe {
    fn new(scene: &Scene, counts: DrawFilter<'_>) -> Self {
        // A draw that counts inside a render target needs those that carry the target to the frame.
        let mut counted = Vec::new();
        let mut with_counted = vec![TargetId::Frame];
        for (number, (target, draw)) in scene.targeted_draws().enumerate() {
            let carries_counted = draw
                .sampled_textures()
                .any(|id| with_counted.contains(&TargetId::Texture(id)));
            let is_counted = carries_counted || counts(number, target, draw);
            if is_counted && let Some(route) = draw.route_in(target) {
                with_counted.extend(route.color_views().map(|view| view.target));
                with_counted.dedup();
            }
            counted.push(is_counted);
        }

        let mut probe = Scene::new(scene.resources.clone());
        for ((target, draw), is_counted) in scene.targeted_draws().zip(counted) {
            let mut draw = draw.clone();
            if !is_counted && with_counted.contains(&target) {
                make_invisible(&mut draw);
            }
            probe.push(target, draw);
        }
        let layers = scene
            .resources
            .texture_ids()
            .filter(|&id| is_layer(scene, id));
        Self {
            scene: probe,
            layers: layers.collect(),
        }
    }

    /// The scene over a grey. A layer keeps its alpha, since where it is clear it is meant to be seen through.
    fn over(&self, grey: f32, layers: &[TextureId]) -> Scene {
        let mut scene = self.scene.clone();
        scene.resources.frame.clear = Vec3::splat(grey).extend(1.0);
        for &id in layers {
            if let Content::Target(surface) = &mut scene.resources.textures[id.0].content {
                let alpha = surface.clear.w;
                let opacity = if may_ignore_alpha(&self.scene, id) {
                    1.0
                } else {
                    alpha
                };
                surface.clear = Vec3::splat(grey * opacity).extend(alpha);
            }
        }
        scene
    }

    fn draw(&self, painter: Painter<'_>) -> Result<Backed> {
        Ok(Backed {
            over_black: painter(&self.over(BLACK, &self.layers))?,
            over_white: painter(&self.over(WHITE, &self.layers))?,
        })
    }

    /// The names of the render targets whose own clear colour reaches `rect`.
    fn leaking_layers(
        &self,
        rect: Rect,
        tolerance: u8,
        painter: Painter<'_>,
    ) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for &id in &self.layers {
            // The frame stays black, so that only this layer's background changes.
            let mut white_layer = self.over(WHITE, &[id]);
            white_layer.resources.frame.clear = Vec4::W;
            let backed = Backed {
                over_white: painter(&white_layer)?,
                over_black: painter(&self.over(BLACK, &[id]))?,
            };
            if rect.pixels().any(|pixel| backed.is_gap(pixel, tolerance)) {
                names.push(format!("`{}`", self.scene.resources.texture(id).name));
            }
        }
        Ok(names)
    }
}

/// It may still shape the stencil, but it neither covers nor hides anything.
fn make_invisible(draw: &mut Draw) {
    draw.state.color_write = [false; 4];
    if let Some(depth) = &mut draw.state.depth {
        depth.write = false;
    }
}

/// Whether this is a render target that is laid over something. One that is only added or multiplied in,
/// as a glow or a light map is, covers nothing, and its clear colour is part of the effect.
fn is_layer(scene: &Scene, id: TextureId) -> bool {
    if !matches!(scene.resources.texture(id).content, Content::Target(_)) {
        return false;
    }
    let mut readers = scene
        .draws()
        .filter(|draw| draw.sampled_textures().any(|sampled| sampled == id));
    readers.any(lays_over)
}

fn lays_over(draw: &Draw) -> bool {
    let blend = draw.state.blend.color;
    matches!(blend.src_factor, BlendFactor::One | BlendFactor::SrcAlpha)
        && matches!(
            blend.dst_factor,
            BlendFactor::Zero | BlendFactor::OneMinusSrcAlpha
        )
}

/// Whether a draw may show the target's colour even where it is clear: it does not blend, or it is a post pass.
fn may_ignore_alpha(scene: &Scene, id: TextureId) -> bool {
    scene
        .draws()
        .filter(|draw| reads_only(draw, id))
        .any(|draw| {
            let blend = draw.state.blend.color;
            let replaces = blend.dst_factor == BlendFactor::Zero;
            let is_post_pass = draw.program.is_some() && blend.src_factor == BlendFactor::SrcAlpha;
            replaces || is_post_pass
        })
}

fn reads_only(draw: &Draw, id: TextureId) -> bool {
    let mut sampled = draw.sampled_textures().peekable();
    sampled.peek().is_some() && sampled.all(|sampled| sampled == id)
}

/// Where in `rect` any background shows through the draws that `counts`.
pub(crate) fn gaps_in(
    scene: &Scene,
    counts: DrawFilter<'_>,
    rect: Rect,
    painter: Painter<'_>,
) -> Result<Difference> {
    Ok(CoverProbe::new(scene, counts).draw(painter)?.gaps(rect, 0))
}

/// The scene with that target for its frame.
fn showing(scene: &Scene, view: View) -> Result<Scene> {
    let has_clear_color = |&id: &TextureId| matches!(scene.resources.texture(id).content, Content::Target(surface) if !surface.format.is_integer());
    match view.target.texture().filter(has_clear_color) {
        Some(id) => Ok(scene.showing(id)),
        None => Err(problem!("`covered` needs a flat render target of colours")
            .key("target")
            .help("`value` can show that a clear value is gone from any other")),
    }
}

impl Covered {
    fn check_names(&self, subject: &Subject<'_>) -> Result<()> {
        let Some(names) = &self.by else { return Ok(()) };
        require!(!names.as_slice().is_empty(), "by", "`by` names no draw");
        for name in names.as_slice() {
            subject.check_draw_name(name, "by")?;
        }
        Ok(())
    }

    fn counts(&self, draw: &Draw) -> bool {
        match &self.by {
            Some(names) => names.as_slice().iter().any(|name| is_named(draw, name)),
            None => true,
        }
    }

    fn in_words(&self) -> String {
        match &self.by {
            Some(names) => format!("covered by {}", names.as_slice().join(", ")),
            None => "covered".to_owned(),
        }
    }
}

impl Assertion for Covered {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let scene = subject.drawn_scene()?;
        let rect = subject.area(self.rect, "rect")?;
        self.check_names(subject)?;
        let showing = subject.view.map(|view| showing(scene, view)).transpose()?;
        let probe = CoverProbe::new(showing.as_ref().unwrap_or(scene), &|_, _, draw| {
            self.counts(draw)
        });
        let painter: Painter<'_> = &mut |scene| subject.world.draw(scene);
        let backed = probe.draw(painter)?;

        let covered = self.in_words();
        let gaps = backed.gaps(rect, subject.tolerance);
        let Some(tally) = gaps.tally else {
            return Ok(Verdict::pass(format!("{rect} is {covered}"), rect));
        };
        let percent = (gaps.max() * 100).div_ceil(255);
        let message = format!(
            "expected {rect} to be {covered}, found up to {percent}% of the background showing through {tally}"
        );
        let mut verdict = Verdict::fail(message, tally.bounds).measured(tally.count);
        let layers = probe.leaking_layers(rect, subject.tolerance, painter)?;
        if !layers.is_empty() {
            let layers = layers.join(" and ");
            verdict = verdict.with_detail(format!(
                "what shows is the clear colour of the render target {layers}"
            ));
        }
        verdict.findings = diagnose::gaps(&backed.over_black, &backed.over_white, rect);
        Ok(verdict)
    }
}
