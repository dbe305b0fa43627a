//! How findings are shown: advice, the triptych, and groups of cases.

use std::io::Write;
use std::process::Stdio;

use image::{Rgba, RgbaImage, imageops};

use super::pictures::{HEIGHT, WIDTH, picture, with_pictures};
use crate::support::{Project, statuses};

const CYAN: Rgba<u8> = Rgba([64, 224, 255, 255]);

fn with_patches(corners: &[[i64; 2]]) -> RgbaImage {
    let mut image = picture();
    for &[x, y] in corners {
        let patch = RgbaImage::from_pixel(12, 10, Rgba([250, 9, 130, 255]));
        imageops::replace(&mut image, &patch, x, y);
    }
    image
}

fn with_grain(seed: u64) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(seed);
    let good = picture();
    RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let by = random.i8(-20..=20);
        let [red, green, blue, _] = good[(x, y)].0.map(|level| level.saturating_add_signed(by));
        Rgba([red, green, blue, 255])
    })
}

/// Two frames from elsewhere, each blessed as [`picture`].
fn changed_to(frames: [RgbaImage; 2]) -> Project {
    let project = Project::new();
    for name in ["a", "b"] {
        project.write(
            &format!("cases/{name}.toml"),
            format!("image = '{name}.png'"),
        );
        project.save(&format!("cases/{name}.png"), picture());
    }
    project.run("bless").exits(0);
    for (name, frame) in ["a", "b"].into_iter().zip(frames) {
        project.save(&format!("cases/{name}.png"), frame);
    }
    project
}

fn review(project: &Project, answers: &str) {
    let mut command = project.command("review");
    command.stdin(Stdio::piped()).stdout(Stdio::null());
    let mut review = command.spawn().unwrap();
    review
        .stdin
        .take()
        .unwrap()
        .write_all(answers.as_bytes())
        .unwrap();
    review.wait().unwrap();
}

#[test]
fn one_kind_of_change_is_one_group_wherever_it_lies() {
    let project = changed_to([
        with_patches(&[[20, 20], [120, 90]]),
        with_patches(&[[70, 50]]),
    ]);
    project
        .run("run")
        .exits(1)
        .says("2 cases something was added (a, b)")
        .says("added in [20, 20, 12, 10]")
        .says("added in [120, 90, 12, 10]")
        .never_says("inspect CASE --pixel");

    review(&project, "A\n");
    project.run("run").exits(0);
}

#[test]
fn no_one_key_accepts_changes_that_are_not_explained() {
    let project = changed_to([with_grain(1), with_grain(2)]);
    project.run("run").exits(1);

    review(&project, "A\na\n");
    let results = project.run_json("run").exits(1).json();
    assert_eq!(statuses(&results), ["pass", "fail"]);
}

#[test]
fn a_triptych_of_two_pictures_outlines_the_regions_and_has_no_row_of_differences() {
    let project = with_pictures();
    project.save("bad.png", with_patches(&[[20, 20]]));
    project
        .run("triage bad.png --reference good.png --out two")
        .exits(1);
    project
        .run("triage bad.png --reference good.png --before seam.png --out three")
        .exits(1);

    let [two, three] = ["two", "three"].map(|out| project.image(&format!("{out}/triptych.png")));
    assert!(two.height() + HEIGHT <= three.height());

    // The patch is 44 pixels round, and is outlined in After and in the difference.
    assert!(two.pixels().filter(|&&pixel| pixel == CYAN).count() > 2 * 44);
}
