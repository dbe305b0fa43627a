//! No cause is named, and no difference excused, on a mere likeness.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GrayImage, Luma, Rgba, RgbaImage, imageops};
use serde_json::json;

use super::findings::{assert_has, first_finding};
use super::pictures::{HEIGHT, WHITE, WIDTH, picture, with_pictures};
use crate::support::Project;

/// Its strokes are one pixel wide, as a seam is.
const WORD: [&str; 7] = [
    "#     # ####### #       #       #######",
    "#     # #       #       #       #     #",
    "#     # #       #       #       #     #",
    "####### ######  #       #       #     #",
    "#     # #       #       #       #     #",
    "#     # #       #       #       #     #",
    "#     # ####### ####### ####### #######",
];

fn with_lettering() -> RgbaImage {
    let mut image = picture();
    for (y, row) in (50..).zip(WORD) {
        for (x, ink) in (40..).zip(row.chars()) {
            if ink == '#' {
                image[(x, y)] = WHITE;
            }
        }
    }
    image
}

fn with_blurred_patch() -> RgbaImage {
    let mut image = picture();
    let patch = imageops::crop_imm(&image, 40, 30, 60, 50).to_image();
    imageops::replace(&mut image, &imageops::blur(&patch, 2.0), 40, 30);
    image
}

#[test]
fn neither_new_lettering_nor_a_blurred_patch_passes_for_something_else() {
    let project = with_pictures();
    for (image, cause) in [
        (with_lettering(), "added"),
        (with_blurred_patch(), "sharpness"),
    ] {
        project.save("new.png", image);

        let finding = first_finding(&project, "new.png --reference good.png");
        assert_has(&finding, json!({ "cause": cause }));
    }
}

#[test]
fn a_crop_of_one_pixel_and_two_flat_bands_are_no_faults() {
    let project = with_pictures();
    for [x, y, width, height] in [[0, 0, 160, 119], [1, 0, 159, 120], [0, 0, 158, 120]] {
        let crop = imageops::crop_imm(&picture(), x, y, width, height).to_image();
        project.save("crop.png", crop);
        project
            .run("triage crop.png --reference good.png")
            .exits(0)
            .says("cropped");
    }

    let bands = RgbaImage::from_fn(64, 64, |_, y| {
        let red = if y < 32 { 0 } else { 255 };
        Rgba([red, 0, 0, 255])
    });
    project.save("bands.png", bands);
    project.run("triage bands.png").exits(0);
}

const PAPER: u8 = 245;
const RULE: u8 = 200;
const BUTTON: u8 = 120;

/// A dialog with a rule and a button of these grey levels.
fn dialog(rule: u8, button: u8) -> GrayImage {
    GrayImage::from_fn(128, 96, |x, y| match (x, y) {
        (_, 21) => Luma([rule]),
        (20.., 50..) => Luma([button]),
        _ => Luma([PAPER]),
    })
}

#[test]
fn a_missing_rule_or_a_faint_recolouring_is_not_jpeg_noise() {
    let project = Project::new();
    project.save("good.png", dialog(RULE, BUTTON));

    project.save("bad.jpg", dialog(PAPER, BUTTON));
    project.run("triage bad.jpg --reference good.png").exits(1);

    project.save("bad.jpg", dialog(RULE, BUTTON + 8));
    project.run("triage bad.jpg --reference good.png").exits(1);

    project.save("same.jpg", dialog(RULE, BUTTON));
    project.run("triage same.jpg --reference good.png").exits(0);
}

#[test]
fn a_coarse_jpeg_of_a_sound_picture_is_clean() {
    let project = Project::new();
    let good = DynamicImage::from(with_lettering()).into_rgb8();
    project.save("good.png", good.clone());

    for quality in [60, 75, 90] {
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, quality)
            .encode_image(&good)
            .unwrap();
        project.write("same.jpg", jpeg);
        project.run("triage same.jpg --reference good.png").exits(0);
    }
}

#[test]
fn pictures_of_opposite_shapes_are_unexplained() {
    // Stretched to one width, the tall one would be 8,000 × 8,000,000 pixels.
    let good = picture();
    let tall = RgbaImage::from_fn(8, 8000, |x, y| good[(x, y % HEIGHT)]);
    let wide = RgbaImage::from_fn(8000, 8, |x, y| good[(x % WIDTH, 60 + y)]);

    let project = Project::new();
    project.save("tall.png", tall);
    project.save("wide.png", wide);
    project
        .run("triage tall.png --reference wide.png")
        .exits(1)
        .says("no crop or scale brings them together");
}

#[test]
fn new_content_is_added() {
    let mut image = picture();
    let patch = RgbaImage::from_pixel(20, 14, Rgba([250, 9, 130, 255]));
    imageops::replace(&mut image, &patch, 30, 40);

    let project = with_pictures();
    project.save("new.png", image);
    let finding = first_finding(&project, "new.png --reference good.png");
    assert_has(
        &finding,
        json!({ "cause": "added", "rect": [30, 40, 20, 14] }),
    );
}
