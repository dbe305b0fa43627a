//! Moves are measured on what a rasteriser drew again.

use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::pictures::{
    Edges, ORANGE, SIZE, assert_named, ground, mosaic, polygons, still_polygons, tiles, with_box,
    with_sprite,
};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Size};

#[track_caller]
fn assert_named_on_any_edges(places: [Affine2; 2], wanted: Value) {
    for edges in [Edges::Hard, Edges::Smooth] {
        assert_named(
            &still_polygons(edges),
            &polygons(places, edges),
            wanted.clone(),
        );
    }
}

fn about(pivot: [f32; 2], change: Affine2) -> Affine2 {
    Affine2::from_translation(pivot.into()) * change * Affine2::from_translation(-Vec2::from(pivot))
}

#[test]
fn an_offset_of_the_frame() {
    for [dx, dy] in [[-0.5, -0.5], [0.25, -0.25], [3.0, 0.0]] {
        let shift = Affine2::from_translation(Vec2::new(dx, dy));
        assert_named_on_any_edges(
            [shift; 2],
            json!({ "cause": "offset", "dx": dx, "dy": dy, "rect": null }),
        );
    }
}

#[test]
fn a_small_shape_moves_by_whole_pixels_even_in_a_corner() {
    let moves = [
        ([9, 9], [10, 9]),
        ([0, 0], [1, 0]),
        ([0, 0], [1, 1]),
        ([0, 0], [0, 1]),
        ([124, 0], [123, 0]),
        ([124, 92], [124, 91]),
    ];
    for (from, to) in moves.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        let [dx, dy] = [0, 1].map(|axis| f64::from(to[axis]) - f64::from(from[axis]));
        let wanted = json!({ "cause": "offset", "dx": dx, "dy": dy });
        for rest in [ground(), with_box(ground(), [50, 40, 20, 20], ORANGE)] {
            let at = |[x, y]: [u32; 2]| with_box(rest.clone(), [x, y, 4, 4], ORANGE);
            assert_named(&at(from), &at(to), wanted.clone());
        }
    }
}

#[test]
fn an_offset_of_a_part() {
    let shift = Affine2::from_translation(Vec2::new(0.5, -0.5));
    assert_named_on_any_edges(
        [Affine2::IDENTITY, shift],
        json!({ "cause": "offset", "dx": 0.5, "dy": -0.5 }),
    );
}

#[test]
fn a_scale_of_the_frame_or_of_a_part() {
    let stretch = Affine2::from_scale(Vec2::splat(1.02));
    assert_named_on_any_edges([stretch; 2], json!({ "cause": "scale", "rect": null }));

    let sprite = |cell| {
        with_sprite(
            still_polygons(Edges::Hard),
            &mosaic(Size::new(3 * cell, 3 * cell), cell),
            [58, 2],
        )
    };
    assert_named(
        &sprite(4),
        &sprite(6),
        json!({ "cause": "scale", "sx": 1.5, "sy": 1.5 }),
    );
}

#[test]
fn a_rotation_of_the_frame_or_of_a_part() {
    let turn = Affine2::from_angle(2f32.to_radians());
    assert_named_on_any_edges(
        [about([64.0, 48.0], turn); 2],
        json!({ "cause": "rotation", "degrees": 2.0, "rect": null }),
    );

    let turn = about([96.0, 46.0], Affine2::from_angle(-10f32.to_radians()));
    assert_named_on_any_edges([Affine2::IDENTITY, turn], json!({ "cause": "rotation" }));
}

#[test]
fn a_flip_of_the_frame_or_of_a_part() {
    assert_named(
        &tiles(),
        &tiles().flipped(false, true),
        json!({ "cause": "flip", "axis": "y", "rect": null }),
    );

    let sprite = mosaic(Size::new(24, 20), 2);
    let mirrored = with_sprite(tiles(), &sprite.flipped(true, false), [30, 30]);
    let wanted = json!({ "cause": "flip", "axis": "x", "rect": [30, 30, 24, 20] });
    assert_named(&with_sprite(tiles(), &sprite, [30, 30]), &mirrored, wanted);
}

#[test]
fn a_symmetric_shape_in_a_flipped_frame_has_not_moved() {
    let good = with_box(ground(), [20, 30, 40, 20], ORANGE);
    assert_named(
        &good,
        &good.flipped(false, true),
        json!({ "cause": "flip", "axis": "y" }),
    );
}

#[test]
fn a_wrong_stride() {
    let good = tiles();
    let sheared = Frame::from_fn(SIZE, |pixel| {
        let at = pixel.y * (SIZE.width + 2) + pixel.x;
        good[Pixel::new(at % SIZE.width, (at / SIZE.width).min(SIZE.height - 1))]
    });
    assert_named(
        &good,
        &sheared,
        json!({ "cause": "stride", "extra_pixels": 2 }),
    );
}
