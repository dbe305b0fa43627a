//! Pictures from bug reports are never called clean by mistake.

use serde_json::json;

use super::pictures::{
    Edges, GROUND, ORANGE, SIZE, WHITE, assert_findings, mosaic, still_polygons, tiles, with_box,
    with_grain, with_sprite,
};
use crate::diagnose::{Diagnosis, Hints, evidence, lone};
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};

fn against_tiles(image: &Frame) -> Diagnosis {
    evidence(image, &tiles(), &Hints::default())
}

fn with_seam() -> Frame {
    with_box(tiles(), [50, 0, 1, SIZE.height], GROUND)
}

#[test]
fn a_blank_capture_holds_on_to_nothing() {
    let reference = still_polygons(Edges::Smooth);
    for size in [Size::new(1, 1), Size::new(8, 8), Size::new(300, 200)] {
        let diagnosis = evidence(&Frame::filled(size, GROUND), &reference, &Hints::default());
        assert_findings(&diagnosis, &[json!({ "cause": "unexplained" })]);
    }
}

#[test]
fn each_of_two_copies_is_judged() {
    for [left, right] in [[tiles(), with_seam()], [with_seam(), tiles()]] {
        let page = Frame::filled(Size::new(270, 96), WHITE);
        let both = with_sprite(with_sprite(page, &left, [0, 0]), &right, [142, 0]);
        assert_findings(
            &against_tiles(&both),
            &[json!({ "cause": "seam", "at": 50 })],
        );
    }
}

#[test]
fn the_frame_is_found_on_a_desktop() {
    let desktop = || {
        with_box(
            mosaic(Size::new(640, 400), 53),
            [296, 150, 136, 124],
            [60, 60, 60, 255],
        )
    };
    let faulty = with_sprite(desktop(), &with_seam(), [300, 174]);
    assert_findings(
        &against_tiles(&faulty),
        &[json!({ "cause": "seam", "at": 50 })],
    );

    let sound = against_tiles(&with_sprite(desktop(), &tiles(), [300, 174]));
    assert_findings(&sound, &[]);
    assert_eq!(
        sound.alignment.unwrap().window,
        Rect::new(300, 174, 128, 96)
    );
}

#[test]
fn what_a_crop_left_out_is_said() {
    let diagnosis = against_tiles(&tiles().crop(Rect::new(10, 0, 100, 96)));
    assert_findings(&diagnosis, &[]);
    let remarks = diagnosis.remarks().join("\n");
    assert!(remarks.contains("not compared"), "{remarks}");
}

#[test]
fn a_fault_shows_through_a_rescaling() {
    let faulty = with_box(tiles(), [60, 40, 8, 8], ORANGE);
    let faulty = image::RgbaImage::from_fn(128, 96, |x, y| {
        image::Rgba(faulty.clamped(x.into(), y.into()))
    });
    let larger = image::imageops::resize(&faulty, 192, 144, image::imageops::Triangle);
    let larger = Frame::new(Size::new(192, 144), larger.as_chunks().0.to_vec());

    let findings = against_tiles(&larger).findings;
    let rect = findings[0].rect.unwrap();
    assert!(
        rect.intersection(Rect::new(60, 40, 8, 8)).area() >= 49,
        "{rect}"
    );
}

#[test]
fn grain_is_not_taken_for_compression() {
    let diagnosis = against_tiles(&with_grain(&tiles(), 20));
    assert_findings(&diagnosis, &[json!({ "cause": "unexplained" })]);
    assert!(diagnosis.noise.is_none());
}

#[test]
fn sound_slanted_edges_are_no_stride_fault() {
    for edges in [Edges::Hard, Edges::Smooth] {
        assert_findings(&lone(&still_polygons(edges), &Hints::default()), &[]);
    }
}

#[test]
fn a_window_may_round_the_corners_off() {
    let window = with_sprite(
        Frame::filled(Size::new(200, 160), WHITE),
        &tiles(),
        [30, 40],
    );
    let rounded = with_box(
        with_box(window, [30, 132, 4, 4], WHITE),
        [154, 132, 4, 4],
        WHITE,
    );

    let diagnosis = against_tiles(&rounded);
    assert_findings(&diagnosis, &[]);
    assert!(diagnosis.remarks().join("\n").contains("2 corners"));
}
