//! A renderer that fills the folder.

use super::{BLUE, DECLARED, FOLDERS, RED};
use crate::support::{Project, verdicts};

/// Its script copies pictures from `art`, with their times, into the folder that it is given.
fn filled_by(script: &str) -> Project {
    let config = format!(
        "{DECLARED}renderer = 'e'\n[renderer.e]\ncommand = ['sh', 'draw.sh', '{{output}}']"
    );
    let project = Project::with(&[("rendercheck.toml", &config), ("draw.sh", script)]);
    project.paint("art/a.png", RED);
    project.paint("art/b.png", BLUE);
    project
}

const BOTH: &str = "echo x >> runs; cp -p art/a.png art/b.png \"$1\"";
const ONLY_A: &str = "cp -p art/a.png \"$1\"";

#[test]
fn a_frame_from_an_earlier_run_never_counts() {
    let project = filled_by(BOTH);
    project.run("bless").exits(0);
    project.run("run").exits(0).says("2 passed");
    assert_eq!(project.text("runs"), "x\nx\n");

    project.write("draw.sh", ONLY_A);
    for command in ["run", &format!("run {FOLDERS}")] {
        let results = project
            .run_json(command)
            .exits(1)
            .says("left from an earlier run")
            .json();
        assert_eq!(verdicts(&results), ["a pass", "b fail"]);
    }

    project.run("bless --prune").exits(0);
    project
        .run("run")
        .exits(0)
        .says("1 passed")
        .says("not checked: out/b.png");
    assert!(project.has("out/b.png") && !project.has("snaps/b.png"));
}

#[test]
fn a_renderer_that_fails_or_draws_nothing_checks_and_prunes_nothing() {
    let project = filled_by(BOTH);
    project.run("bless").exits(0);

    let faults = [
        (
            format!("{ONLY_A}; echo out of memory; exit 3"),
            "out of memory",
        ),
        ("true".to_owned(), "wrote no frame"),
        ("sleep 30".to_owned(), "timed out"),
    ];
    for (script, complaint) in faults {
        project.write("draw.sh", script);
        let results = project
            .run_json("run --timeout 1")
            .exits(2)
            .says(complaint)
            .json();
        assert!(verdicts(&results).is_empty());
        project.run("bless --prune --timeout 1").exits(2);
        assert_eq!(project.count_entries("snaps"), 2);
    }
}

#[test]
fn a_watch_fills_the_folder_again_only_when_the_script_changes() {
    let project = filled_by(BOTH);
    project.run("bless").exits(0);
    let watch = project.watch("");

    project.write("draw.sh", format!("echo x >> runs; {ONLY_A}"));
    watch.comes_to(1);
    project.remove("snaps/b.png");
    watch.comes_to(0);
    assert_eq!(project.text("runs"), "x\nx\nx\n");
}
