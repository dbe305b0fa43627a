//! Plain changes, each of which has a description.

use fastrand::Rng;
use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::fault::{Fault, Regression};
use super::scene::{Paint, Part, SIZE, bright_color, disc, rectangle, stroke};

pub(super) const ALL: &[Fault] = &[
    Fault::new("A dot appears", added),
    Fault::new("A part vanishes", removed),
    Fault::new("Another colour", recolored),
    Fault::new("A part fades", faded),
    Fault::new("A wider stroke", wider_stroke),
    Fault::new("A scissor cuts a part", clipped),
    Fault::new("A linear filter", filtered),
    Fault::new("Smoothing on or off", smoothing),
    Fault::new("The other rasteriser", other_rasteriser),
    Fault::new("Two draws exchanged", order),
    Fault::new("Rows put in", inserted),
    Fault::new("A larger frame", larger_frame),
];

fn added(regression: &mut Regression, random: &mut Rng) -> Value {
    let radius = random.u8(3..12).into();
    regression
        .bad
        .add(disc(radius), Vec2::new(50.0, 100.0), bright_color(random));
    json!({ "cause": "added" })
}

fn removed(regression: &mut Regression, random: &mut Rng) -> Value {
    let parts = [Part::Panel, Part::Star, Part::Stroke, Part::Sprite];
    regression.bad.remove(parts[random.usize(..parts.len())]);
    json!({ "cause": "removed" })
}

fn recolored(regression: &mut Regression, random: &mut Rng) -> Value {
    let parts = [Part::Panel, Part::Disc, Part::Star];
    let part = parts[random.usize(..parts.len())];
    regression.bad.part(part).paint = Paint::Color(bright_color(random));
    json!({ "cause": "recolored" })
}

fn faded(regression: &mut Regression, random: &mut Rng) -> Value {
    let alpha = random.u8(100..220);
    if let Paint::Color(color) = &mut regression.bad.part(Part::Star).paint {
        color[3] = alpha;
    }
    json!({ "cause": "recolored", "opacity": f64::from(alpha) / 255.0 })
}

fn wider_stroke(regression: &mut Regression, random: &mut Rng) -> Value {
    regression.bad.part(Part::Stroke).outline = stroke(random.u8(3..6).into());
    json!({ "cause": "resized" })
}

fn clipped(regression: &mut Regression, random: &mut Rng) -> Value {
    let part = if random.bool() {
        Part::Star
    } else {
        Part::Sprite
    };
    let shape = regression.bad.part(part);
    shape.clip = Some(shape.center().x as u32 + random.u32(..10));
    json!({ "cause": "clipped", "sides": ["right"] })
}

fn filtered(regression: &mut Regression, _: &mut Rng) -> Value {
    if let Paint::Texture { is_filtered, .. } = &mut regression.bad.part(Part::Sprite).paint {
        *is_filtered = true;
    }
    json!({ "cause": "sharpness", "kind": "blurrier" })
}

fn smoothing(regression: &mut Regression, _: &mut Rng) -> Value {
    regression.bad.is_smooth = !regression.good.is_smooth;
    json!({ "cause": "anti-aliasing" })
}

fn other_rasteriser(regression: &mut Regression, _: &mut Rng) -> Value {
    regression.prepare(|scene| scene.is_smooth = true);
    regression.rasterisers[1] = regression.rasterisers[0].other();
    json!({ "cause": "anti-aliasing" })
}

fn order(regression: &mut Regression, _: &mut Rng) -> Value {
    let card = regression.bad.part(Part::Card).clone();
    regression.bad.remove(Part::Card);
    regression.bad.shapes.push(card);
    json!({ "cause": "order" })
}

/// A band goes in above the star and the stroke, and the frame grows with it.
fn inserted(regression: &mut Regression, random: &mut Rng) -> Value {
    /// With the sprite gone, nothing is drawn in this row.
    const EMPTY_ROW: f32 = 95.0;

    regression.prepare(|scene| scene.remove(Part::Sprite));
    let count = random.u8(5..30);
    let scene = &mut regression.bad;
    scene.size.y += u32::from(count);
    for part in [Part::Star, Part::Stroke] {
        scene
            .part(part)
            .transform(Affine2::from_translation(Vec2::Y * f32::from(count)));
    }
    let band = rectangle(SIZE.x as f32, count.into());
    scene.add(band, Vec2::Y * EMPTY_ROW, bright_color(random));
    json!({ "cause": "inserted", "axis": "row", "at": EMPTY_ROW, "count": count })
}

fn larger_frame(regression: &mut Regression, random: &mut Rng) -> Value {
    regression.bad.size += random.u32(1..20);
    json!({ "cause": "size", "from": SIZE.to_array(), "to": regression.bad.size.to_array() })
}
