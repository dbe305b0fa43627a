//! What git adds: `history`, `run --bisect`, and a golden that two branches have blessed.

use std::process::Command;

use image::{Rgb, RgbImage};

use crate::support::{Project, RECT, Said, rect_at};

const FOLDERS: &str = "--images out --goldens snaps";

/// Arguments are split at spaces.
fn git(project: &Project, arguments: &str) -> Said {
    let mut command = Command::new("git");
    command.current_dir(project.path(""));
    command.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    Said::by(command.args(arguments.split(' ')))
}

fn repository() -> Project {
    let project = Project::with(&[(".gitignore", "reports\nout\n")]);
    git(&project, "init --initial-branch main").exits(0);
    project
}

fn commit(project: &Project, subject: &str) {
    git(project, "add --all").exits(0);
    git(project, &format!("commit --message {subject}")).exits(0);
}

#[test]
fn each_commit_of_a_golden_has_its_diagnosis_through_a_rename() {
    let project = repository();
    project.write("cases/old.toml", RECT);
    project.run("bless").exits(0);
    commit(&project, "first");
    project.write("cases/old.toml", rect_at(5));
    project.run("bless --reason wider-margin").exits(0);
    commit(&project, "moves");
    project.write("unrelated", "");
    commit(&project, "unrelated");
    for (old, new) in [
        ("cases/old.toml", "cases/a.toml"),
        ("golden/old.png", "golden/a.png"),
        ("golden/old.toml", "golden/a.toml"),
    ] {
        project.rename(old, new);
    }
    commit(&project, "renames");
    project.edit("cases/a.toml", "'red'", "'lime'");
    project.run("bless").exits(0);

    let history = project.run_json("history a").exits(0).json();
    let commits = history["commits"].as_array().unwrap();
    let subjects: Vec<_> = commits
        .iter()
        .map(|commit| commit["subject"].as_str())
        .collect();
    assert_eq!(
        subjects,
        [None, Some("renames"), Some("moves"), Some("first")]
    );
    assert_eq!(
        commits[1]["summary"],
        "renamed from golden/old.png; the same pixels"
    );
    assert_eq!(commits[2]["findings"][0]["cause"], "offset");
    assert_eq!(commits[2]["findings"][0]["dx"], 3.0);
    assert_eq!(commits[2]["reason"], "wider-margin");

    let strip = project.image("reports/history/a.png");
    for color in [[255, 0, 0, 255], [0, 255, 0, 255]] {
        assert!(strip.pixels().any(|pixel| pixel.0 == color));
    }
    project
        .run("history golden/a.png --limit 1")
        .exits(0)
        .says("--limit")
        .never_says("moves");
    project
        .run("history a -o golden/a.png")
        .exits(2)
        .says("left as it is");
}

#[test]
fn a_golden_with_no_history_is_an_error() {
    let project = Project::with_case(RECT);
    project.run("history a").exits(2);
    git(&project, "init").exits(0);
    commit(&project, "case");
    project
        .run("history a")
        .exits(2)
        .says("no commit has golden/a.png");
}

#[test]
fn bisect_skips_what_could_not_be_checked() {
    let project = Project::with_case(RECT);
    project.run("bless").exits(0);
    let states = [
        (RECT.to_owned(), 0),
        (rect_at(3), 1),
        ("size = ".to_owned(), 125),
        ("renderer = 'not built'".to_owned(), 125),
        (format!("skip = 'not yet'\n{RECT}"), 125),
    ];
    for (case, code) in states {
        project.write("cases/a.toml", case);
        project.run("run --bisect").exits(code);
    }
    project.write("cases/a.toml", RECT);
    project.write("cases/unblessed.toml", RECT);
    project.run("run --bisect").exits(125);
    project.write("cases/a.toml", rect_at(3));
    project.run("run --bisect").exits(1);

    for arguments in ["cases/none.toml", "--junit cases/a.toml", "--no-such-flag"] {
        project.run(&format!("run --bisect {arguments}")).exits(125);
    }
}

/// A grey frame with a 6 × 6 box of each colour at its column.
fn draw(project: &Project, boxes: &[(u32, [u8; 3])]) {
    let picture = RgbImage::from_fn(48, 16, |x, y| {
        let on_top = boxes
            .iter()
            .rfind(|(left, _)| (*left..left + 6).contains(&x) && (5..11).contains(&y));
        Rgb(on_top.map_or([90; 3], |(_, color)| *color))
    });
    project.save("out/a.png", picture);
}

const RED_BOX: (u32, [u8; 3]) = (4, [255, 0, 0]);
const BLUE_BOX: (u32, [u8; 3]) = (36, [0, 0, 255]);

/// `main` has blessed the red box, and `feature` the other. Merging them has stopped.
fn in_conflict(other_box: (u32, [u8; 3])) -> Project {
    let project = repository();
    let bless = |boxes: &[_]| {
        draw(&project, boxes);
        project.run(&format!("bless {FOLDERS}")).exits(0);
        commit(&project, "bless");
    };
    bless(&[]);
    git(&project, "checkout -b feature").exits(0);
    bless(&[other_box]);
    git(&project, "checkout main").exits(0);
    bless(&[RED_BOX]);
    git(&project, "merge feature").exits(1);
    project
}

#[test]
fn a_failure_says_what_each_branch_changed_at_every_stage_of_a_merge() {
    let project = in_conflict(BLUE_BOX);
    let run = || project.run(&format!("run {FOLDERS}")).exits(1);

    draw(&project, &[RED_BOX, BLUE_BOX]);
    run()
        .says("main: ")
        .says("feature: ")
        .says("the frame is just both changes together");
    assert!(project.has("reports/a/branches.png"));
    git(&project, "add --all").exits(0);
    run().says("the frame is just both changes together");
    commit(&project, "merge");
    // The merge kept one side, and the other's bless is part of the story all the same.
    let history = project.run_json("history snaps/a.png").exits(0).json();
    assert_eq!(history["commits"].as_array().unwrap().len(), 4);
    run().says("the frame is just both changes together");

    draw(&project, &[RED_BOX, BLUE_BOX, (20, [0, 255, 0])]);
    run().says("the frame is not just both changes together");
    draw(&project, &[BLUE_BOX]);
    run().says("the golden of feature alone");

    // Once it is blessed again, the branches have no more to do with it.
    draw(&project, &[RED_BOX, BLUE_BOX]);
    project.run(&format!("bless {FOLDERS}")).exits(0);
    draw(&project, &[]);
    run().never_says("two branches");
}

#[test]
fn where_the_changes_overlap_nothing_is_vouched_for() {
    let overlapping = (8, [0, 0, 255]);
    let project = in_conflict(overlapping);
    draw(&project, &[RED_BOX, overlapping]);
    // Columns 8 and 9, of 6 rows.
    project
        .run(&format!("run {FOLDERS}"))
        .exits(1)
        .says("look at where they overlap, 12 pixels");
}

#[test]
fn a_change_that_acts_on_the_other_is_not_called_a_further_fault() {
    // One branch's box is red and the other's lies 2 px further right. Together they may well give a red one there.
    let project = in_conflict((6, [0, 0, 255]));
    draw(&project, &[(6, RED_BOX.1)]);
    project
        .run(&format!("run {FOLDERS}"))
        .exits(1)
        .says("cannot be told")
        .never_says("besides them");
}
