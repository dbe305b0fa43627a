//! No frame, page, file or bit of a picture goes unjudged.

use std::fs::File;
use std::io::Cursor;

use fastrand::Rng;
use image::codecs::gif::GifEncoder;
use image::{ImageBuffer, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray8;

use crate::support::{Project, statuses};

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const GREEN: Rgba<u8> = Rgba([0, 255, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);

/// Each frame is a square of one colour.
fn animated_png(side: u32, frames: &[Rgba<u8>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0).unwrap();

    let mut writer = encoder.write_header().unwrap();
    for color in frames {
        let pixels = color.0.repeat((side * side) as usize);
        writer.write_image_data(&pixels).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn small_png(frames: &[Rgba<u8>]) -> Vec<u8> {
    animated_png(4, frames)
}

fn large_png(frames: &[Rgba<u8>]) -> Vec<u8> {
    animated_png(1024, frames)
}

fn animated_gif(frames: &[Rgba<u8>]) -> Vec<u8> {
    let pictures = frames
        .iter()
        .map(|&color| RgbaImage::from_pixel(4, 4, color));

    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes)
        .encode_frames(pictures.map(image::Frame::new))
        .unwrap();
    bytes
}

fn riff_chunk(name: &[u8], parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    let length = (body.len() as u32).to_le_bytes();
    [name, &length, &body].concat()
}

/// Lossless frames in the container that the WebP specification describes.
fn animated_webp(frames: &[Rgba<u8>]) -> Vec<u8> {
    const FILE_HEADER_BYTES: usize = 12;
    let is_animated = [2, 0, 0, 0];
    // The width and the height less one, in 24 bits each.
    let size = [3, 0, 0, 3, 0, 0];
    let origin = [0; 6];
    let milliseconds = [9, 0, 0];
    let no_blending = [2];

    let mut chunks = riff_chunk(b"VP8X", &[&is_animated, &size]);
    chunks.extend(riff_chunk(b"ANIM", &[&[0; 6]]));
    for &color in frames {
        let mut still = Cursor::new(Vec::new());
        let picture = RgbaImage::from_pixel(4, 4, color);
        picture.write_to(&mut still, ImageFormat::WebP).unwrap();

        let pixels = &still.get_ref()[FILE_HEADER_BYTES..];
        chunks.extend(riff_chunk(
            b"ANMF",
            &[&origin, &size, &milliseconds, &no_blending, pixels],
        ));
    }
    riff_chunk(b"RIFF", &[b"WEBP", &chunks])
}

#[test]
fn every_frame_of_an_animation_counts() {
    for animate in [small_png, large_png, animated_gif, animated_webp] {
        let project = Project::with_case("image = '../a'");
        project.write("a", animate(&[RED, GREEN, RED]));
        project.write("same", animate(&[RED, GREEN, RED]));
        project.write("other", animate(&[RED, BLUE, RED]));
        project.write("short", animate(&[RED, GREEN]));

        project.run("compare a same").exits(0);

        let compared = project.run_json("compare a other").exits(1).json();
        assert_eq!(compared["frames"]["differing"], json!([1]));

        project
            .run("compare a short")
            .exits(1)
            .says("it has 2 frames, not 3");
        project.run("bless").exits(2).says("it is an animation");
    }
}

#[test]
fn compare_passes_over_no_file_in_silence() {
    let project = Project::with(&[
        ("a/notes.txt", "x"),
        ("a/.DS_Store", "x"),
        ("b/LICENSE", "Public domain"),
    ]);
    for extension in ["png", "gif", "tiff"] {
        project.paint(&format!("a/p.{extension}"), [255, 0, 0]);
        project.paint(&format!("b/p.{extension}"), [255, 0, 0]);
    }
    project
        .run("compare a b")
        .exits(0)
        .says("3 of 3 images")
        .says("notes.txt");

    project.paint("b/p.tiff", [0, 0, 255]);
    project.run("compare a b").exits(1).says("Differs b/p.tiff");

    project.write("b/sky.exr", "v/1");
    project.run("compare a b").exits(2).says("b/sky.exr");

    project.write("a/sky.exr", "v/1");
    project
        .run("compare a b")
        .exits(2)
        .says("sky.exr: it is not an image in a known format");
}

#[test]
fn a_picture_that_is_cut_short_or_has_more_pages_is_not_judged() {
    let project = Project::new();
    let mut random = Rng::with_seed(1);
    let noise = RgbImage::from_fn(64, 64, |_, _| Rgb([random.u8(..), 0, 0]));

    for extension in [
        "jpg", "png", "bmp", "tga", "qoi", "webp", "gif", "tiff", "ppm",
    ] {
        let whole = format!("whole.{extension}");
        project.save(&whole, noise.clone());
        project.run(&format!("compare {whole} {whole}")).exits(0);

        let cut = format!("cut.{extension}");
        let bytes = project.read(&whole);
        project.write(&cut, &bytes[..bytes.len() * 3 / 4]);
        project
            .run(&format!("compare {cut} {cut}"))
            .exits(2)
            .says("cut short");
    }

    let webp = project.read("whole.webp");
    project.write("cut.webp", &webp[..webp.len() - 2]);
    project
        .run("compare cut.webp cut.webp")
        .exits(2)
        .says("shorter than its header says");

    let mut with_trailer = project.read("whole.jpg");
    with_trailer.extend(b"a camera's own data");
    project.write("trailer.jpg", with_trailer);
    project.run("compare whole.jpg trailer.jpg").exits(0);

    let file = File::create(project.path("pages.tiff")).unwrap();
    let mut pages = TiffEncoder::new(file).unwrap();
    for level in [0, 9] {
        pages.write_image::<Gray8>(1, 1, &[level]).unwrap();
    }
    project
        .run("compare pages.tiff pages.tiff")
        .exits(2)
        .says("several pages");
}

fn red_at_16_bits(red: u16) -> ImageBuffer<Rgb<u16>, Vec<u16>> {
    ImageBuffer::from_pixel(2, 2, Rgb([red, 0, 0]))
}

#[test]
fn a_tolerance_counts_levels_of_255_at_16_bits_too() {
    const STEPS_IN_A_LEVEL: u16 = u16::MAX / 255;
    let by_golden = "
        image = 'frame.png'
        tolerance.channel = 2";
    let by_assertion = "
        image = 'frame.png'
        golden = 'off'
        expect = [{ kind = 'same-as', image = 'golden/a.png', tolerance = 2 }]";
    let project = Project::with(&[("cases/a.toml", by_golden), ("cases/b.toml", by_assertion)]);
    project.save("golden/a.png", red_at_16_bits(1000));

    let two_levels_more = 1000 + 2 * STEPS_IN_A_LEVEL;
    project.save("cases/frame.png", red_at_16_bits(two_levels_more));
    let results = project.run_json("run").exits(0).json();
    assert_eq!(statuses(&results), ["pass", "pass"]);

    project.save("cases/frame.png", red_at_16_bits(two_levels_more + 1));
    let results = project.run_json("run").exits(1).json();
    assert_eq!(statuses(&results), ["fail", "fail"]);
}
