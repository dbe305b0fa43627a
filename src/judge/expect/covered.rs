//! Nothing shows through. The scene is drawn over black and over white; what differs is a gap.

use glam::{Vec3, Vec4};
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::BlendFactor;

use super::assertion::is_named;
use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::case::values::OneOrMore;
use crate::diagnose;
use crate::picture::Frame;
use crate::picture::difference::{Difference, exceeds};
use crate::picture::geometry::Rect;
use crate::results::Verdict;
use crate::scene::{Content, Draw, Scene, TargetId, TextureId};

/// Nothing behind the draws named in `by` shows through; without `by`, nothing of a clear colour.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Covered {
    /// The whole frame by default.
    rect: Option<Area>,
    /// The names of the draws that must cover it.
    by: Option<OneOrMore<String>>,
}

/// The scene with only the draws that count able to cover anything.
struct Probe {
    scene: Scene,
    /// The render targets whose clear colour is background too.
    layers: Vec<TextureId>,
}

impl Probe {
    fn new(scene: &Scene, counts: &dyn Fn(usize, TargetId, &Draw) -> bool) -> Self {
        // A draw that counts inside a render target needs those that carry the target to the frame.
        let mut counted = Vec::new();
        let mut with_counted = vec![TargetId::Frame];
        for (number, (target, draw)) in scene.targeted_draws().enumerate() {
            let is_counted = counts(number, target, draw)
                || draw
                    .sampled_textures()
                    .any(|id| with_counted.contains(&TargetId::Texture(id)));
            if is_counted && !with_counted.contains(&target) {
                with_counted.push(target);
            }
            counted.push(is_counted);
        }
        let mut probe = Scene::new(scene.resources.clone());
        for ((target, draw), is_counted) in scene.targeted_draws().zip(counted) {
            let mut draw = draw.clone();
            // The others may still shape the stencil, but they neither cover nor hide anything.
            if !is_counted && with_counted.contains(&target) {
                draw.state.color_write = [false; 4];
                if let Some(depth) = &mut draw.state.depth {
                    depth.write = false;
                }
            }
            probe.push(target, draw);
        }
        let layers = scene
            .resources
            .texture_ids()
            .filter(|&id| is_layer(scene, id))
            .collect();
        Self {
            scene: probe,
            layers,
        }
    }

    /// The scene over `level`. A layer keeps its alpha, since where it is clear it is meant to be seen through.
    fn over(&self, level: f32, layers: &[TextureId]) -> Scene {
        let mut scene = self.scene.clone();
        scene.resources.frame.clear = Vec3::splat(level).extend(1.0);
        for id in layers {
            if let Content::Target(surface) = &mut scene.resources.textures[id.0].content {
                let opacity = if may_ignore_alpha(&self.scene, *id) {
                    1.0
                } else {
                    surface.clear.w
                };
                surface.clear = Vec3::splat(level * opacity).extend(surface.clear.w);
            }
        }
        scene
    }

    fn leaks(
        &self,
        rect: Rect,
        tolerance: u8,
        render: Render<'_>,
    ) -> Result<(Difference, [Frame; 2])> {
        let black = render(&self.over(0.0, &self.layers))?;
        let white = render(&self.over(1.0, &self.layers))?;
        let difference = Difference::within(&black, &white, rect, |pixel| {
            exceeds(&black, &white, pixel, tolerance)
        });
        Ok((difference, [black, white]))
    }
}

/// Whether this is a render target that is laid over something. One that is only added or multiplied in,
/// as a glow or a light map is, covers nothing, and its clear colour is part of the effect.
fn is_layer(scene: &Scene, id: TextureId) -> bool {
    let lays_over = |draw: &Draw| {
        let blend = draw.state.blend.color;
        matches!(blend.src_factor, BlendFactor::One | BlendFactor::SrcAlpha)
            && matches!(
                blend.dst_factor,
                BlendFactor::Zero | BlendFactor::OneMinusSrcAlpha
            )
    };
    matches!(scene.resources.textures[id.0].content, Content::Target(_))
        && scene
            .draws()
            .any(|draw| lays_over(draw) && draw.sampled_textures().any(|sampled| sampled == id))
}

/// Whether a draw may show the target's colour even where it is clear: it does not blend, or it is a post pass.
fn may_ignore_alpha(scene: &Scene, id: TextureId) -> bool {
    let shows_it_alone = |draw: &&Draw| {
        draw.sampled_textures().count() > 0 && draw.sampled_textures().all(|sampled| sampled == id)
    };
    scene.draws().filter(shows_it_alone).any(|draw| {
        let blend = draw.state.blend.color;
        blend.dst_factor == BlendFactor::Zero
            || (draw.program.is_some() && blend.src_factor == BlendFactor::SrcAlpha)
    })
}

type Render<'a> = &'a mut dyn FnMut(&Scene) -> Result<Frame>;

/// Where the background shows through the draws that `counts`, and the two frames that show it.
pub(crate) fn leaks(
    scene: &Scene,
    counts: &dyn Fn(usize, TargetId, &Draw) -> bool,
    rect: Rect,
    tolerance: u8,
    render: Render<'_>,
) -> Result<(Difference, [Frame; 2])> {
    Probe::new(scene, counts).leaks(rect, tolerance, render)
}

/// The render targets whose own clear colour reaches `rect`.
fn leaking_layers(
    probe: &Probe,
    rect: Rect,
    tolerance: u8,
    render: Render<'_>,
) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for &id in &probe.layers {
        let mut white = probe.over(1.0, &[id]);
        white.resources.frame.clear = Vec4::W;
        let white = render(&white)?;
        let black = render(&probe.over(0.0, &[id]))?;
        if rect
            .pixels()
            .any(|pixel| exceeds(&black, &white, pixel, tolerance))
        {
            names.push(format!("`{}`", probe.scene.resources.textures[id.0].name));
        }
    }
    Ok(names)
}

impl Assertion for Covered {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let (scene, rect) = (subject.drawn_scene()?, subject.area(self.rect, "rect")?);
        let names = self.by.as_ref().map(OneOrMore::as_slice);
        require!(
            names.is_none_or(|names| !names.is_empty()),
            "by",
            "`by` names no draw"
        );
        names
            .into_iter()
            .flatten()
            .try_for_each(|name| subject.check_draw_name(name, "by"))?;
        let counts = |_, _, draw: &Draw| {
            names.is_none_or(|names| names.iter().any(|name| is_named(draw, name)))
        };
        let probe = Probe::new(scene, &counts);
        let mut render = |scene: &Scene| subject.world.draw(scene);
        let (gaps, [black, white]) = probe.leaks(rect, subject.tolerance, &mut render)?;
        let by = names
            .map(|names| format!(" by {}", names.join(", ")))
            .unwrap_or_default();
        let Some(tally) = gaps.tally else {
            return Ok(Verdict::pass(format!("{rect} is covered{by}"), rect));
        };
        let share = (gaps.max() * 100).div_ceil(255);
        let message = format!(
            "expected {rect} to be covered{by}, found up to {share}% of the background showing through {tally}"
        );
        let layers = leaking_layers(&probe, rect, subject.tolerance, &mut render)?;
        Ok(Verdict {
            detail: (!layers.is_empty()).then(|| {
                format!(
                    "what shows is the clear colour of the render target {}",
                    layers.join(" and ")
                )
            }),
            findings: diagnose::gaps(&black, &white, rect),
            ..Verdict::fail(message, tally.bounds).measured(tally.count)
        })
    }
}
