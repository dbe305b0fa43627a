//! Exact goldens, and the tolerances on top of them.

use super::fixture::{SIZE, advice, figures, grey, painted, plain, rules};
use crate::base::problem::Problem;
use crate::case::{GoldenMode, PixelAllowance, Tolerance};
use crate::golden::compare::Comparison;
use crate::picture::Frame;
use crate::picture::difference::ROUNDED_NOTE;
use crate::picture::geometry::{Pixel, Rect, Size};

/// The level of every pixel of the golden.
const GOLDEN: u8 = 100;

const CHECKS_NOTHING: &str = "lets every frame pass";

fn tolerance(channel: u32, pixels: u32) -> Tolerance {
    Tolerance {
        channel,
        pixels: PixelAllowance::Scalar(pixels),
        ..Tolerance::default()
    }
}

fn ignoring(areas: &[[u32; 4]]) -> Tolerance {
    Tolerance {
        ignore: areas.to_vec(),
        ..Tolerance::default()
    }
}

/// The golden, with the first pixels, row by row, brighter by these levels.
fn brighter_by(levels: &[u8]) -> Frame {
    let mut frame = plain(GOLDEN);
    for (pixel, level) in SIZE.rect().pixels().zip(levels) {
        frame[pixel] = grey(GOLDEN + level);
    }
    frame
}

fn deep(value: u16) -> Frame {
    Frame::from_deep(SIZE, vec![[value, value, value, u16::MAX]; SIZE.area()])
}

fn compare_with(golden: &Frame, frame: &Frame, tolerance: &Tolerance) -> Comparison {
    let rules = rules(GoldenMode::Exact, tolerance);
    rules.compare(frame, golden).unwrap()
}

fn compare(frame: &Frame, tolerance: &Tolerance) -> Comparison {
    compare_with(&plain(GOLDEN), frame, tolerance)
}

fn passes(frame: &Frame, tolerance: &Tolerance) -> bool {
    compare(frame, tolerance).verdict.pass
}

#[track_caller]
fn expect_refused(tolerance: &Tolerance, words: &str) -> Problem {
    let frame = plain(GOLDEN);
    let rules = rules(GoldenMode::Exact, tolerance);
    let problem = rules.compare(&frame, &frame).err().unwrap();
    assert!(problem.message.contains(words), "{problem}");
    assert_eq!(problem.key, Some("tolerance"));
    problem
}

#[test]
fn an_equal_frame_matches() {
    let comparison = compare(&plain(GOLDEN), &Tolerance::default());
    assert!(comparison.verdict.pass);
    assert_eq!(comparison.verdict.rect, Some(SIZE.rect()));
    assert_eq!(comparison.verdict.detail, None);
    assert_eq!(comparison.change, None);
    assert_eq!(figures(&comparison).differing, 0);
}

#[test]
fn one_level_in_any_channel_of_one_pixel_fails() {
    let last = Pixel::new(SIZE.width - 1, SIZE.height - 1);
    for channel in 0..4 {
        let mut frame = plain(GOLDEN);
        frame[last][channel] -= 1;

        let comparison = compare(&frame, &Tolerance::default());
        assert!(!comparison.verdict.pass, "channel {channel}");
        assert_eq!(comparison.verdict.rect, Some(last.rect()));
        assert!(comparison.change.is_some());
        assert_eq!(figures(&comparison).differing, 1);
        assert_eq!(figures(&comparison).max_difference, 1);
    }
}

#[test]
fn channel_allows_that_many_levels_either_way_and_no_more() {
    let three_levels = tolerance(3, 0);
    assert!(passes(&plain(GOLDEN + 3), &three_levels));
    assert!(passes(&plain(GOLDEN - 3), &three_levels));
    assert!(!passes(&plain(GOLDEN + 4), &three_levels));
    assert!(!passes(&plain(GOLDEN - 4), &three_levels));
}

#[test]
fn pixels_allows_that_many_and_no_more() {
    let five_pixels = tolerance(0, 5);
    assert!(passes(&brighter_by(&[155; 5]), &five_pixels));
    assert!(!passes(&brighter_by(&[1; 6]), &five_pixels));
}

#[test]
fn pixels_counts_only_those_beyond_channel() {
    let both = tolerance(3, 2);
    assert!(passes(&brighter_by(&[3, 3, 3, 4, 4]), &both));
    assert!(!passes(&brighter_by(&[3, 3, 4, 4, 4]), &both));
}

#[test]
fn a_tolerated_difference_is_measured_but_is_no_change() {
    let comparison = compare(&brighter_by(&[1, 3]), &tolerance(3, 0));
    assert!(comparison.verdict.pass);
    assert_eq!(comparison.verdict.rect, Some(Rect::new(0, 0, 2, 1)));
    assert_eq!(comparison.change, None);
    assert_eq!(figures(&comparison).differing, 2);
    assert_eq!(figures(&comparison).max_difference, 3);
}

#[test]
fn channel_counts_levels_of_255_in_16_bit_pictures() {
    let level = u16::MAX / 255;
    let golden = deep(1000);
    let at_limit = compare_with(&golden, &deep(1000 + 2 * level), &tolerance(2, 0));
    let past_limit = compare_with(&golden, &deep(1000 + 2 * level + 1), &tolerance(2, 0));
    assert!(at_limit.verdict.pass);
    assert!(!past_limit.verdict.pass);
}

#[test]
fn a_16_bit_frame_is_rounded_for_an_8_bit_golden_and_says_so() {
    // A level is 257 steps, so 128 steps round down and 129 round up.
    let exact = u16::from(GOLDEN) * 257;
    let comparison = compare(&deep(exact + 128), &Tolerance::default());
    assert!(comparison.verdict.pass);
    assert_eq!(comparison.verdict.detail.as_deref(), Some(ROUNDED_NOTE));
    assert!(!passes(&deep(exact + 129), &Tolerance::default()));
}

#[test]
fn an_ignored_area_hides_its_own_pixels_and_no_others() {
    let tolerance = ignoring(&[[4, 2, 3, 2]]);
    let inside = painted(plain(GOLDEN), Rect::new(4, 2, 3, 2), grey(0));
    assert!(passes(&inside, &tolerance));

    let with_border = painted(plain(GOLDEN), Rect::new(3, 1, 5, 4), grey(0));
    let comparison = compare(&with_border, &tolerance);
    assert!(!comparison.verdict.pass);
    assert_eq!(figures(&comparison).differing, 5 * 4 - 3 * 2);
}

#[test]
fn an_ignored_area_must_lie_within_the_frame() {
    assert!(passes(&plain(GOLDEN), &ignoring(&[[12, 6, 4, 2]])));
    for area in [
        [12, 6, 5, 2],
        [12, 6, 4, 3],
        [0, 0, 0, 1],
        [0, 0, 1, 0],
        [u32::MAX, 0, 2, 1],
        [0, u32::MAX, 1, 2],
    ] {
        expect_refused(&ignoring(&[area]), "is empty or outside");
    }
}

#[test]
fn a_channel_tolerance_that_checks_nothing_is_refused() {
    let widest = compare_with(&plain(0), &plain(255), &tolerance(254, 0));
    assert!(!widest.verdict.pass);

    let problem = expect_refused(&tolerance(255, 0), CHECKS_NOTHING);
    assert!(problem.help.is_some());
}

#[test]
fn a_pixels_tolerance_that_checks_nothing_is_refused() {
    assert!(!passes(&plain(0), &tolerance(0, 16 * 8 - 1)));
    expect_refused(&tolerance(0, 16 * 8), CHECKS_NOTHING);
}

#[test]
fn ignored_areas_count_once_towards_checking_nothing() {
    expect_refused(&ignoring(&[[0, 0, 8, 8], [8, 0, 8, 8]]), CHECKS_NOTHING);

    // These overlap, and leave the last column's 8 pixels.
    let mut tolerance = ignoring(&[[0, 0, 10, 8], [5, 0, 10, 8]]);
    tolerance.pixels = PixelAllowance::Scalar(7);
    assert!(!passes(&plain(0), &tolerance));
    tolerance.pixels = PixelAllowance::Scalar(8);
    expect_refused(&tolerance, CHECKS_NOTHING);
}

#[test]
fn a_frame_of_another_size_fails_in_every_mode() {
    // It has as many pixels as the golden, and the same values.
    let turned = Frame::filled(Size::new(8, 16), grey(GOLDEN));
    let widest = tolerance(254, 16 * 8 - 1);
    for mode in [
        GoldenMode::Exact,
        GoldenMode::Portable,
        GoldenMode::Perceptual,
    ] {
        let rules = rules(mode, &widest);
        let comparison = rules.compare(&turned, &plain(GOLDEN)).unwrap();
        let message = "the frame is 8 × 16, but the golden is 16 × 8";
        assert!(!comparison.verdict.pass);
        assert_eq!(comparison.verdict.message, message);
        assert_eq!(comparison.change.as_deref(), Some(message));
    }
}

#[test]
fn the_suggested_tolerance_is_the_tightest_pair_and_not_an_extreme() {
    // Noise of up to 3 levels in 100 pixels, and two that are far off.
    let levels = [vec![3; 60], vec![2; 40], vec![90, 155]].concat();
    let frame = brighter_by(&levels);
    let comparison = compare(&frame, &tolerance(1, 1));
    assert_eq!(
        advice(&comparison),
        "smallest tolerance that would pass: channel = 3, pixels = 2"
    );

    assert!(passes(&frame, &tolerance(3, 2)));
    assert!(!passes(&frame, &tolerance(2, 2)));
    assert!(!passes(&frame, &tolerance(3, 1)));
}

#[test]
fn a_suggestion_that_would_hide_a_seam_says_so() {
    let comparison = compare(&brighter_by(&[150; 16]), &Tolerance::default());
    assert!(advice(&comparison).ends_with("channel = 0, pixels = 16 (which would hide a seam)"));

    let comparison = compare_with(&plain(0), &plain(255), &Tolerance::default());
    assert!(advice(&comparison).starts_with("no tolerance would pass"));
}
