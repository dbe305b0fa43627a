//! Causes, on faults that were really drawn and on edited pictures.

use image::{RgbaImage, imageops};
use serde_json::{Value, json};

use crate::project::{Project, shipped};

/// What each gallery case's mechanism is, in the contract's terms. Z-fighting has none.
const GALLERY: &[(&str, &str)] = &[
    ("anti-aliased-seam", "seam"),
    ("atlas-bleed-linear", "bleed"),
    ("atlas-bleed-tie", "bleed"),
    ("bgra", "channel-swap"),
    ("dark-fringe", "alpha"),
    ("double-blend", "double-blend"),
    ("half-pixel-blur", "offset"),
    ("half-pixel-seam", "offset"),
    ("layout-rounding", "seam"),
    ("line-ends", "cracks"),
    ("mip-seam", "bleed"),
    ("msaa-bleed", "bleed"),
    ("nearest-ties", "edge-ties"),
    ("nine-slice-seam", "seam"),
    ("precision-seam", "seam"),
    ("premultiplied-alpha", "alpha"),
    ("projection-off-by-one", "scale"),
    ("row-stride", "stride"),
    ("scissor-rounding", "seam"),
    ("source-offset", "source-offset"),
    ("srgb-never", "srgb"),
    ("srgb-twice", "srgb"),
    ("t-junction", "cracks"),
    ("wrap-bleed", "bleed"),
    ("y-flip", "flip"),
    ("z-fighting", "unexplained"),
];

#[track_caller]
fn assert_has(finding: &Value, wanted: Value) {
    for (key, value) in wanted.as_object().unwrap() {
        let near = finding[key].as_f64().zip(value.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 0.05);
        assert!(near || finding[key] == *value, "{key} should be {value} in {finding}");
    }
}

#[test]
fn each_gallery_fault_is_named() {
    let project = Project::new();
    let findings = |name: &str| {
        let mut command = project.command("triage --bug --format json --out out");
        crate::project::Said::by(command.arg(shipped(&format!("cases/gallery/{name}.toml")))).exits(1).json()["findings"].clone()
    };
    let wrong: Vec<_> = GALLERY
        .iter()
        .map(|(name, cause)| (name, cause, findings(name)))
        .filter(|(_, cause, found)| found[0]["cause"] != **cause)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_has(&findings("half-pixel-seam")[0], json!({ "dx": -0.5, "dy": -0.5 }));
    assert_has(&findings("half-pixel-seam")[1], json!({ "cause": "seam", "axis": "column", "at": 23 }));
    // 16 + 32 × 16 is texel 528, which is (0, 11) in an atlas 48 wide.
    assert_has(
        &findings("source-offset")[0],
        json!({ "read": [0, 11], "expected": [16, 32], "rect_width_as_stride": true }),
    );
    assert_has(&findings("row-stride")[0], json!({ "extra_pixels": -3, "padding_256": true }));
}

#[test]
fn a_fault_put_back_stays_out_of_the_other_panels() {
    let case = "size = [8, 4]\ngolden = 'off'\n[params]\nwidth = 8\n[bug]\nwidth = 7\n\
        [[draw]]\nkind = 'rect'\nrect = [0, 0, 'width', 4]\n[[expect]]\nkind = 'covered'\n";
    // The missing column is 4 pixels high.
    Project::with(&[("cases/a.toml", case)]).run("triage cases/a.toml --bug").exits(1).says("Before 0, After 4");
}

/// Overlapping discs, so that there are edges in every direction.
fn picture() -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(4);
    let discs: Vec<[u32; 6]> = (0..60).map(|_| [160, 120, 20, 200, 200, 200].map(|most| random.u32(..most))).collect();
    RgbaImage::from_fn(160, 120, |x, y| {
        let disc =
            discs.iter().find(|disc| x.abs_diff(disc[0]).pow(2) + y.abs_diff(disc[1]).pow(2) < (disc[2] + 3).pow(2));
        disc.map_or([60, 70, 90, 255], |disc| [disc[3] as u8, disc[4] as u8, disc[5] as u8, 255]).into()
    })
}

fn with_seam() -> RgbaImage {
    let mut image = picture();
    (0..120).for_each(|y| image[(47, y)] = [255; 4].into());
    image
}

fn pictures() -> Project {
    let project = Project::new();
    picture().save(project.path("good.png")).unwrap();
    with_seam().save(project.path("seam.png")).unwrap();
    project
}

#[test]
fn a_seam_is_found_through_a_crop_an_enlargement_jpeg_or_alone() {
    let project = pictures();
    imageops::crop_imm(&with_seam(), 5, 3, 150, 110).to_image().save(project.path("crop.png")).unwrap();
    imageops::resize(&with_seam(), 480, 360, imageops::Nearest).save(project.path("big.png")).unwrap();
    imageops::resize(&with_seam(), 200, 150, imageops::Triangle).save(project.path("scaled.png")).unwrap();
    image::DynamicImage::from(with_seam()).into_rgb8().save(project.path("seam.jpg")).unwrap();
    for name in ["seam.png", "crop.png", "big.png", "scaled.png", "seam.jpg"] {
        assert_has(
            &project.json(&format!("triage {name} --reference good.png"))["findings"][0],
            json!({ "cause": "seam", "axis": "column", "at": 47 }),
        );
    }
    assert_has(
        &project.json("triage crop.png --reference good.png")["alignment"],
        json!({ "origin": [5.0, 3.0], "cropped": true }),
    );
    assert_has(&project.json("triage seam.png")["findings"][0], json!({ "cause": "seam", "at": 47 }));
    project.run("triage good.png").exits(0);
    image::DynamicImage::from(picture()).into_rgb8().save(project.path("good.jpg")).unwrap();
    project.run("triage good.jpg --reference good.png").exits(0).says("lossy compression");
}

#[test]
fn shear_and_a_doubled_column_show_with_no_reference() {
    let (project, good, mut random) = (Project::new(), picture(), fastrand::Rng::with_seed(1));
    let noise = RgbaImage::from_fn(40, 40, |_, _| [random.u8(..), random.u8(..), random.u8(..), 255].into());
    RgbaImage::from_fn(40, 40, |x, y| noise[(x - u32::from(x >= 20), y)]).save(project.path("doubled.png")).unwrap();
    RgbaImage::from_fn(160, 120, |x, y| good[((x + 2 * y) % 160, y)]).save(project.path("sheared.png")).unwrap();
    assert_has(&project.json("triage doubled.png")["findings"][0], json!({ "doubled_columns": [20] }));
    assert_has(&project.json("triage sheared.png")["findings"][0], json!({ "cause": "stride", "extra_pixels": 2 }));
}

#[test]
fn a_plain_gamma_is_named_with_its_power() {
    let project = pictures();
    for (power, kind) in [(2.2, "not-encoded"), (1.0 / 2.2, "encoded-twice")] {
        let mut image = picture();
        image.iter_mut().for_each(|level| *level = (255.0 * (f64::from(*level) / 255.0).powf(power)).round() as u8);
        image.save(project.path("gamma.png")).unwrap();
        let findings = &project.json("triage gamma.png --reference good.png")["findings"];
        assert_has(&findings[0], json!({ "cause": "srgb", "kind": kind, "gamma": 2.2, "explained": 1.0 }));
    }
}

#[test]
fn an_offset_is_measured_whatever_filter_made_it() {
    let (project, good) = (pictures(), picture());
    let level = |x: u32, y: u32, channel: usize| f64::from(good[(x.saturating_sub(2).min(159), y)][channel]) / 255.0;
    let light = |v: f64| if v <= 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) };
    let stored = |v: f64| if v <= 0.0031308 { v * 12.92 } else { 1.055 * v.powf(1.0 / 2.4) - 0.055 };
    // Each reads a quarter of a pixel to the left, from the texels at x − 2 to x + 1.
    let catmull_rom = |[a, b, c, d]: [f64; 4]| (-3.0 * a + 29.0 * b + 111.0 * c - 9.0 * d) / 128.0;
    let in_light = |[_, b, c, _]: [f64; 4]| stored(0.25 * light(b) + 0.75 * light(c));
    for (filter, name) in [(&catmull_rom as &dyn Fn([f64; 4]) -> f64, "bicubic"), (&in_light, "sRGB texture")] {
        let pixel =
            |x, y| [0, 1, 2, 3].map(|c| (255.0 * filter([0, 1, 2, 3].map(|tap| level(x + tap, y, c)))).round() as u8);
        RgbaImage::from_fn(160, 120, |x, y| pixel(x, y).into()).save(project.path("moved.png")).unwrap();
        let finding = &project.json("triage moved.png --reference good.png")["findings"][0];
        assert_has(finding, json!({ "cause": "offset", "dx": 0.25, "dy": 0.0 }));
        assert!(finding["evidence"].as_str().unwrap().contains(name), "{finding}");
    }
}

#[test]
fn neither_new_lettering_nor_a_blurred_patch_passes_for_something_else() {
    let (project, mut lettered, mut blurred) = (pictures(), picture(), picture());
    let word = [
        "#     # ####### #       #       #######",
        "#     # #       #       #       #     #",
        "#     # #       #       #       #     #",
        "####### ######  #       #       #     #",
        "#     # #       #       #       #     #",
        "#     # #       #       #       #     #",
        "#     # ####### ####### ####### #######",
    ];
    for (y, row) in (50..).zip(word) {
        (40..).zip(row.bytes()).filter(|(_, ink)| *ink == b'#').for_each(|(x, _)| lettered[(x, y)] = [255; 4].into());
    }
    imageops::replace(&mut blurred, &imageops::blur(&*imageops::crop_imm(&picture(), 40, 30, 60, 50), 2.0), 40, 30);
    for image in [lettered, blurred] {
        image.save(project.path("new.png")).unwrap();
        assert_has(
            &project.json("triage new.png --reference good.png")["findings"][0],
            json!({ "cause": "unexplained" }),
        );
    }
}

#[test]
fn a_crop_of_one_pixel_and_two_flat_bands_are_no_faults() {
    let project = pictures();
    for [x, y, width, height] in [[0, 0, 160, 119], [1, 0, 159, 120], [0, 0, 158, 120]] {
        imageops::crop_imm(&picture(), x, y, width, height).to_image().save(project.path("crop.png")).unwrap();
        project.run("triage crop.png --reference good.png").exits(0).says("cropped");
    }
    RgbaImage::from_fn(64, 64, |_, y| [if y < 32 { 0 } else { 255 }, 0, 0, 255].into())
        .save(project.path("bands.png"))
        .unwrap();
    project.run("triage bands.png").exits(0);
}

#[test]
fn a_missing_rule_or_a_faint_recolouring_is_not_jpeg_noise() {
    let project = Project::new();
    let panel = |rule: u8, button: u8| {
        let level = |x, y| match (x, y) {
            (_, 21) => rule,
            (20.., 50..) => button,
            _ => 245,
        };
        image::GrayImage::from_fn(128, 96, |x, y| [level(x, y)].into())
    };
    panel(200, 120).save(project.path("good.png")).unwrap();
    for (image, code) in [(panel(245, 120), 1), (panel(200, 128), 1), (panel(200, 120), 0)] {
        image.save(project.path("bad.jpg")).unwrap();
        project.run("triage bad.jpg --reference good.png").exits(code);
    }
}

#[test]
fn a_sprite_that_moved_over_a_still_background_is_an_offset_and_a_bar_that_shrank_is_not() {
    let project = Project::new();
    let scene = |name: &str, (left, top): (u32, u32), bar: u32| {
        let mut image = picture();
        let disc = (0..16u32)
            .flat_map(|x| (0..16u32).map(move |y| (x, y)))
            .filter(|(x, y)| x.abs_diff(8).pow(2) + y.abs_diff(8).pow(2) < 50);
        disc.for_each(|(x, y)| image[(left + x, top + y)] = [255, 15 * x as u8, 15 * y as u8, 255].into());
        imageops::replace(&mut image, &RgbaImage::from_pixel(60, 20, [0, 0, 0, 255].into()), 0, 0);
        imageops::replace(&mut image, &RgbaImage::from_pixel(bar, 6, [255, 0, 0, 255].into()), 4, 4);
        image.save(project.path(name)).unwrap();
    };
    scene("good.png", (70, 60), 40);
    for (at, bar, wanted) in [
        ((71, 60), 40, json!({ "cause": "offset", "dx": 1.0, "dy": 0.0 })),
        ((75, 57), 40, json!({ "cause": "offset", "dx": 5.0, "dy": -3.0 })),
        ((30, 80), 40, json!({ "cause": "offset", "dx": -40.0, "dy": 20.0 })),
        ((70, 60), 30, json!({ "cause": "unexplained" })),
        ((70, 60), 0, json!({ "cause": "unexplained" })),
    ] {
        scene("bad.png", at, bar);
        assert_has(&project.json("triage bad.png --reference good.png")["findings"][0], wanted);
    }
}

#[test]
fn pictures_of_opposite_shapes_are_unexplained() {
    // Stretched to one width, the tall one would be 8,000 × 8,000,000 pixels.
    let (project, good) = (Project::new(), picture());
    RgbaImage::from_fn(8, 8000, |x, y| good[(x, y % 120)]).save(project.path("tall.png")).unwrap();
    RgbaImage::from_fn(8000, 8, |x, y| good[(x % 160, 60 + y)]).save(project.path("wide.png")).unwrap();
    project.run("triage tall.png --reference wide.png").exits(1).says("no crop or scale brings them together");
}

#[test]
fn new_content_is_unexplained() {
    let (project, mut image) = (pictures(), picture());
    imageops::replace(&mut image, &RgbaImage::from_pixel(20, 14, [250, 9, 130, 255].into()), 30, 40);
    image.save(project.path("new.png")).unwrap();
    assert_has(
        &project.json("triage new.png --reference good.png")["findings"][0],
        json!({ "cause": "unexplained", "rect": [30, 40, 20, 14] }),
    );
}

#[test]
fn before_and_after_are_weighed_and_a_starter_case_fails() {
    let project = pictures();
    project.run("triage good.png --before seam.png --reference good.png").exits(0).says("verdict: fixed");
    project
        .run("triage seam.png --before good.png --reference good.png")
        .exits(1)
        .says("made worse")
        .says("look swapped");
    project.run("triage seam.png --starter --out bug").exits(1);
    assert!(project.text("bug/report.md").contains("seam at column 47"));
    project.run("run bug/case.toml").exits(1).says("no-seam");
    project.write("bug/frame.png", project.read("good.png"));
    project.run("run bug/case.toml").exits(0);
}

#[test]
fn before_may_be_a_git_revision() {
    let project = Project::with(&[("cases/a.toml", crate::project::RECT)]);
    project.run("bless").exits(0);
    for arguments in ["init -q", "add golden", "-c user.name=test -c user.email=test@example.invalid commit -qm first"]
    {
        assert!(
            std::process::Command::new("git")
                .args(arguments.split(' '))
                .current_dir(project.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    project.write("cases/a.toml", crate::project::RECT.replace("x = 2", "x = 3"));
    project.run("bless").exits(0);
    project.run("triage cases/a.toml --before HEAD").says("Before 6, After 0");
    project.run("triage cases/a.toml --before nowhere").exits(2).says("neither a file nor a git revision");
}

#[test]
fn compare_counts_the_same_streamed_or_whole_and_walks_folders() {
    let project = Project::with(&[("a/note.txt", ""), ("b/note.txt", "")]);
    let mut image = imageops::resize(&picture(), 1280, 960, imageops::Nearest);
    ["a/x.png", "a/only.png"].iter().for_each(|name| image.save(project.path(name)).unwrap());
    (100..900).for_each(|y| image[(700, y)].0[0] ^= 128);
    image.save(project.path("b/x.png")).unwrap();
    for flags in ["", " --out out"] {
        let compared = project.json(&format!("compare a/x.png b/x.png{flags}"));
        assert_has(&compared, json!({ "differing": 800, "max_difference": 128 }));
        assert_has(&compared["findings"][0], json!({ "cause": "seam", "at": 700, "from": 100, "to": 899 }));
    }
    project.run("compare a b").exits(1).says("only.png is not in b").says("0 of 2");
    project.run("compare a a").exits(0);
}
