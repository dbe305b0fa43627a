//! The classic faults, put into a scene or its frame.

use glam::{Mat4, Vec2, vec3};

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect};
use crate::scene::{Scene, TargetId};

const MOST_DROPPED: usize = 64;

pub(super) enum Mutant {
    Scene(Box<Scene>),
    Frame(Frame),
}

pub(super) struct Mutation<'a> {
    pub name: String,
    /// The kinds of assertion that are made for this fault.
    pub remedy: &'static str,
    pub apply: Box<dyn Fn() -> Mutant + 'a>,
}

/// `scene` is `None` for a frame drawn elsewhere, which is then edited as a picture.
pub(super) fn all<'a>(scene: Option<&'a Scene>, frame: &'a Frame) -> Vec<Mutation<'a>> {
    let mutation = |name: &str, remedy, apply| Mutation {
        name: name.to_owned(),
        remedy,
        apply,
    };
    let size = frame.size().as_vec2();
    let moved = |scale: Vec2, by: Vec2| -> Box<dyn Fn() -> Mutant + 'a> {
        Box::new(move || match scene {
            Some(scene) => Mutant::Scene(Box::new(transformed(scene, scale, by))),
            None => Mutant::Frame(crate::diagnose::resampled(
                frame,
                scale.as_dvec2(),
                by.as_dvec2(),
            )),
        })
    };
    let edited = |edit: fn(&Frame) -> Frame| -> Box<dyn Fn() -> Mutant + 'a> {
        Box::new(move || Mutant::Frame(edit(frame)))
    };
    let mut mutations = vec![
        mutation(
            "a half-pixel offset",
            "`aligned`, `on-grid` or `subpixel-edge`",
            moved(Vec2::ONE, Vec2::splat(-0.5)),
        ),
        mutation(
            "a whole-pixel offset",
            "`bounds` or `edges`",
            moved(Vec2::ONE, Vec2::ONE),
        ),
        mutation(
            "a projection of width − 1",
            "`edges` near the right and bottom",
            moved(size / (size - 1.0).max(Vec2::ONE), Vec2::ZERO),
        ),
        mutation(
            "a seam",
            "`covered` or `no-seam`",
            Box::new(move || with_seam(scene, frame)),
        ),
        mutation(
            "a wrong row stride",
            "`edges` on a low row",
            edited(|frame| {
                Frame::from_fn(frame.size(), |p| {
                    frame.pixels()[(frame.size().index(p) + p.y as usize) % frame.size().area()]
                })
            }),
        ),
        mutation(
            "a vertical flip",
            "`bounds`",
            edited(|frame| frame.flipped(false, true)),
        ),
        mutation(
            "swapped red and blue",
            "`pixel` on a colour that is not grey",
            edited(|frame| frame.map(|[r, g, b, a]| [b, g, r, a])),
        ),
        mutation(
            "sRGB encoded twice",
            "`pixel` on a mid-tone",
            edited(|frame| frame.map(|pixel| curved(pixel, color::linear_to_srgb))),
        ),
        mutation(
            "sRGB never encoded",
            "`pixel` on a mid-tone",
            edited(|frame| frame.map(|pixel| curved(pixel, color::srgb_to_linear))),
        ),
        mutation(
            "alpha multiplied twice",
            "`pixel` on something translucent",
            Box::new(move || with_alpha_twice(scene, frame)),
        ),
    ];
    for (scene, (index, draw)) in scene.into_iter().flat_map(|scene| {
        scene
            .draws()
            .enumerate()
            .take(MOST_DROPPED)
            .map(move |draw| (scene, draw))
    }) {
        let drop_it = move || {
            let mut mutant = Scene::new(scene.resources.clone());
            for (number, (target, draw)) in scene.targeted_draws().enumerate() {
                if number != index {
                    mutant.push(target, draw.clone());
                }
            }
            Mutant::Scene(Box::new(mutant))
        };
        let name = format!(
            "dropping draw {} ({})",
            index + 1,
            draw.name.as_deref().unwrap_or(draw.kind)
        );
        mutations.push(mutation(
            &name,
            "`count` or `bounds` on its colour",
            Box::new(drop_it),
        ));
    }
    mutations
}

fn curved(pixel: Rgba, curve: fn(f32) -> f32) -> Rgba {
    color::from_levels(color::map_rgb(color::levels(pixel) / 255.0, curve) * 255.0)
}

/// Scaled about the top left corner, then moved, in pixels.
fn transformed(scene: &Scene, scale: Vec2, by: Vec2) -> Scene {
    let mut mutant = scene.clone();
    for draw in mutant.frame_draws_mut() {
        let view = &mut draw.state.viewport;
        if draw.program.is_some() {
            // A user's shader has its matrices baked in already.
            (view.x, view.y, view.width, view.height) = (
                view.x + by.x,
                view.y + by.y,
                view.width * scale.x,
                view.height * scale.y,
            );
        } else {
            let shift = by * 2.0 / Vec2::new(view.width, view.height) + (scale - 1.0);
            draw.projection = Mat4::from_translation(vec3(shift.x, -shift.y, 0.0))
                * Mat4::from_scale(scale.extend(1.0))
                * draw.projection;
        }
    }
    mutant
}

/// Opens the column that has most on it, the middlemost of equals.
fn with_seam(scene: Option<&Scene>, frame: &Frame) -> Mutant {
    let size = frame.size();
    let behind = scene.map_or([0, 0, 0, 255], Scene::clear_color);
    let filled = |x: u32| {
        (0..size.height)
            .filter(|&y| frame[Pixel::new(x, y)] != behind)
            .count()
    };
    let column = (0..size.width)
        .max_by_key(|&x| (filled(x), std::cmp::Reverse(x.abs_diff(size.width / 2))))
        .unwrap_or(0);
    let Some(scene) = scene else {
        return Mutant::Frame(Frame::from_fn(size, |pixel| {
            if pixel.x == column {
                behind
            } else {
                frame[pixel]
            }
        }));
    };
    let sides = [
        Rect::new(0, 0, column, size.height),
        Rect::new(column + 1, 0, size.width - column - 1, size.height),
    ];
    let mut mutant = Scene::new(scene.resources.clone());
    for (target, draw) in scene.targeted_draws() {
        if target != TargetId::Frame {
            mutant.push(target, draw.clone());
            continue;
        }
        for side in sides {
            let mut part = draw.clone();
            part.state.scissor = draw.state.scissor.intersection(side);
            mutant.push(target, part);
        }
    }
    Mutant::Scene(Box::new(mutant))
}

fn with_alpha_twice(scene: Option<&Scene>, frame: &Frame) -> Mutant {
    let Some(scene) = scene else {
        return Mutant::Frame(frame.map(color::premultiplied));
    };
    let mut mutant = scene.clone();
    for draw in mutant.draws_mut() {
        draw.vertices
            .iter_mut()
            .for_each(|vertex| vertex.color *= glam::Vec4::splat(vertex.color.w).with_w(1.0));
        if draw.state.blend == wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING {
            draw.state.blend = wgpu::BlendState::ALPHA_BLENDING;
        }
    }
    Mutant::Scene(Box::new(mutant))
}
