//! The verdict alone, and the verdict before the diagnosis.

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::{Project, RECT, rect_at};

/// Large enough to be compared as it is read.
fn large_with_square_at(left: u32) -> RgbImage {
    RgbImage::from_fn(1280, 900, |x, y| {
        let is_inside = (left..left + 40).contains(&x) && (800..830).contains(&y);
        Rgb(if is_inside {
            [250, 200, 10]
        } else {
            [10, 20, 30]
        })
    })
}

fn large_pair() -> Project {
    let project = Project::new();
    project.save("goldens/a.png", large_with_square_at(100));
    project.save("frames/a.png", large_with_square_at(102));
    project
}

#[test]
fn compare_without_a_diagnosis_has_every_figure_and_no_finding() {
    let project = large_pair();
    // Two columns of 30 rows at each end of the square.
    let figures = json!([120, 240, [100, 800, 42, 30]]);

    for flags in ["", " --out out", " --channel 1"] {
        let arguments = format!("compare goldens/a.png frames/a.png{flags}");
        let mut diagnosed = project.run_json(&arguments).exits(1).json();
        let found = ["differing", "max_difference", "bounds"].map(|key| &diagnosed[key]);
        assert_eq!(json!(found), figures);
        assert_eq!(diagnosed["findings"][0]["cause"], "offset");

        diagnosed["findings"] = json!([]);
        let alone = project.run_json(&format!("{arguments} --no-diagnosis"));
        assert_eq!(alone.exits(1).json(), diagnosed);
    }

    project
        .run("compare goldens frames --no-diagnosis")
        .exits(1)
        .never_says("cause");
    project
        .run("compare goldens/a.png goldens/a.png --no-diagnosis")
        .exits(0);
}

#[test]
fn a_large_picture_that_is_cut_short_is_an_error_however_it_is_compared() {
    let project = large_pair();
    let whole = project.read("goldens/a.png");
    project.write("cut.png", &whole[..whole.len() - 100]);
    for flags in ["", " --no-diagnosis"] {
        let said = project.run(&format!("compare goldens/a.png cut.png{flags}"));
        said.exits(2).says("cut short");
    }
}

/// Whatever stops the work after the verdict shows that the verdict was out already.
#[test]
fn compare_prints_its_verdict_first() {
    let project = large_pair();
    project.write("out/triptych.png", "the user's own");
    let said = project.run("compare goldens/a.png frames/a.png --out out");
    said.exits(2)
        .says_times("120 pixels in [100, 800, 42, 30]", 1);
}

#[test]
fn a_run_tells_of_a_large_frame_before_it_diagnoses_it() {
    let said = large_pair()
        .run("run --images frames --goldens goldens")
        .exits(1);
    let verdict = said
        .stdout
        .find("Diagnosing a: differs from the golden: 120 pixels");
    let cause = said.stdout.find("moved by");
    assert!(verdict.unwrap() < cause.unwrap(), "{}", said.text);
}

#[test]
fn a_run_without_a_diagnosis_can_still_be_reviewed_case_by_case() {
    let project = Project::with(&[("cases/a.toml", RECT), ("cases/b.toml", RECT)]);
    project.run("bless").exits(0);
    for name in ["cases/a.toml", "cases/b.toml"] {
        project.write(name, rect_at(3));
    }

    let results = project
        .run_json("run --no-diagnosis --timings")
        .exits(1)
        .json();
    let case = &results["cases"][0];
    assert_eq!(case["findings"], json!([]));
    assert_eq!(case["checks"][0]["measured"]["differing"], 6);
    assert_eq!(case["evidence"]["undiagnosed"], true);
    assert!(!results["timings"].to_string().contains("diagnose"));
    assert!(project.has("reports/a/triptych.png"));

    // Nothing is known to be alike in them, so `A` does not accept both.
    project.run_typing("review", "A\nq\n");
    project.run("run cases/b.toml").exits(1);

    project
        .run("run --no-diagnosis")
        .exits(1)
        .says("no cause was looked for");
    project.run("bless --from reports").exits(0);
    project.run("run --no-diagnosis").exits(0);
}
