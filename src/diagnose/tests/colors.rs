//! Faults that change every colour in one way.

use serde_json::json;

use super::pictures::{SIZE, assert_findings, assert_named, tiles, with_box};
use crate::diagnose::{Hints, pair};
use crate::picture::Frame;

/// On shares of 1. The curve's straight part is left out, since no tile is that dark.
fn encoded(light: f32) -> f32 {
    1.055 * light.powf(1.0 / 2.4) - 0.055
}

fn decoded(stored: f32) -> f32 {
    ((stored + 0.055) / 1.055).powf(2.4)
}

fn tiles_through(change: impl Fn([f32; 3]) -> [f32; 3] + Sync) -> Frame {
    tiles().map(|[red, green, blue, alpha]| {
        let changed = change([red, green, blue].map(|level| f32::from(level) / 255.0));
        let [red, green, blue] = changed.map(|share| (share * 255.0).round() as u8);
        [red, green, blue, alpha]
    })
}

#[test]
fn swapped_channels() {
    let swapped = tiles_through(|[red, green, blue]| [blue, green, red]);
    assert_named(
        &tiles(),
        &swapped,
        json!({ "cause": "channel-swap", "order": "bgra" }),
    );
}

#[test]
fn a_swap_that_could_be_a_flip_says_so() {
    let halves = |left, right| with_box(Frame::filled(SIZE, right), [0, 0, 64, 96], left);
    let [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]];
    let found = pair(&halves(blue, red), &halves(red, blue), &Hints::default());
    assert_findings(&found, &[json!({ "cause": "channel-swap" })]);
    assert!(found.findings[0].evidence.contains("if it were mirrored"));
}

#[test]
fn srgb_twice_or_never() {
    let twice = tiles_through(|color| color.map(encoded));
    assert_named(
        &tiles(),
        &twice,
        json!({ "cause": "srgb", "kind": "encoded-twice" }),
    );

    let never = tiles_through(|color| color.map(decoded));
    assert_named(
        &tiles(),
        &never,
        json!({ "cause": "srgb", "kind": "not-encoded" }),
    );
}

/// Each pixel takes a quarter of its left neighbour, and is then decoded.
#[test]
fn a_curve_that_comes_after_a_move() {
    let tiles = tiles();
    let image = Frame::from_fn(SIZE, |pixel| {
        let left = tiles.clamped(i64::from(pixel.x) - 1, pixel.y.into());
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let blend = 0.75 * f32::from(tiles[pixel][channel]) + 0.25 * f32::from(left[channel]);
            (255.0 * decoded(blend / 255.0)).round() as u8
        });
        [red, green, blue, 255]
    });
    let wanted = [
        json!({ "cause": "srgb", "kind": "not-encoded" }),
        json!({ "cause": "offset", "dx": 0.25, "dy": 0.0 }),
    ];
    assert_findings(&pair(&image, &tiles, &Hints::default()), &wanted);
}

#[test]
fn the_same_colours_in_display_p3() {
    let converted = tiles_through(|color| {
        let [red, green, blue] = color.map(decoded);
        let in_p3 = [
            0.8225 * red + 0.1775 * green,
            0.0332 * red + 0.9668 * green,
            0.0171 * red + 0.0724 * green + 0.9105 * blue,
        ];
        in_p3.map(encoded)
    });
    assert_named(
        &tiles(),
        &converted,
        json!({ "cause": "color-space", "from": "sRGB", "to": "Display P3" }),
    );
}

#[test]
fn alpha_multiplied_in_once_too_often() {
    let translucent = |frame: Frame| frame.map(|[red, green, blue, _]| [red, green, blue, 153]);
    let darker = tiles_through(|color| color.map(|share| share * 0.6));
    assert_named(
        &translucent(tiles()),
        &translucent(darker),
        json!({ "cause": "alpha", "kind": "premultiplied" }),
    );
}
