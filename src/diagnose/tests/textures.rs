//! Faults in how a sprite's texels are read.

use std::sync::Arc;

use serde_json::{Value, json};

use super::pictures::{
    GREEN, SIZE, assert_findings, assert_named, ground, mosaic, with_box, with_sprite,
};
use crate::diagnose::{Hints, pair};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};

#[track_caller]
fn assert_named_with_atlas(reference: &Frame, image: &Frame, atlas: Frame, wanted: Value) {
    let hints = Hints {
        atlases: vec![("atlas".to_owned(), Arc::new(atlas))],
        ..Hints::default()
    };
    assert_findings(&pair(image, reference, &hints), &[wanted]);
}

#[test]
fn a_neighbour_in_the_atlas_bleeds_in() {
    let atlas = with_box(
        Frame::filled(Size::new(16, 8), GREEN),
        [8, 0, 8, 8],
        [254, 0, 254, 255],
    );
    let good = || with_box(ground(), [20, 20, 32, 32], GREEN);
    // Half way from green, (60, 200, 110), to that neighbour.
    let bled = with_box(good(), [51, 20, 1, 32], [157, 100, 182, 255]);
    assert_named_with_atlas(
        &good(),
        &bled,
        atlas,
        json!({ "cause": "bleed", "color": "#fe00fe" }),
    );
}

#[test]
fn the_wrong_part_of_the_atlas() {
    let atlas = mosaic(Size::new(48, 48), 1);
    let drawn = |x, y| with_sprite(ground(), &atlas.crop(Rect::new(x, y, 16, 16)), [30, 30]);
    let [good, bad] = [drawn(16, 32), drawn(0, 11)];
    let wanted = json!({ "cause": "source-offset", "read": [0, 11], "expected": [16, 32] });
    assert_named_with_atlas(&good, &bad, atlas, wanted);
}

#[test]
fn a_doubled_column() {
    let sprite = mosaic(Size::new(16, 16), 1);
    let wider = Frame::from_fn(Size::new(17, 16), |pixel| {
        let x = if pixel.x < 8 { pixel.x } else { pixel.x - 1 };
        sprite[Pixel::new(x, pixel.y)]
    });
    let [good, bad] = [sprite, wider].map(|sprite| with_sprite(ground(), &sprite, [30, 30]));
    assert_named(
        &good,
        &bad,
        json!({ "cause": "edge-ties", "doubled_columns": [38] }),
    );
}

/// A yellow disc on white, whose alpha falls off over 4 pixels. Black texels beside it darken its colour as alpha falls.
#[test]
fn a_dark_fringe_on_a_magnified_sprite() {
    let drawn = |is_darkened: bool| {
        Frame::from_fn(SIZE, |pixel| {
            let radius = (pixel.x as f32 - 64.0).hypot(pixel.y as f32 - 48.0);
            let alpha = ((24.0 - radius) / 4.0).clamp(0.0, 1.0);
            let kept = if is_darkened { alpha } else { 1.0 };
            let [red, green, blue] = [255.0, 220.0, 80.0]
                .map(|level: f32| (level * kept * alpha + 255.0 * (1.0 - alpha)).round() as u8);
            [red, green, blue, 255]
        })
    };
    assert_named(
        &drawn(false),
        &drawn(true),
        json!({ "cause": "alpha", "kind": "fringe" }),
    );
}
