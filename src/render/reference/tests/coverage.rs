//! Which pixels and samples a primitive covers.

use glam::Vec4;
use proptest::prelude::*;
use wgpu::{BlendState, Face};

use super::scenes::*;
use crate::base::testing::seeded;
use crate::picture::geometry::Rect;
use crate::scene::state::Viewport;
use crate::scene::{Draw, Primitive, Surface};

const FOUR_SAMPLES: Surface = Surface {
    samples: 4,
    ..SURFACE
};

#[test]
fn a_center_on_a_top_or_left_edge_is_inside_and_on_a_bottom_or_right_edge_is_not() {
    // Every edge runs through centres: those of columns 0 and 2, and of rows 1 and 3.
    let frame = drawn(vec![rectangle([0.5, 1.5], [2.5, 3.5])]);
    assert_eq!(sketch(&frame), ["....", "##..", "##..", "...."]);
}

#[test]
fn a_diagonal_through_centers_belongs_to_the_triangle_whose_left_edge_it_is() {
    let above = triangle([[0.0, 0.0], [4.0, 0.0], [4.0, 4.0]]);
    let below = triangle([[0.0, 0.0], [4.0, 4.0], [0.0, 4.0]]);
    assert_eq!(
        sketch(&drawn(vec![above])),
        ["####", ".###", "..##", "...#"]
    );
    assert_eq!(
        sketch(&drawn(vec![below])),
        ["....", "#...", "##..", "###."]
    );
}

#[test]
fn the_fill_rule_does_not_depend_on_the_winding() {
    let counter_clockwise = triangle([[0.0, 0.0], [4.0, 4.0], [4.0, 0.0]]);
    let frame = drawn(vec![counter_clockwise]);
    assert_eq!(sketch(&frame), ["####", ".###", "..##", "...#"]);
}

/// Two triangles so large that their shared edge, through `point` along `direction`, is the only one
/// that crosses the surface. Each adds 100 levels of red.
fn two_sides_of_a_line([x, y]: [f32; 2], [dx, dy]: [f32; 2]) -> Vec<Draw> {
    const FAR: f32 = 32.0;

    let from = [x - dx * FAR, y - dy * FAR];
    let to = [x + dx * FAR, y + dy * FAR];
    let mut draws = Vec::new();
    for side in [FAR, -FAR] {
        let apex = [x - dy * side, y + dx * side];
        let mut draw = colored(triangle([from, to, apex]), [100, 0, 0, 255]);
        draw.state.blend = BlendState::ADDITIVE;
        draws.push(draw);
    }
    draws
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn two_triangles_that_share_an_edge_cover_each_sample_once(
        eighths in [0u8..=32, 0u8..=32],
        direction in [-4i8..=4, -4i8..=4],
    ) {
        prop_assume!(direction != [0, 0]);

        // Centres and the standard samples all lie on eighths of a pixel, so ties are common.
        let point = eighths.map(|eighths| f32::from(eighths) / 8.0);
        let draws = two_sides_of_a_line(point, direction.map(f32::from));

        // A gap would leave less than 100 levels, and an overlap more.
        for surface in [SURFACE, FOUR_SAMPLES] {
            let frame = drawn_on(surface, draws.clone());
            for &pixel in frame.pixels() {
                prop_assert_eq!(pixel, [100, 0, 0, 255]);
            }
        }
    }
}

#[test]
fn a_scissor_keeps_its_own_pixels_and_no_others() {
    let mut draw = fill(WHITE);
    draw.state.scissor = Rect::new(1, 2, 2, 1);
    assert_eq!(sketch(&drawn(vec![draw])), ["....", "....", ".##.", "...."]);
}

#[test]
fn nothing_is_drawn_outside_the_viewport() {
    // The triangle reaches twice as far as the viewport, to the right and downwards.
    let mut draw = fill(WHITE);
    draw.state.viewport = Viewport {
        x: 1.0,
        y: 0.0,
        width: 2.0,
        height: 2.0,
    };
    assert_eq!(sketch(&drawn(vec![draw])), [".##.", ".##.", "....", "...."]);
}

#[test]
fn counter_clockwise_is_the_front() {
    // That is WebGPU's default. The first goes down, then up to the right.
    let front = [[0.0, 0.0], [0.0, 8.0], [8.0, 0.0]];
    let back = [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]];
    let expectations = [
        (front, Face::Back, WHITE),
        (front, Face::Front, BLACK),
        (back, Face::Back, BLACK),
        (back, Face::Front, WHITE),
    ];
    for (corners, culled, expected) in expectations {
        let mut draw = triangle(corners);
        draw.state.cull = Some(culled);
        let frame = drawn(vec![draw]);
        assert_eq!(top_left(&frame), expected, "{corners:?} with {culled:?}");
    }
}

#[test]
fn four_samples_give_a_pixel_the_share_that_is_covered() {
    // The standard samples lie at 1/8, 3/8, 5/8 and 7/8 along each axis, so each quarter of the
    // pixel holds one, and is worth a quarter of 200.
    let color = [200, 0, 0, 255];
    for (edge, red) in [(0.25, 50), (0.5, 100), (0.75, 150), (1.0, 200)] {
        for corner in [[edge, 4.0], [4.0, edge]] {
            let draw = colored(rectangle([0.0, 0.0], corner), color);
            let frame = drawn_on(FOUR_SAMPLES, vec![draw]);
            assert_eq!(top_left(&frame), [red, 0, 0, 255], "up to {corner:?}");
        }
    }
}

#[test]
fn the_four_samples_lie_in_the_standard_pattern() {
    // Vulkan's table of standard sample locations.
    let locations = [
        [0.375, 0.125],
        [0.875, 0.375],
        [0.125, 0.625],
        [0.625, 0.875],
    ];
    for [x, y] in locations {
        let speck = rectangle([x - 0.0625, y - 0.0625], [x + 0.0625, y + 0.0625]);
        let frame = drawn_on(FOUR_SAMPLES, vec![colored(speck, [200, 0, 0, 255])]);
        assert_eq!(top_left(&frame), [50, 0, 0, 255], "at {x}, {y}");
    }
}

/// Over the whole surface, with a depth that runs from `left` to `right`.
fn ramp(left: f32, right: f32) -> Draw {
    let mut draw = rectangle([0.0, 0.0], [4.0, 4.0]);
    for (vertex, depth) in draw.vertices.iter_mut().zip([left, right, right, left]) {
        vertex.position.z = depth;
    }
    draw
}

#[test]
fn the_near_and_far_planes_cut_at_depths_of_0_and_1() {
    // The first reaches 0 a quarter of the way across, and the second reaches 1 halfway.
    assert_eq!(sketch(&drawn(vec![ramp(-0.25, 0.75)])), [".###"; 4]);
    assert_eq!(sketch(&drawn(vec![ramp(0.5, 1.5)])), ["##.."; 4]);
}

#[test]
fn a_floor_that_runs_behind_the_eye_stays_below_the_horizon() {
    // The floor is at y = −1, w is the distance ahead, and the near plane is at a distance of 1/2.
    // Its far edge, at 4, shows at y = −1/4, which is 2.5 pixels down: the centres of row 2.
    // Dividing by the third corner's negative w would put that corner above the horizon instead.
    let mut draw = fill(WHITE);
    let corners = [(-64.0, 4.0), (64.0, 4.0), (0.0, -4.0)];
    for (vertex, (x, distance)) in draw.vertices.iter_mut().zip(corners) {
        vertex.position = Vec4::new(x, -1.0, distance - 0.5, distance);
    }
    assert_eq!(sketch(&drawn(vec![draw])), ["....", "....", "####", "####"]);
}

#[test]
fn a_point_is_one_pixel_square_and_a_line_one_pixel_wide() {
    let point = Draw {
        primitive: Primitive::Points,
        vertices: vec![vertex([2.25, 0.75])],
        indices: vec![0],
        ..fill(WHITE)
    };
    let line = Draw {
        primitive: Primitive::Lines,
        vertices: vec![vertex([1.0, 2.25]), vertex([4.0, 2.25])],
        indices: vec![0, 1],
        ..fill(WHITE)
    };
    let frame = drawn(vec![point, line]);
    assert_eq!(sketch(&frame), ["..#.", "....", ".###", "...."]);
}
