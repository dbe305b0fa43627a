//! Interpolation, blending and the sRGB curve.

use glam::Vec4;
use wgpu::BlendState;

use super::scenes::*;
use crate::scene::{Draw, Format, Surface};

const SRGB: Surface = Surface {
    format: Format::RGBA_SRGB,
    ..SURFACE
};

/// Over the whole surface, from black at the left to full red at the right, where w is `right_w`.
fn gradient(right_w: f32) -> Draw {
    let mut draw = colored(rectangle([0.0, 0.0], [4.0, 4.0]), BLACK);
    for vertex in &mut draw.vertices[1..3] {
        vertex.color.x = 1.0;
        vertex.position *= right_w;
    }
    draw
}

#[test]
fn color_is_interpolated_at_pixel_centers() {
    // The centres are 1/8, 3/8, 5/8 and 7/8 of the way: 31.9, 95.6, 159.4 and 223.1 of 255.
    assert_eq!(reds(&drawn(vec![gradient(1.0)])), [32, 96, 159, 223]);
}

#[test]
fn interpolation_is_correct_for_perspective() {
    // At t of the way across, the value is (t / 3) / (1 − t + t / 3) = t / (3 − 2t).
    // That is 1/22, 1/6, 5/14 and 7/10, which of 240 are 10.9, 40, 85.7 and 168.
    let mut draw = gradient(3.0);
    for vertex in &mut draw.vertices {
        vertex.color.x *= 240.0 / 255.0;
    }
    assert_eq!(reds(&drawn(vec![draw])), [11, 40, 86, 168]);
}

#[test]
fn alpha_blending_mixes_by_the_source_alpha() {
    // An alpha of 51 is 1/5. Red is 250/5 + 100 × 4/5, green 200 × 4/5, and blue 100/5.
    let frame = drawn(vec![fill([100, 200, 0, 255]), fill([250, 0, 100, 51])]);
    assert_eq!(top_left(&frame), [130, 160, 20, 255]);
}

#[test]
fn premultiplied_blending_adds_the_source_whole() {
    // Red is 50 + 100 × 4/5, and green 200 × 4/5.
    let mut over = fill([50, 0, 20, 51]);
    over.state.blend = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
    let frame = drawn(vec![fill([100, 200, 0, 255]), over]);
    assert_eq!(top_left(&frame), [130, 160, 20, 255]);
}

#[test]
fn additive_blending_adds_and_stops_at_the_top() {
    let mut light = fill([30, 100, 0, 255]);
    light.state.blend = BlendState::ADDITIVE;
    let frame = drawn(vec![fill([100, 200, 7, 255]), light]);
    assert_eq!(top_left(&frame), [130, 255, 7, 255]);
}

#[test]
fn a_channel_that_is_not_written_keeps_its_value() {
    let mut masked = fill([1, 2, 3, 4]);
    masked.state.blend = BlendState::REPLACE;
    masked.state.color_write = [false, true, false, true];
    let frame = drawn(vec![fill([10, 20, 30, 255]), masked]);
    assert_eq!(top_left(&frame), [10, 2, 30, 4]);
}

#[test]
fn an_srgb_surface_encodes_color_but_not_alpha() {
    // 1.055 × 0.2^(1/2.4) − 0.055 is 123.6 of 255. 0.002 is on the straight part: 12.92 times it
    // is 6.6 of 255. An alpha of 0.2 stays 51.
    let mut draw = shaded(fill(WHITE), Vec4::new(0.2, 0.002, 1.0, 0.2));
    draw.state.blend = BlendState::REPLACE;
    assert_eq!(top_left(&drawn_on(SRGB, vec![draw])), [124, 7, 255, 51]);
}

#[test]
fn an_srgb_surface_blends_in_linear_light() {
    // A fifth of white is left, which encodes as 124. Blending the stored levels would give 51.
    let veil = shaded(fill(WHITE), Vec4::new(0.0, 0.0, 0.0, 0.8));
    let frame = drawn_on(SRGB, vec![fill(WHITE), veil]);
    assert_eq!(top_left(&frame), [124, 124, 124, 255]);
}
