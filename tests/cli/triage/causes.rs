//! A fault that is edited into a picture is named and measured.

use fastrand::Rng;
use image::{DynamicImage, Rgba, RgbaImage, imageops};
use serde_json::json;

use super::findings::{assert_has, first_finding};
use super::pictures::{HEIGHT, WIDTH, picture, with_pictures, with_seam};
use crate::support::Project;

#[test]
fn a_seam_is_found_through_a_crop_an_enlargement_jpeg_or_alone() {
    let project = with_pictures();
    let seam = with_seam();
    let crop = imageops::crop_imm(&seam, 5, 3, 150, 110).to_image();
    let big = imageops::resize(&seam, 480, 360, imageops::Nearest);
    let scaled = imageops::resize(&seam, 200, 150, imageops::Triangle);
    project.save("crop.png", crop);
    project.save("big.png", big);
    project.save("scaled.png", scaled);
    project.save("seam.jpg", DynamicImage::from(seam).into_rgb8());

    for name in ["seam.png", "crop.png", "big.png", "scaled.png", "seam.jpg"] {
        let finding = first_finding(&project, &format!("{name} --reference good.png"));
        assert_has(
            &finding,
            json!({ "cause": "seam", "axis": "column", "at": 47 }),
        );
    }

    let cropped = project
        .run_json("triage crop.png --reference good.png")
        .exits(1)
        .json();
    assert_has(
        &cropped["alignment"],
        json!({ "origin": [5.0, 3.0], "cropped": true }),
    );

    let alone = first_finding(&project, "seam.png");
    assert_has(&alone, json!({ "cause": "seam", "at": 47 }));
    project.run("triage good.png").exits(0);

    project.save("good.jpg", DynamicImage::from(picture()).into_rgb8());
    project
        .run("triage good.jpg --reference good.png")
        .exits(0)
        .says("lossy compression");
}

#[test]
fn shear_and_a_doubled_column_show_with_no_reference() {
    let project = Project::new();

    let mut random = Rng::with_seed(1);
    let noise = RgbaImage::from_fn(40, 40, |_, _| {
        Rgba([random.u8(..), random.u8(..), random.u8(..), 255])
    });
    let doubled = RgbaImage::from_fn(40, 40, |x, y| {
        let source_x = if x < 20 { x } else { x - 1 };
        noise[(source_x, y)]
    });
    project.save("doubled.png", doubled);
    let finding = first_finding(&project, "doubled.png");
    assert_has(&finding, json!({ "doubled_columns": [20] }));

    let good = picture();
    let sheared = RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| good[((x + 2 * y) % WIDTH, y)]);
    project.save("sheared.png", sheared);
    let finding = first_finding(&project, "sheared.png");
    assert_has(&finding, json!({ "cause": "stride", "extra_pixels": 2 }));
}

fn to_share(level: u8) -> f64 {
    f64::from(level) / 255.0
}

fn to_level(share: f64) -> u8 {
    (255.0 * share).round() as u8
}

#[test]
fn a_plain_gamma_is_named_with_its_power() {
    let project = with_pictures();
    for (power, kind) in [(2.2, "not-encoded"), (1.0 / 2.2, "encoded-twice")] {
        let mut image = picture();
        for level in image.iter_mut() {
            *level = to_level(to_share(*level).powf(power));
        }
        project.save("gamma.png", image);

        let finding = first_finding(&project, "gamma.png --reference good.png");
        assert_has(
            &finding,
            json!({ "cause": "srgb", "kind": kind, "gamma": 2.2, "explained": 1.0 }),
        );
    }
}

fn srgb_to_linear(stored: f64) -> f64 {
    if stored <= 0.04045 {
        return stored / 12.92;
    }
    ((stored + 0.055) / 1.055).powf(2.4)
}

fn linear_to_srgb(light: f64) -> f64 {
    if light <= 0.0031308 {
        return light * 12.92;
    }
    1.055 * light.powf(1.0 / 2.4) - 0.055
}

/// Reads a quarter of a pixel to the left of x, from the texels at x − 2 to x + 1.
type QuarterFilter = fn([f64; 4]) -> f64;

fn catmull_rom([far_left, left, here, right]: [f64; 4]) -> f64 {
    (-3.0 * far_left + 29.0 * left + 111.0 * here - 9.0 * right) / 128.0
}

fn linear_in_light([_, left, here, _]: [f64; 4]) -> f64 {
    linear_to_srgb(0.25 * srgb_to_linear(left) + 0.75 * srgb_to_linear(here))
}

fn moved_a_quarter(good: &RgbaImage, filter: QuarterFilter) -> RgbaImage {
    let mut moved = RgbaImage::new(WIDTH, HEIGHT);
    for (x, y, pixel) in moved.enumerate_pixels_mut() {
        let columns = [0, 1, 2, 3].map(|tap| (x + tap).saturating_sub(2).min(WIDTH - 1));
        for channel in 0..4 {
            let texels = columns.map(|column| to_share(good[(column, y)][channel]));
            pixel[channel] = to_level(filter(texels));
        }
    }
    moved
}

#[test]
fn an_offset_is_measured_whatever_filter_made_it() {
    let project = with_pictures();
    let filters: [(QuarterFilter, &str); 2] =
        [(catmull_rom, "bicubic"), (linear_in_light, "sRGB texture")];

    for (filter, name) in filters {
        project.save("moved.png", moved_a_quarter(&picture(), filter));

        let finding = first_finding(&project, "moved.png --reference good.png");
        assert_has(
            &finding,
            json!({ "cause": "offset", "dx": 0.25, "dy": 0.0 }),
        );
        let evidence = finding["evidence"].as_str().unwrap();
        assert!(evidence.contains(name), "{finding}");
    }
}

/// A round sprite over [`picture`], and a red bar on a black panel.
fn game_frame([left, top]: [u32; 2], bar_width: u32) -> RgbaImage {
    let mut image = picture();
    for y in 0..16_u32 {
        for x in 0..16_u32 {
            let is_in_sprite = x.abs_diff(8).pow(2) + y.abs_diff(8).pow(2) < 50;
            if is_in_sprite {
                image[(left + x, top + y)] = Rgba([255, 15 * x as u8, 15 * y as u8, 255]);
            }
        }
    }

    let panel = RgbaImage::from_pixel(60, 20, Rgba([0, 0, 0, 255]));
    let bar = RgbaImage::from_pixel(bar_width, 6, Rgba([255, 0, 0, 255]));
    imageops::replace(&mut image, &panel, 0, 0);
    imageops::replace(&mut image, &bar, 4, 4);
    image
}

#[test]
fn a_sprite_that_moved_over_a_still_background_is_an_offset_and_a_bar_that_shrank_is_not() {
    let project = Project::new();
    project.save("good.png", game_frame([70, 60], 40));

    let moves = [
        ([71, 60], [1.0, 0.0]),
        ([75, 57], [5.0, -3.0]),
        ([30, 80], [-40.0, 20.0]),
    ];
    for (at, [dx, dy]) in moves {
        project.save("bad.png", game_frame(at, 40));
        let finding = first_finding(&project, "bad.png --reference good.png");
        assert_has(&finding, json!({ "cause": "offset", "dx": dx, "dy": dy }));
    }

    for (bar_width, cause) in [(30, "clipped"), (0, "removed")] {
        project.save("bad.png", game_frame([70, 60], bar_width));
        let finding = first_finding(&project, "bad.png --reference good.png");
        assert_has(&finding, json!({ "cause": cause }));
    }
}
