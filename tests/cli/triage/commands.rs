//! What `triage` and `compare` take, and what they write.

use std::process::Command;

use image::imageops;
use serde_json::json;

use super::findings::assert_has;
use super::pictures::{picture, with_pictures};
use crate::support::{Project, RECT, rect_at};

#[test]
fn before_and_after_are_weighed_and_a_starter_case_fails() {
    let project = with_pictures();
    project
        .run("triage good.png --before seam.png --reference good.png")
        .exits(0)
        .says("verdict: fixed");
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

/// Arguments are split at spaces.
#[track_caller]
fn git(project: &Project, arguments: &str) {
    let status = Command::new("git")
        .args(["-c", "user.name=test"])
        .args(["-c", "user.email=test@example.invalid"])
        .args(arguments.split(' '))
        .current_dir(project.path(""))
        .status()
        .unwrap();
    assert!(status.success());
}

#[test]
fn before_may_be_a_git_revision() {
    let project = Project::with_case(RECT);
    project.run("bless").exits(0);
    git(&project, "init -q");
    git(&project, "add golden");
    git(&project, "commit -qm first");

    project.write("cases/a.toml", rect_at(3));
    project.run("bless").exits(0);

    project
        .run("triage cases/a.toml --before HEAD")
        .exits(0)
        .says("Before 6, After 0");
    project
        .run("triage cases/a.toml --before nowhere")
        .exits(2)
        .says("neither a file nor a git revision");
}

#[test]
fn compare_counts_the_same_streamed_or_whole_and_walks_folders() {
    let project = Project::with(&[("a/note.txt", ""), ("b/note.txt", "")]);
    let mut image = imageops::resize(&picture(), 1280, 960, imageops::Nearest);
    project.save("a/x.png", image.clone());
    project.save("a/only.png", image.clone());

    for y in 100..900 {
        image[(700, y)][0] ^= 128;
    }
    project.save("b/x.png", image);

    for arguments in [
        "compare a/x.png b/x.png",
        "compare a/x.png b/x.png --out out",
    ] {
        let compared = project.run_json(arguments).exits(1).json();
        assert_has(
            &compared,
            json!({ "differing": 800, "max_difference": 128 }),
        );
        assert_has(
            &compared["findings"][0],
            json!({ "cause": "seam", "at": 700, "from": 100, "to": 899 }),
        );
    }

    project
        .run("compare a b")
        .exits(1)
        .says("only.png is not in b")
        .says("0 of 2");
    project.run("compare a a").exits(0);
}
