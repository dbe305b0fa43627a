//! Reading values off a frame: `inspect` of a picture, and `suggest`.

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::{Project, case};

/// A 40 × 30 blue frame with an orange box from (8, 4) to (19, 13).
fn with_picture() -> Project {
    let project = Project::with_case("image = 'out/shot.png'\ngolden = 'off'");
    let picture = RgbImage::from_fn(40, 30, |x, y| {
        let is_box = (8..20).contains(&x) && (4..14).contains(&y);
        Rgb(if is_box {
            [240, 160, 32]
        } else {
            [32, 96, 192]
        })
    });
    project.save("out/shot.png", picture);
    project
}

fn paste_suggestions(project: &Project) -> String {
    let suggested = project.run("suggest cases/a.toml").exits(0).stdout;
    project.write("cases/a.toml", project.text("cases/a.toml") + &suggested);
    suggested
}

#[test]
fn a_picture_and_a_foreign_frame_show_their_pixels_and_runs() {
    let project = with_picture();
    for subject in ["out/shot.png", "cases/a.toml"] {
        project
            .run(&format!("inspect {subject}"))
            .exits(0)
            .says("40 × 30, in 2 colours")
            .says("120 pixels");
        project
            .run(&format!("inspect {subject} --pixel 8,4"))
            .exits(0)
            .says("#f0a020");
        project
            .run(&format!("inspect {subject} --column 19"))
            .exits(0)
            .says("y 4 to 13");

        let found = project
            .run_json(&format!("inspect {subject} --row 13"))
            .exits(0)
            .json();
        assert_eq!(
            found["lines"][0]["runs"][1],
            json!({ "first": 8, "last": 19, "color": [240, 160, 32, 255] })
        );
        project
            .run(&format!("inspect {subject} --row 30"))
            .exits(2)
            .says("rows from 0 to 29");
        project
            .run(&format!("inspect {subject} --pixel 40,0"))
            .exits(2);
    }
    project
        .run("inspect out/missing.png")
        .exits(2)
        .says("cannot read");
}

#[test]
fn what_is_suggested_for_a_foreign_frame_holds_and_satisfies_the_audit() {
    let project = with_picture();
    project.run("run").exits(2).says("checks nothing");

    let suggested = paste_suggestions(&project);
    for keys in [
        "equals = [8, 4, 12, 10]",
        "columns = [[8, 19]]",
        "rows = [[4, 13]]",
    ] {
        assert!(suggested.contains(keys), "{suggested}");
    }
    assert_eq!(
        project.run("suggest out/shot.png").exits(0).stdout,
        suggested
    );
    project.run("run").exits(0);
    project.run("audit").exits(0);
}

#[test]
fn a_frame_with_no_flat_colour_gets_pixels() {
    let project = with_picture();
    project.save(
        "out/shot.png",
        RgbImage::from_fn(40, 30, |x, y| {
            Rgb([(x * 37) as u8, (y * 53) as u8, (x * y) as u8])
        }),
    );
    assert!(paste_suggestions(&project).contains("kind = \"pixel\""));
    project.run("audit").exits(0);
}

#[test]
fn suggestions_hold_on_every_adapter_and_over_frames_and_sweeps() {
    let draws = "
        params.y = 2
        sweep.y = [2, 3]
        frames.count = 3
        draw = [
            { kind = 'rect', rect = ['frame + 1', 12, 9.3, 8], color = '#c8643280', rotate = 10 },
            { kind = 'rect', rect = [20, 'y', 6, 6], color = 'lime' },
        ]";
    let project = Project::with_case(&case([32, 24], draws));
    let suggested = paste_suggestions(&project);
    assert!(
        suggested.contains("frame = 2") && suggested.contains("over the whole sweep"),
        "{suggested}"
    );
    for adapter in project.adapters() {
        project.run(&format!("run --adapter {adapter}")).exits(0);
    }
}
