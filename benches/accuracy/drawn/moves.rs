//! The frame or a part is drawn again in another place.

use fastrand::Rng;
use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::fault::{Fault, Regression};
use super::scene::{Part, SIZE, about};

pub(super) const ALL: &[Fault] = &[
    Fault::new("The frame moves", frame_moved),
    Fault::new("A part moves by a fraction", part_moved_slightly),
    Fault::new("A part moves by whole pixels", part_moved),
    Fault::new("The frame is scaled", frame_scaled),
    Fault::new("A part is scaled", part_scaled),
    Fault::new("The frame turns", frame_turned),
    Fault::new("A part turns", part_turned),
    Fault::new("A sprite is mirrored", sprite_mirrored),
];

fn either_way(amount: f32, random: &mut Rng) -> f32 {
    if random.bool() { amount } else { -amount }
}

/// A quarter or a half of a pixel each way, which four samples can show.
fn fraction(random: &mut Rng) -> Vec2 {
    let quarters = [0, 1].map(|_| either_way(random.u8(1..=2).into(), random));
    Vec2::from(quarters) / 4.0
}

fn offset(by: Vec2) -> Value {
    json!({ "cause": "offset", "dx": by.x, "dy": by.y })
}

/// Hard upright edges and unfiltered texels snap, and then the picture does not hold the fraction.
fn frame_moved(regression: &mut Regression, random: &mut Rng) -> Value {
    regression.prepare(|scene| {
        scene.remove(Part::Sprite);
        if !scene.is_smooth {
            scene.transform(about(SIZE.as_vec2() / 2.0, Affine2::from_angle(0.2)));
        }
    });
    let by = fraction(random);
    regression.bad.transform(Affine2::from_translation(by));
    offset(by)
}

fn part_moved_slightly(regression: &mut Regression, random: &mut Rng) -> Value {
    regression.prepare(|scene| scene.is_smooth = true);
    let by = fraction(random);
    let part = if random.bool() {
        Part::Disc
    } else {
        Part::Star
    };
    regression
        .bad
        .part(part)
        .transform(Affine2::from_translation(by));
    offset(by)
}

fn part_moved(regression: &mut Regression, random: &mut Rng) -> Value {
    let by = Vec2::new(
        either_way(random.u8(1..9).into(), random),
        random.i8(-4..=4).into(),
    );
    let parts = [Part::Panel, Part::Disc, Part::Star, Part::Sprite];
    let part = parts[random.usize(..parts.len())];
    regression
        .bad
        .part(part)
        .transform(Affine2::from_translation(by));
    offset(by)
}

fn frame_scaled(regression: &mut Regression, random: &mut Rng) -> Value {
    let factor = 1.0 + either_way(0.01 + 0.05 * random.f32(), random);
    regression
        .bad
        .transform(Affine2::from_scale(Vec2::splat(factor)));
    json!({ "cause": "scale", "sx": factor, "sy": factor })
}

fn part_scaled(regression: &mut Regression, random: &mut Rng) -> Value {
    let factor = 1.0 + either_way(0.1 + 0.15 * random.f32(), random);
    let scale = Affine2::from_scale(Vec2::splat(factor));
    regression.bad.part(Part::Sprite).transform_in_place(scale);
    json!({ "cause": "scale", "sx": factor, "sy": factor })
}

fn frame_turned(regression: &mut Regression, random: &mut Rng) -> Value {
    let degrees = either_way(0.5 + 4.0 * random.f32(), random);
    let turn = Affine2::from_angle(degrees.to_radians());
    regression.bad.transform(about(SIZE.as_vec2() / 2.0, turn));
    json!({ "cause": "rotation", "degrees": degrees })
}

fn part_turned(regression: &mut Regression, random: &mut Rng) -> Value {
    let degrees = either_way(3.0 + 20.0 * random.f32(), random);
    let part = if random.bool() {
        Part::Star
    } else {
        Part::Sprite
    };
    let turn = Affine2::from_angle(degrees.to_radians());
    regression.bad.part(part).transform_in_place(turn);
    json!({ "cause": "rotation", "degrees": degrees })
}

fn sprite_mirrored(regression: &mut Regression, _: &mut Rng) -> Value {
    let mirror = Affine2::from_scale(Vec2::new(-1.0, 1.0));
    regression.bad.part(Part::Sprite).transform_in_place(mirror);
    json!({ "cause": "flip", "axis": "x" })
}
