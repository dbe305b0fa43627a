//! What a driver with latitude may draw.

use glam::{Vec2, Vec4};
use proptest::prelude::*;
use wgpu::CompareFunction::{Less, LessEqual};
use wgpu::{BlendState, FilterMode};

use super::scenes::*;
use crate::base::testing::seeded;
use crate::picture::Frame;
use crate::render::reference::{Driver, Latitude, bounds, render};
use crate::scene::{Draw, Format, Surface, Vertex};

const LAX: Driver = Driver {
    latitude: Latitude::Filtering,
    ..Driver::EXACT
};

fn lax_bounds(draws: Vec<Draw>) -> [Frame; 2] {
    bounds(&scene(draws), &LAX)
}

#[test]
fn a_value_between_two_levels_may_be_either_and_a_whole_level_only_itself() {
    // Of 255, 0.25 is 63.75 and 0.2 is 51.
    let draw = shaded(fill(WHITE), Vec4::new(0.25, 0.2, 0.0, 1.0));
    let [low, high] = lax_bounds(vec![draw]);
    assert_eq!(top_left(&low), [63, 51, 0, 255]);
    assert_eq!(top_left(&high), [64, 51, 0, 255]);
}

#[test]
fn the_fill_rule_is_never_in_doubt() {
    for frame in lax_bounds(vec![rectangle([0.5, 1.5], [2.5, 3.5])]) {
        assert_eq!(sketch(&frame), ["....", "##..", "##..", "...."]);
    }
}

#[test]
fn four_subpixel_bits_snap_an_edge_to_a_sixteenth_of_a_pixel() {
    // 1.52 is 389.1/256, which stays beyond the centre at 1.5, and 24.3/16, which lands on it.
    let scene = scene(vec![rectangle([1.52, 0.0], [4.0, 4.0])]);
    for (subpixel_bits, row) in [(8, "..##"), (4, ".###")] {
        let driver = Driver {
            subpixel_bits,
            ..Driver::EXACT
        };
        let [frame, _] = bounds(&scene, &driver);
        assert_eq!(sketch(&frame), [row; 4], "{subpixel_bits} bits");
    }
}

/// With a depth of 1/2 + x/8, in clip space.
fn sloped(mut draw: Draw) -> Draw {
    for vertex in &mut draw.vertices {
        vertex.position.z = 0.5 + vertex.position.x / 8.0;
    }
    draw
}

#[test]
fn one_triangle_drawn_twice_has_one_depth_but_two_in_a_plane_may_tie_either_way() {
    let first = sloped(at_depth(fill(BLACK), 0.0, Less));

    let again = sloped(at_depth(fill(WHITE), 0.0, LessEqual));
    for frame in lax_bounds(vec![first.clone(), again]) {
        assert_eq!(sketch(&frame), ["####"; 4]);
    }

    let other = sloped(at_depth(rectangle([0.0, 0.0], [4.0, 4.0]), 0.0, LessEqual));
    let [low, high] = lax_bounds(vec![first, other]);
    assert_eq!(sketch(&low), ["...."; 4]);
    assert_eq!(sketch(&high), ["####"; 4]);
}

prop_compose! {
    fn any_vertex()(
        at in [-2.0f32..6.0, -2.0f32..6.0],
        depth in 0.0f32..1.0,
        w in 0.5f32..2.0,
        color in prop::array::uniform4(0.0f32..1.0),
        uv in [-1.0f32..2.0, -1.0f32..2.0],
    ) -> Vertex {
        let mut vertex = vertex(at);
        vertex.position = vertex.position.with_z(depth) * w;
        vertex.color = Vec4::from(color);
        vertex.uv = Vec2::from(uv);
        vertex
    }
}

prop_compose! {
    fn any_draw()(
        vertices in prop::array::uniform3(any_vertex()),
        blend in prop::sample::select(vec![
            BlendState::REPLACE,
            BlendState::ALPHA_BLENDING,
            BlendState::ADDITIVE,
        ]),
        filter in prop::sample::select(vec![FilterMode::Nearest, FilterMode::Linear]),
        texture in prop::option::of(Just(FIRST_TEXTURE)),
        tests_depth in any::<bool>(),
    ) -> Draw {
        let mut draw = fill(WHITE);
        if tests_depth {
            draw = at_depth(draw, 0.0, Less);
        }
        draw.vertices = vertices.into();
        draw.state.blend = blend;
        draw.texture = texture;
        draw.sampler.filter = filter;
        draw.sampler.mip_filter = filter;
        draw
    }
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn the_bounds_of_a_lax_driver_hold_the_exact_frame(
        draws in prop::collection::vec(any_draw(), 1..5),
        format in prop::sample::select(vec![Format::RGBA, Format::RGBA_SRGB]),
        samples in prop::sample::select(vec![1, 4]),
        latitude in prop::sample::select(vec![Latitude::Rounding, Latitude::Filtering]),
    ) {
        let mipmaps = vec![red_texels(&[0, 255, 30, 90]), red_texels(&[128, 60]), red_texels(&[94])];
        let surface = Surface { format, samples, ..SURFACE };
        let scene = scene_with(surface, vec![texture(mipmaps, format)], draws);

        let exact = render(&scene).unwrap();
        let [low, high] = bounds(&scene, &Driver { latitude, ..Driver::EXACT });
        for pixel in SIZE.rect().pixels() {
            for channel in 0..4 {
                let allowed = low[pixel][channel]..=high[pixel][channel];
                let level = exact[pixel][channel];
                prop_assert!(allowed.contains(&level), "{pixel}: {level} is not in {allowed:?}");
            }
        }
    }
}
