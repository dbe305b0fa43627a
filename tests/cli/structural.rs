//! A structural golden forgives noise on anyone's frames, and says so.

use std::fs::File;

use image::codecs::gif::GifEncoder;
use image::{Frame, Rgba, RgbaImage};
use serde_json::json;

use crate::support::Project;

const GROUND: u8 = 60;
const FILL: u8 = 200;

fn grey(level: u8) -> Rgba<u8> {
    Rgba([level, level, level, 255])
}

/// 64 × 64, filled below the diagonal.
fn golden() -> RgbaImage {
    RgbaImage::from_fn(64, 64, |x, y| grey(if x < y { FILL } else { GROUND }))
}

/// With three pixels more of the edge, and two that are a level off.
fn noisy() -> RgbaImage {
    let mut frame = golden();
    for place in [10, 30, 50] {
        frame[(place, place)] = grey(FILL);
    }
    frame[(40, 5)] = grey(GROUND + 1);
    frame[(5, 40)] = grey(FILL - 1);
    frame
}

/// With four pixels of column 50 two levels off as well.
fn with_faint_line() -> RgbaImage {
    let mut frame = noisy();
    for y in 10..14 {
        frame[(50, y)] = grey(GROUND + 2);
    }
    frame
}

fn with_pictures() -> Project {
    let project = Project::new();
    project.save("golden.png", golden());
    project.save("noisy.png", noisy());
    project.save("line.png", with_faint_line());
    project
}

#[test]
fn compare_says_what_it_forgave_and_why() {
    let project = with_pictures();
    project
        .run("compare golden.png noisy.png")
        .exits(1)
        .says("--mode structural");

    let command = "compare golden.png noisy.png --mode structural";
    project
        .run(command)
        .exits(0)
        .says("5 pixels forgiven (edge coverage: 3, rounding: 2)");
    let forgiven = &project.run_json(command).exits(0).json()["forgiven"];
    assert_eq!(*forgiven, json!({ "edge coverage": 3, "rounding": 2 }));
}

#[test]
fn a_failure_names_the_structure_before_the_noise() {
    let project = with_pictures();
    let command = "compare golden.png line.png --mode structural";
    let findings = &project.run_json(command).exits(1).json()["findings"];
    assert_eq!(findings[0]["rect"], json!([50, 10, 1, 4]));
    assert_eq!(findings[1]["cause"], "anti-aliasing");

    project
        .run(&format!("{command} --ignore 48,8,8,8"))
        .exits(0);
    project.run(&format!("{command} --pixels 4")).exits(0);
    project.run(&format!("{command} --pixels 3")).exits(1);
}

#[test]
fn a_case_and_a_folder_of_frames_take_the_mode() {
    let case = Project::with_case("image = 'frame.png'\ngolden = 'structural'");
    let folder = Project::with(&[(
        "rendercheck.toml",
        "golden = 'structural'\n[[images]]\nfolder = 'out'\ngoldens = 'golden'",
    )]);
    for (project, frame) in [(case, "cases/frame.png"), (folder, "out/frame.png")] {
        project.save(frame, golden());
        project.run("bless").exits(0);

        project.save(frame, noisy());
        project.run("run").exits(0).says("5 pixels forgiven");
        project.run("bless").exits(0).says("Wrote 0 goldens");

        project.save(frame, with_faint_line());
        project
            .run("run")
            .exits(1)
            .says("4 pixels in column 50")
            .says("a line of pixels differs in [50, 10, 1, 4]");
    }
}

#[test]
fn an_animation_with_noise_in_a_later_frame_is_tolerated_and_not_identical() {
    let project = Project::new();
    let animations = [
        ("golden.gif", golden()),
        ("noisy.gif", noisy()),
        ("line.gif", with_faint_line()),
    ];
    for (name, second) in animations {
        GifEncoder::new(File::create(project.path(name)).unwrap())
            .encode_frames([golden(), second].map(Frame::new))
            .unwrap();
    }

    project
        .run("compare golden.gif noisy.gif --mode structural")
        .exits(0)
        .says("5 pixels forgiven")
        .never_says("Identical");
    project
        .run("compare golden.gif line.gif --mode structural")
        .exits(1)
        .says("frames that differ: 1");
}
