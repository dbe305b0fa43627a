//! What perceptual and portable goldens forgive, and what they do not.

use std::collections::BTreeMap;

use super::fixture::{
    CASE_FILE, CASE_TEXT, SIZE, ScratchSuite, advice, figures, grey, painted, plain, rules,
};
use crate::case::{GoldenMode, PixelAllowance, Tolerance};
use crate::golden::compare::{Comparison, Rules};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect};
use crate::render::reference;
use crate::resolve;
use crate::scene::Scene;

const WHITE: &str = "[255, 255, 255]";

/// 127.5 levels, which a driver may round either way.
const HALF_GREY: &str = "[0.5, 0.5, 0.5]";

/// Where the scenes have their rectangle.
const BLOCK: Rect = Rect::new(4, 2, 8, 4);

fn block_on_black(area: Rect, level: u8) -> Frame {
    painted(plain(0), area, grey(level))
}

fn only_reason(reason: &str, pixels: usize) -> BTreeMap<String, usize> {
    BTreeMap::from([(reason.to_owned(), pixels)])
}

fn perceptual(frame: &Frame, golden: &Frame, tolerance: &Tolerance) -> Comparison {
    let rules = rules(GoldenMode::Perceptual, tolerance);
    rules.compare(frame, golden).unwrap()
}

fn flip_limit(limit: f32) -> Tolerance {
    Tolerance {
        flip: Some(limit),
        ..Tolerance::default()
    }
}

#[test]
fn perceptual_forgives_a_level_everywhere() {
    let comparison = perceptual(&plain(129), &plain(128), &Tolerance::default());
    assert!(comparison.verdict.pass);
    assert_eq!(
        figures(&comparison).forgiven,
        only_reason("FLIP error at most 0.1", 16 * 8)
    );
}

#[test]
fn perceptual_fails_a_white_block_on_black() {
    let frame = block_on_black(BLOCK, 255);
    let comparison = perceptual(&frame, &plain(0), &Tolerance::default());
    assert!(!comparison.verdict.pass);
    assert_eq!(comparison.verdict.rect, Some(BLOCK));
    assert_eq!(figures(&comparison).differing, 8 * 4);
    assert!(figures(&comparison).forgiven.is_empty());
    assert_eq!(comparison.heat_map.unwrap().size(), SIZE);
}

#[test]
fn perceptual_lets_no_error_spread_out_of_an_ignored_area() {
    let tolerance = Tolerance {
        ignore: vec![[4, 2, 8, 4]],
        ..Tolerance::default()
    };
    let frame = painted(plain(129), BLOCK, grey(0));
    let comparison = perceptual(&frame, &plain(128), &tolerance);
    assert!(comparison.verdict.pass);
    assert_eq!(
        figures(&comparison).forgiven,
        only_reason("FLIP error at most 0.1", 16 * 8 - 8 * 4)
    );
}

#[test]
fn perceptual_sees_alpha_over_either_backdrop() {
    let transparent = Frame::filled(SIZE, [0; 4]);
    for level in [0, 255] {
        let comparison = perceptual(&transparent, &plain(level), &Tolerance::default());
        assert!(!comparison.verdict.pass, "against level {level}");
    }

    let transparent_red = Frame::filled(SIZE, [255, 0, 0, 0]);
    let unseen = perceptual(&transparent_red, &transparent, &flip_limit(0.0));
    assert!(unseen.verdict.pass);
}

fn ten_levels_off(limit: f32) -> Comparison {
    perceptual(&plain(138), &plain(128), &flip_limit(limit))
}

#[test]
fn flip_allows_that_error_and_no_more() {
    let error = figures(&ten_levels_off(0.0)).max_flip.unwrap() as f32;
    assert!(ten_levels_off(error).verdict.pass);
    assert!(!ten_levels_off(error.next_down()).verdict.pass);
}

#[test]
fn the_suggested_flip_is_the_smallest_thousandth_that_passes() {
    let failure = ten_levels_off(0.0);
    let (_, suggested) = advice(&failure).split_once("; or flip = ").unwrap();
    let suggested: f32 = suggested.parse().unwrap();
    assert!(ten_levels_off(suggested).verdict.pass);
    assert!(!ten_levels_off(suggested - 0.001).verdict.pass);
}

/// Rectangles of one colour, on black.
fn scene_of(rects: &[[f32; 4]], color: &str) -> Scene {
    let mut text = CASE_TEXT.to_owned();
    for rect in rects {
        text += &format!("[[draw]]\nkind = \"rect\"\nrect = {rect:?}\ncolor = {color}\n");
    }
    let scratch = ScratchSuite::new();
    scratch.write(CASE_FILE, text);
    let case = scratch.case();
    resolve::plan(&case, &case.last_spec(), None).unwrap().scene
}

fn block_scene(color: &str) -> Scene {
    scene_of(&[[4.0, 2.0, 8.0, 4.0]], color)
}

fn portable_within(
    tolerance: &Tolerance,
    scene: &Scene,
    frame: &Frame,
    golden: &Frame,
) -> Comparison {
    let rules = Rules {
        mode: GoldenMode::Portable,
        tolerance,
        scene: Some(scene),
        redraw: None,
    };
    assert_eq!(rules.why_strict(), None);
    rules.compare(frame, golden).unwrap()
}

fn portable(scene: &Scene, frame: &Frame, golden: &Frame) -> Comparison {
    portable_within(&Tolerance::default(), scene, frame, golden)
}

/// Whichever of the two is the golden.
#[track_caller]
fn expect_unforgiven(scene: &Scene, one: &Frame, other: &Frame, pixels: usize) {
    for comparison in [portable(scene, one, other), portable(scene, other, one)] {
        assert!(!comparison.verdict.pass);
        assert_eq!(figures(&comparison).differing, pixels);
        assert!(figures(&comparison).forgiven.is_empty());
    }
}

#[test]
fn portable_forgives_either_rounding_of_half_a_level() {
    let scene = block_scene(HALF_GREY);
    let golden = reference::render(&scene).unwrap();
    assert_eq!(golden, block_on_black(BLOCK, 128));

    let comparison = portable(&scene, &block_on_black(BLOCK, 127), &golden);
    assert!(comparison.verdict.pass);
    assert_eq!(figures(&comparison).differing, 0);
    assert_eq!(
        figures(&comparison).forgiven,
        only_reason("rounding", 8 * 4)
    );
}

#[test]
fn portable_forgives_no_level_beyond_the_two_neighbours() {
    let scene = block_scene(HALF_GREY);
    for [neighbour, beyond] in [[127, 126], [128, 129]] {
        let right = block_on_black(BLOCK, neighbour);
        let wrong = block_on_black(BLOCK, beyond);
        expect_unforgiven(&scene, &right, &wrong, 8 * 4);
    }
}

#[test]
fn portable_forgives_no_level_where_nothing_is_rounded() {
    let scene = block_scene("[100, 100, 100]");
    let right = block_on_black(BLOCK, 100);
    expect_unforgiven(&scene, &right, &block_on_black(BLOCK, 101), 8 * 4);
}

#[test]
fn portable_does_not_forgive_a_one_pixel_seam() {
    let scene = scene_of(&[[0.0, 0.0, 8.0, 8.0], [8.0, 0.0, 8.0, 8.0]], WHITE);
    let golden = reference::render(&scene).unwrap();
    assert_eq!(golden, plain(255));

    let with_seam = painted(plain(255), Rect::new(7, 0, 1, 8), grey(0));
    expect_unforgiven(&scene, &with_seam, &golden, 8);
}

#[test]
fn portable_does_not_forgive_a_one_pixel_shift() {
    let scene = block_scene(WHITE);
    let golden = reference::render(&scene).unwrap();
    assert_eq!(golden, block_on_black(BLOCK, 255));

    // The block loses a column or a row on one side, and gains one on the other.
    let moved_right = block_on_black(Rect::new(5, 2, 8, 4), 255);
    expect_unforgiven(&scene, &moved_right, &golden, 2 * 4);
    let moved_down = block_on_black(Rect::new(4, 3, 8, 4), 255);
    expect_unforgiven(&scene, &moved_down, &golden, 2 * 8);
}

#[test]
fn portable_forgives_an_edge_only_where_snapping_decides_it() {
    let with_column = block_on_black(BLOCK, 255);
    let without_column = block_on_black(Rect::new(5, 2, 7, 4), 255);

    // Column 4 has its centres at 4.5. In sixteenths 4.52 snaps to that, and in 256ths past it.
    let near_centres = scene_of(&[[4.52, 2.0, 7.48, 4.0]], WHITE);
    let comparison = portable(&near_centres, &with_column, &without_column);
    assert!(comparison.verdict.pass);
    assert_eq!(
        figures(&comparison).forgiven,
        only_reason("vertex snapping", 4)
    );

    // The fill rule decides this one.
    let on_centres = scene_of(&[[4.5, 2.0, 7.5, 4.0]], WHITE);
    expect_unforgiven(&on_centres, &with_column, &without_column, 4);
}

#[test]
fn a_tolerance_applies_to_what_portable_leaves() {
    let scene = block_scene(HALF_GREY);
    let golden = block_on_black(BLOCK, 128);
    let hole = Pixel::new(6, 4);
    let frame = painted(block_on_black(BLOCK, 127), hole.rect(), grey(0));
    let mut tolerance = Tolerance {
        ignore: vec![[4, 3, 8, 1]],
        ..Tolerance::default()
    };

    let comparison = portable_within(&tolerance, &scene, &frame, &golden);
    assert!(!comparison.verdict.pass);
    assert_eq!(comparison.verdict.rect, Some(hole.rect()));
    // The ignored row and the hole are not among the forgiven.
    assert_eq!(
        figures(&comparison).forgiven,
        only_reason("rounding", 8 * 4 - 8 - 1)
    );

    tolerance.pixels = PixelAllowance::Scalar(1);
    let tolerated = portable_within(&tolerance, &scene, &frame, &golden);
    assert!(tolerated.verdict.pass);
}

#[test]
fn rounding_is_forgiven_only_by_a_portable_golden_that_has_a_scene() {
    let scene = block_scene(HALF_GREY);
    let frame = block_on_black(BLOCK, 127);
    let golden = block_on_black(BLOCK, 128);
    let tolerance = Tolerance::default();

    let foreign = rules(GoldenMode::Portable, &tolerance);
    assert!(foreign.why_strict().unwrap().contains("drawn elsewhere"));
    assert!(!foreign.compare(&frame, &golden).unwrap().verdict.pass);

    let exact = Rules {
        scene: Some(&scene),
        ..rules(GoldenMode::Exact, &tolerance)
    };
    assert_eq!(exact.why_strict(), None);
    assert!(!exact.compare(&frame, &golden).unwrap().verdict.pass);
}
