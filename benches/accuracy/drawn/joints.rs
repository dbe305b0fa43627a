//! Faults where two shapes meet, and at the edges of sprites.

use fastrand::Rng;
use glam::{Affine2, Vec2};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use super::fault::{Fault, Rasteriser, Regression};
use super::scene::{Paint, Part, Scene, Shape, TEXELS, bright_color, noise, rectangle};

pub(super) const ALL: &[Fault] = &[
    Fault::new("A gap between tiles", gap),
    Fault::new("A slanted gap", slanted_gap),
    Fault::new("A step between tiles", step),
    Fault::new("Cracks along an edge", cracks),
    Fault::new("Translucent tiles overlap", overlap),
    Fault::new("An atlas bleeds", bleed),
    Fault::new("The wrong part of an atlas", source_offset),
    Fault::new("A sprite a pixel too wide", doubled_column),
    Fault::new("Black under clear texels", fringe),
];

/// Two tiles lie side by side from here, where no part is.
const CORNER: Vec2 = Vec2::new(10.0, 76.0);
const TILE: Vec2 = Vec2::new(40.0, 48.0);
const JOINT: f32 = CORNER.x + TILE.x;

/// The left tile ends `gap` short of the right one. Their joint leans right by `lean` on its way down.
fn add_tiles(scene: &mut Scene, gap: f32, lean: f32, color: [u8; 4]) {
    let mut left = rectangle(TILE.x - gap, TILE.y);
    left[2].x += lean;
    scene.add(left, CORNER, color);

    let mut right = rectangle(TILE.x, TILE.y);
    right[3].x += lean;
    scene.add(right, CORNER.with_x(JOINT), color);
}

/// The good scene has one shape where the bad one has two.
fn split(regression: &mut Regression, gap: f32, lean: f32, color: [u8; 4]) {
    regression
        .good
        .add(rectangle(2.0 * TILE.x, TILE.y), CORNER, color);
    add_tiles(&mut regression.bad, gap, lean, color);
}

fn gap(regression: &mut Regression, random: &mut Rng) -> Value {
    let width = if regression.good.is_smooth { 0.5 } else { 1.0 };
    split(regression, width, 0.0, bright_color(random));
    json!({ "cause": "seam", "axis": "column", "at": JOINT - 1.0 })
}

fn slanted_gap(regression: &mut Regression, random: &mut Rng) -> Value {
    let width = if regression.good.is_smooth { 0.5 } else { 1.0 };
    split(
        regression,
        width,
        random.u8(12..30).into(),
        bright_color(random),
    );
    json!({ "cause": "seam", "axis": "slanted" })
}

fn cracks(regression: &mut Regression, random: &mut Rng) -> Value {
    regression.prepare(|scene| scene.is_smooth = false);
    split(regression, 0.15, 17.0 + random.f32(), bright_color(random));
    json!({ "cause": "cracks", "kind": "specks" })
}

fn overlap(regression: &mut Regression, random: &mut Rng) -> Value {
    let [red, green, blue, _] = bright_color(random);
    split(
        regression,
        -1.0,
        0.0,
        [red, green, blue, random.u8(80..160)],
    );
    json!({ "cause": "double-blend" })
}

fn set_texture(scene: &mut Scene, texels: RgbaImage, is_filtered: bool) {
    scene.part(Part::Sprite).paint = Paint::Texture {
        texels,
        is_filtered,
    };
}

/// A smooth picture, magnified, is drawn whole and then as two tiles that each clamp to their own edge.
fn step(regression: &mut Regression, random: &mut Rng) -> Value {
    const TILE_TEXELS: u32 = 5;
    const ZOOM: f32 = TILE.x / TILE_TEXELS as f32;

    let slope = random.u32(12..18);
    let piece = |first: u32, columns: u32| {
        let texels = RgbaImage::from_fn(columns, TILE_TEXELS, |x, y| {
            Rgba([
                (70 + slope * (first + x)) as u8,
                (90 + slope * y) as u8,
                120,
                255,
            ])
        });
        let at = CORNER + Vec2::X * ZOOM * first as f32;
        Shape {
            part: Part::Other,
            outline: rectangle(columns as f32, TILE_TEXELS as f32),
            place: Affine2::from_scale_angle_translation(Vec2::splat(ZOOM), 0.0, at),
            paint: Paint::Texture {
                texels,
                is_filtered: true,
            },
            clip: None,
        }
    };
    regression.good.shapes.push(piece(0, 2 * TILE_TEXELS));
    regression
        .bad
        .shapes
        .extend([piece(0, TILE_TEXELS), piece(TILE_TEXELS, TILE_TEXELS)]);
    json!({ "cause": "seam", "kind": "step", "axis": "column", "at": JOINT })
}

fn bleed(regression: &mut Regression, random: &mut Rng) -> Value {
    const MAGENTA: [u8; 4] = [255, 0, 255, 255];

    let own = [random.u8(..120), random.u8(150..), random.u8(..120), 255];
    let atlas = |neighbour: [u8; 4]| {
        RgbaImage::from_fn(2 * TEXELS, TEXELS, |x, _| {
            Rgba(if x < TEXELS { own } else { neighbour })
        })
    };
    set_texture(&mut regression.good, atlas(own), true);
    set_texture(&mut regression.bad, atlas(MAGENTA), true);
    regression.atlas = Some(atlas(MAGENTA));
    json!({ "cause": "bleed", "color": "#ff00ff" })
}

fn source_offset(regression: &mut Regression, random: &mut Rng) -> Value {
    let atlas = noise(4 * TEXELS, 4 * TEXELS, random);
    regression.prepare(|scene| set_texture(scene, atlas.clone(), false));
    regression.atlas = Some(atlas);

    let read = [0, 1].map(|_| random.u32(TEXELS..3 * TEXELS));
    let by = Vec2::new(read[0] as f32, read[1] as f32);
    let sprite = regression.bad.part(Part::Sprite);
    for corner in &mut sprite.outline {
        *corner += by;
    }
    sprite.place *= Affine2::from_translation(-by);
    json!({ "cause": "source-offset", "read": read, "expected": [0, 0] })
}

fn doubled_column(regression: &mut Regression, random: &mut Rng) -> Value {
    const SIDE: u32 = 3 * TEXELS;

    regression.prepare(|scene| {
        set_texture(scene, noise(SIDE, SIDE, random), false);
        let sprite = scene.part(Part::Sprite);
        sprite.outline = rectangle(SIDE as f32, SIDE as f32);
        sprite.place = Affine2::from_translation(sprite.place.translation);
    });
    let widening = Vec2::new((SIDE + 1) as f32 / SIDE as f32, 1.0);
    regression.bad.part(Part::Sprite).place *= Affine2::from_scale(widening);
    json!({ "cause": "edge-ties" })
}

/// tiny-skia multiplies by alpha before it filters, so it cannot have this fault.
fn fringe(regression: &mut Regression, random: &mut Rng) -> Value {
    let [red, green, blue, _] = bright_color(random);
    let coin = |outside: [u8; 4]| {
        RgbaImage::from_fn(TEXELS, TEXELS, |x, y| {
            let from_middle = Vec2::new(x as f32, y as f32) + 0.5 - TEXELS as f32 / 2.0;
            let is_inside = from_middle.length() < TEXELS as f32 / 3.0;
            Rgba(if is_inside {
                [red, green, blue, 255]
            } else {
                outside
            })
        })
    };
    regression.rasterisers = [Rasteriser::Ours; 2];
    // On a dark ground, a dark fringe is the same as a smaller sprite.
    regression.prepare(|scene| scene.ground = [235, 235, 240, 255]);
    set_texture(&mut regression.good, coin([red, green, blue, 0]), true);
    set_texture(&mut regression.bad, coin([0; 4]), true);
    json!({ "cause": "alpha", "kind": "fringe" })
}
