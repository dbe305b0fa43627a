//! What a structural golden holds to be noise, and what it does not.

use glam::{Affine2, Vec2};

use super::pictures::{
    Edges, GROUND, ORANGE, SIZE, ground, mosaic, polygons, still_polygons, tiles, with_box,
    with_grain, with_sprite,
};
use crate::diagnose::{Hints, StructureJudgement, pair};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};

/// The differing pixels that are not forgiven.
fn structured(image: &Frame, reference: &Frame) -> Vec<Pixel> {
    assert_ne!(image, reference, "nothing differs");
    let judgement = StructureJudgement::of(image, reference, &[]);
    let differing = image
        .rect()
        .pixels()
        .filter(|&pixel| image[pixel] != reference[pixel]);
    differing
        .filter(|&pixel| judgement.harmless_at(pixel).is_none())
        .collect()
}

#[track_caller]
fn assert_forgiven(image: &Frame, reference: &Frame) {
    assert_eq!(structured(image, reference), []);
}

/// Whichever of the two is the golden, some of `area` is not forgiven.
#[track_caller]
fn assert_caught(one: &Frame, other: &Frame, area: Rect) {
    for pixels in [structured(one, other), structured(other, one)] {
        assert!(
            pixels.iter().any(|&pixel| area.contains(pixel)),
            "{area} is forgiven"
        );
    }
}

fn lightened(frame: &Frame, pixels: impl IntoIterator<Item = Pixel>, levels: u8) -> Frame {
    let mut lighter = frame.crop(frame.rect());
    for pixel in pixels {
        for level in &mut lighter[pixel][..3] {
            *level = level.saturating_add(levels);
        }
    }
    lighter
}

/// The polygons as a driver with four bits below the pixel might place them.
fn snapped_polygons(edges: Edges) -> Frame {
    let by = |x: f32, y: f32| Affine2::from_translation(Vec2::new(x, y) / 32.0);
    polygons([by(1.0, -1.0), by(-1.0, 1.0)], edges)
}

#[test]
fn rounding_is_forgiven_whether_it_is_scattered_or_a_level_over_a_fill() {
    assert_forgiven(&with_grain(&tiles(), 2), &tiles());
    assert_forgiven(&lightened(&ground(), SIZE.rect().pixels(), 1), &ground());
}

#[test]
fn the_coverage_of_snapped_edges_is_forgiven() {
    for edges in [Edges::Hard, Edges::Smooth] {
        assert_forgiven(&snapped_polygons(edges), &still_polygons(edges));
    }
}

#[test]
fn edges_may_gain_smoothing_but_not_lose_it() {
    let [hard, smooth] = [Edges::Hard, Edges::Smooth].map(still_polygons);
    assert_forgiven(&smooth, &hard);

    let hints = Hints {
        structural: true,
        ..Hints::default()
    };
    let summary = &pair(&hard, &smooth, &hints).findings[0].summary;
    assert!(summary.contains("no longer smoothed"), "{summary}");
}

#[test]
fn a_short_faint_line_is_caught_in_any_direction_amid_coverage() {
    let reference = still_polygons(Edges::Smooth);
    let noisy = snapped_polygons(Edges::Smooth);
    for [across, down] in [[2, 0], [0, 2], [2, 2], [2, 1]] {
        for levels in [1, 3, 40] {
            let line = (0..4).map(|step| Pixel::new(62 + step * across / 2, 6 + step * down / 2));
            assert_caught(
                &lightened(&noisy, line, levels),
                &reference,
                Rect::new(62, 6, 4, 4),
            );
        }
    }
}

#[test]
fn a_faint_line_over_a_texture_is_caught() {
    let texture = mosaic(SIZE, 2);
    let column = Rect::new(41, 20, 1, 24);
    assert_caught(&lightened(&texture, column.pixels(), 4), &texture, column);
}

#[test]
fn a_change_of_tone_is_caught_on_a_fill_and_on_a_texture() {
    let area = Rect::new(30, 30, 12, 12);
    for picture in [ground(), mosaic(SIZE, 1)] {
        assert_caught(&lightened(&picture, area.pixels(), 2), &picture, area);
    }
}

#[test]
fn a_speck_is_caught_unless_it_is_on_an_edge() {
    let reference = with_box(ground(), [20, 20, 40, 40], ORANGE);
    let alone = Pixel::new(90, 30);
    let with_speck = lightened(&reference, [alone], 20);
    assert_caught(&with_speck, &reference, alone.rect());

    let with_notch = with_box(reference.crop(SIZE.rect()), [30, 20, 1, 1], GROUND);
    assert_forgiven(&with_notch, &reference);
}

#[test]
fn a_notch_and_a_side_that_moved_by_half_a_pixel_are_caught() {
    let reference = || with_box(ground(), [20, 20, 40, 40], ORANGE);
    let notch = [30, 20, 3, 1];
    assert_caught(
        &with_box(reference(), notch, GROUND),
        &reference(),
        notch.into(),
    );

    // Half way from the ground to orange.
    let side = [60, 20, 1, 40];
    let wider = with_box(reference(), side, [135, 90, 55, 255]);
    assert_caught(&wider, &reference(), side.into());
}

#[test]
fn a_move_of_the_frame_or_of_a_part_is_caught() {
    let reference = still_polygons(Edges::Smooth);
    let half = Affine2::from_translation(Vec2::new(0.5, 0.0));
    let right = Rect::new(64, 0, 64, 96);
    for places in [[half, half], [Affine2::IDENTITY, half]] {
        assert_caught(&polygons(places, Edges::Smooth), &reference, right);
    }
}

#[test]
fn a_move_of_something_with_little_contrast_is_caught() {
    let faint = mosaic(Size::new(16, 16), 1).map(|[red, ..]| [30, 40 + (red - 90) / 20, 70, 255]);
    let at = |x| with_sprite(ground(), &faint, [x, 40]);
    assert_caught(&at(51), &at(50), Rect::new(50, 40, 17, 16));
}

#[test]
fn an_ignored_area_holds_no_structure() {
    let area = Rect::new(30, 30, 12, 12);
    let image = lightened(&with_grain(&tiles(), 1), area.pixels(), 20);
    let reference = tiles();
    let judgement = StructureJudgement::of(&image, &reference, &[area]);
    let mut outside = SIZE.rect().pixels().filter(|&pixel| !area.contains(pixel));
    assert!(outside.all(|pixel| judgement.harmless_at(pixel).is_some()));
}

#[test]
fn single_pixels_of_an_odd_colour_on_an_edge_are_forgiven() {
    let reference = still_polygons(Edges::Hard);
    let mut with_sliver = reference.crop(SIZE.rect());
    for y in [30, 34] {
        let first_inside = (0..)
            .find(|&x| reference[Pixel::new(x, y)] == ORANGE)
            .unwrap();
        with_sliver[Pixel::new(first_inside - 1, y)] = [0, 250, 250, 255];
    }
    assert_forgiven(&with_sliver, &reference);
}

#[test]
fn a_few_pixels_that_are_added_to_a_smooth_shape_are_caught() {
    let greys = |levels: [u8; 3]| levels.map(|level| [level, level, level, 255]);
    let mut colon = Frame::filled(SIZE, [0, 0, 0, 255]);
    let mut semicolon = Frame::filled(SIZE, [0, 0, 0, 255]);
    for (x, (dot, tail)) in (40..).zip(greys([90, 240, 150]).into_iter().zip(greys([60, 240, 30])))
    {
        colon[Pixel::new(x, 40)] = dot;
        semicolon[Pixel::new(x, 40)] = dot;
        semicolon[Pixel::new(x, 41)] = tail;
    }
    assert_caught(&semicolon, &colon, Rect::new(40, 41, 3, 1));
}

#[test]
fn a_faint_thing_on_a_fill_was_added_and_is_not_sharper() {
    let diagonal = (0..8).map(|step| Pixel::new(60 + step, 40 + step));
    for pixels in [
        diagonal.collect::<Vec<_>>(),
        Rect::new(60, 40, 5, 5).pixels().collect(),
    ] {
        let findings = pair(
            &lightened(&ground(), pixels, 12),
            &ground(),
            &Hints::default(),
        )
        .findings;
        assert_ne!(findings[0].cause.name(), "sharpness");
        assert!(!findings[0].cause.is_noise());
    }
}
