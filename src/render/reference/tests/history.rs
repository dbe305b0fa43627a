//! What is told of one pixel.

use wgpu::CompareFunction::Less;
use wgpu::{Face, FilterMode};

use super::scenes::*;
use crate::picture::geometry::{Pixel, Rect};
use crate::render::reference::pixel_history;
use crate::results::Fate;
use crate::scene::{Draw, Format, Primitive};

/// Its centre is at (1.5, 1.5).
const WATCHED: Pixel = Pixel::new(1, 1);

/// A triangle that covers the surface from column `x` on.
fn from_column(x: f32) -> Draw {
    triangle([[x, -16.0], [x, 16.0], [32.0, 0.0]])
}

#[test]
fn each_primitive_that_comes_near_is_listed_with_its_fate() {
    let mut culled = fill(GREEN);
    culled.state.cull = Some(Face::Front);
    let mut scissored = fill(GREEN);
    scissored.state.scissor = Rect::new(0, 0, 1, 4);

    // The edges of the last two lie 1.5 pixels and 0.25 pixels from the centre.
    let scene = scene(vec![
        at_depth(fill(RED), 0.5, Less),
        at_depth(fill(GREEN), 0.75, Less),
        culled,
        scissored,
        from_column(3.0),
        from_column(1.75),
    ]);
    let history = pixel_history(&scene, WATCHED);

    let fates: Vec<_> = history
        .iter()
        .map(|touch| (touch.draw, touch.fate))
        .collect();
    let expected = [
        (0, Fate::Drawn),
        (1, Fate::DepthFailed),
        (2, Fate::Culled),
        (3, Fate::Scissored),
        (5, Fate::Missed),
    ];
    assert_eq!(fates, expected);
    assert!(history.iter().all(|touch| touch.after == RED));
    assert_eq!(history[1].depth, 0.75);
    assert_eq!(history[4].edge_distance, -0.25);
    assert_eq!(history[4].samples_covered, 0);
}

#[test]
fn a_touch_shows_the_blend() {
    // A fifth of white over red adds 51 to green and to blue.
    let scene = scene(vec![fill(RED), fill([255, 255, 255, 51])]);
    let history = pixel_history(&scene, WATCHED);

    assert_eq!(history[1].before, RED);
    assert_eq!(history[1].source, [1.0, 1.0, 1.0, 0.2]);
    assert_eq!(history[1].after, [255, 51, 51, 255]);
}

#[test]
fn a_touch_lists_the_texels_with_their_weights() {
    // u is 3/8, a quarter of the way from the first texel's centre to the second's.
    let mut draw = textured();
    draw.sampler.filter = FilterMode::Linear;
    for vertex in &mut draw.vertices {
        vertex.uv.y = 0.5;
    }
    let texels = texture(vec![red_texels(&[40, 200])], Format::RGBA);
    let history = pixel_history(&scene_with(SURFACE, vec![texels], vec![draw]), WATCHED);

    assert_eq!(history[0].uv, Some([0.375, 0.5]));
    let taps = history[0].texels.iter();
    let read: Vec<_> = taps
        .map(|tap| (tap.texel.x, tap.color[0], tap.weight))
        .collect();
    assert_eq!(read, [(0, 40, 0.75), (1, 200, 0.25)]);
}

#[test]
fn a_line_is_listed_once_though_it_is_drawn_as_two_triangles() {
    // The first covers the centre. The second, half a pixel wide on each side, misses it by 0.25.
    for (y, fate) in [(1.25, Fate::Drawn), (2.25, Fate::Missed)] {
        let line = Draw {
            primitive: Primitive::Lines,
            vertices: vec![vertex([0.0, y]), vertex([4.0, y])],
            indices: vec![0, 1],
            ..fill(WHITE)
        };
        let history = pixel_history(&scene(vec![line]), WATCHED);
        let fates: Vec<_> = history.iter().map(|touch| touch.fate).collect();
        assert_eq!(fates, [fate], "at {y}");
    }
}
