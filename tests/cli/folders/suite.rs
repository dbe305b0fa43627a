//! Running, blessing and reviewing a folder.

use std::fs;
use std::time::{Duration, SystemTime};

use super::{BLUE, DECLARED, FOLDERS, GREY, RED, one_of_each};
use crate::support::{Project, RECT, verdicts};

#[test]
fn new_changed_and_vanished_frames_fail_by_name() {
    let project = one_of_each();
    // It belongs to another tool, and is no case.
    project.write("pyproject.toml", "[tool]");
    let results = project
        .run_json(&format!("run {FOLDERS} --junit junit.xml"))
        .exits(1)
        .json();
    assert_eq!(
        verdicts(&results),
        ["gone fail", "new fail", "same pass", "ui/changed fail"]
    );
    assert!(
        !results["cases"][3]["findings"]
            .as_array()
            .unwrap()
            .is_empty()
    );

    for name in ["gone", "new", "ui/changed"] {
        assert!(
            project.has(&format!("reports/{name}/triptych.png")),
            "{name}"
        );
    }
    assert_eq!(project.text("junit.xml").matches("<failure").count(), 3);
    project
        .run(&format!("run {FOLDERS}"))
        .says("FAIL gone: its frame has vanished")
        .says(&format!("rendercheck bless {FOLDERS} --prune"));
}

#[test]
fn a_bless_copies_frames_and_only_prunes_when_asked() {
    let project = one_of_each();
    project.write("snaps/notes.svg", "<svg/>");
    project
        .run(&format!("bless {FOLDERS} --prune --dry-run"))
        .exits(0)
        .says("Would prune");
    assert!(project.has("snaps/gone.png") && !project.has("snaps/new.png"));

    project
        .run(&format!("bless {FOLDERS}"))
        .exits(0)
        .says("--prune");
    assert_eq!(project.read("snaps/new.png"), project.read("out/new.png"));
    project
        .run(&format!("run {FOLDERS}"))
        .exits(1)
        .says("3 passed; 1 failed");

    project.run(&format!("bless {FOLDERS} --prune")).exits(0);
    project.run(&format!("run {FOLDERS}")).exits(0);
    // Two goldens, a folder and the user's own file: no sidecar, and nothing else gone.
    assert_eq!(project.count_entries("snaps"), 4);
    assert!(project.has("snaps/notes.svg"));
}

#[test]
fn a_review_needs_no_flags_and_can_remove_a_vanished_frame() {
    let project = one_of_each();
    project.run(&format!("run {FOLDERS}")).exits(1);
    project
        .run_typing("review", "r\nr\nr\n")
        .exits(1)
        .says("3 rejected");
    assert!(project.has("snaps/gone.png"));

    project
        .run_typing("review", "a\na\na\n")
        .exits(0)
        .says("Removed snaps/gone.png");
    project
        .run(&format!("run {FOLDERS}"))
        .exits(0)
        .says("3 passed");
}

#[test]
fn a_report_from_ci_is_blessed_where_there_are_no_frames() {
    for flags in ["", FOLDERS] {
        let project = one_of_each();
        project.run(&format!("run {FOLDERS}")).exits(1);
        project.rename("reports", "from-ci");
        project.rename("out", "away");

        let bless = format!("bless --from from-ci {flags}");
        project.run(bless.trim_end()).exits(0);
        assert_eq!(
            project.image("snaps/ui/changed.png"),
            project.image("away/ui/changed.png")
        );
        assert!(project.has("snaps/gone.png"));

        project
            .run(&format!("{} --prune", bless.trim_end()))
            .exits(0);
        project
            .run("run --images away --goldens snaps")
            .exits(0)
            .says("3 passed");
    }
}

#[test]
fn a_report_alone_cannot_lead_a_bless_out_of_the_suite() {
    let project = one_of_each();
    project.run(&format!("run {FOLDERS}")).exits(1);
    project.edit(
        "reports/results.json",
        "\"goldens\":\"snaps\"",
        "\"goldens\":\".git\"",
    );
    project
        .run("bless --from reports")
        .exits(2)
        .says("--goldens");
    project.run_typing("review", "a\na\na\n").says("refused");
    assert!(!project.has(".git"));
}

#[test]
fn the_suggested_bless_accepts_no_more_than_the_run_showed() {
    let project = one_of_each();
    project.paint("out/ui/new.png", GREY);
    let said = project.run(&format!("run {FOLDERS} --filter ui/")).exits(1);
    let (_, bless) = said
        .text
        .trim_end()
        .split_once("all at once: rendercheck ")
        .unwrap();
    project.run(bless).exits(0).says("Wrote 2 goldens");
    assert!(!project.has("snaps/new.png") && project.has("snaps/gone.png"));
}

#[test]
fn pruning_is_not_suggested_where_no_name_matches() {
    let project = Project::new();
    project.paint("out/a-received.png", RED);
    project.paint("snaps/a.png", RED);
    project
        .run(&format!("run {FOLDERS}"))
        .exits(1)
        .says("check both folders")
        .never_says("--prune");
}

#[test]
fn a_review_refuses_what_has_been_drawn_anew_since_the_run() {
    let project = one_of_each();
    project.run(&format!("run {FOLDERS}")).exits(1);
    let later = SystemTime::now() + Duration::from_secs(5);
    for (name, color) in [
        ("out/gone.png", RED),
        ("out/ui/changed.png", GREY),
        ("out/new.png", GREY),
    ] {
        project.paint(name, color);
        fs::File::options()
            .write(true)
            .open(project.path(name))
            .unwrap()
            .set_modified(later)
            .unwrap();
    }
    project
        .run_typing("review", "a\na\na\n")
        .exits(2)
        .says("1 accepted, 0 rejected, 2 refused");
    assert!(project.has("snaps/gone.png"));

    // CI's frames are accepted, whatever this machine draws.
    project.rename("reports", "from-ci");
    project.run("bless --from from-ci").exits(0);
    assert_eq!(
        project.image("snaps/ui/changed.png")[(0, 0)].0,
        [0, 0, 255, 255]
    );
}

#[test]
fn an_exclusion_may_name_a_folder_and_adds_to_the_configurations() {
    let project = Project::with(&[(
        "rendercheck.toml",
        &format!("{DECLARED}exclude = '*.old.png'"),
    )]);
    for name in [
        "out/a",
        "snaps/a",
        "snaps/a.old",
        "snaps/ui/__diff_output__/a",
    ] {
        project.paint(&format!("{name}.png"), RED);
    }
    project.run("run").exits(1);
    project
        .run(&format!("run {FOLDERS} --exclude __diff_output__/"))
        .exits(0);

    project.remove("rendercheck.toml");
    project
        .run("init")
        .exits(0)
        .says("1 golden in snaps")
        .says("--exclude '*.old.png' --exclude __diff_output__");
}

#[test]
fn shards_of_a_folder_merge_into_one_report() {
    let project = one_of_each();
    for shard in 1..=3 {
        project.run(&format!("run {FOLDERS} --shard {shard}/3"));
        project.rename("reports", &format!("shard-{shard}"));
    }
    let merged = project
        .run_json("merge shard-1 shard-2 shard-3")
        .exits(1)
        .json();
    assert_eq!(
        verdicts(&merged),
        ["gone fail", "new fail", "same pass", "ui/changed fail"]
    );
    project.run("bless --from reports --prune").exits(0);
    project.run(&format!("run {FOLDERS}")).exits(0);
}

#[test]
fn a_folder_with_no_frame_is_an_error_and_prunes_nothing() {
    let project = Project::with(&[("out/log.txt", "nothing drawn")]);
    project.paint("snaps/a.png", RED);
    project
        .run(&format!("run {FOLDERS}"))
        .exits(2)
        .says("there is no frame in out");
    project.run(&format!("bless {FOLDERS} --prune")).exits(2);
    project
        .run("run --images nowhere --goldens snaps")
        .exits(2)
        .says("does not exist");
    project
        .run("run --images snaps --goldens snaps")
        .exits(2)
        .says("every frame would pass");
    project
        .run("bless --images out --goldens . --prune")
        .exits(2)
        .says("a folder of their own");
    assert!(project.has("snaps/a.png"));
}

#[test]
fn a_run_that_cannot_start_leaves_nothing_green() {
    let project = Project::new();
    project.paint("out/a.png", RED);
    project.paint("snaps/a.png", RED);
    for mistake in ["--pixels many", "--flip 0.5", "--exclude ["] {
        project.run(&format!("run {FOLDERS}")).exits(0);
        project.run(&format!("run {FOLDERS} {mistake}")).exits(2);
        assert!(
            verdicts(&project.read_json("reports/results.json")).is_empty(),
            "{mistake}"
        );
    }
}

#[test]
fn goldens_keep_the_format_of_their_frames() {
    let project = Project::new();
    project.paint("out/a.v2.bmp", RED);
    project.paint("snaps/a.v2.tga", RED);
    project
        .run(&format!("run {FOLDERS}"))
        .exits(0)
        .says("PASS a.v2");

    project.paint("out/a.v2.bmp", BLUE);
    project.run(&format!("bless {FOLDERS}")).exits(0);
    assert_eq!(project.read("snaps/a.v2.bmp"), project.read("out/a.v2.bmp"));
    assert_eq!(project.count_entries("snaps"), 1);

    project.paint("out/a.v2.png", BLUE);
    project
        .run(&format!("run {FOLDERS}"))
        .exits(2)
        .says("have the same name");
}

#[test]
fn no_file_in_the_folder_is_passed_over_in_silence() {
    let project = Project::with(&[("out/video.webm", "\0\0"), ("out/hdr.exr", "v/1")]);
    project.paint("out/a.png", RED);
    project.paint("out/a.diff.png", BLUE);
    project.paint("snaps/a.png", RED);
    let results = project
        .run_json(&format!("run {FOLDERS}"))
        .exits(2)
        .says("video.webm")
        .json();
    assert_eq!(verdicts(&results), ["a pass", "a.diff fail", "hdr error"]);

    project
        .run(&format!(
            "run {FOLDERS} --exclude *.exr --exclude *.diff.png"
        ))
        .exits(0);
}

#[test]
fn folders_and_cases_share_a_run_and_a_path_picks_among_them() {
    let project = one_of_each();
    let second = "[[images]]\nfolder = 'gl'\ngoldens = 'golden/gl'\n";
    project.write(
        "rendercheck.toml",
        format!("golden = 'portable'\n{DECLARED}{second}"),
    );
    project.write("cases/box.toml", RECT);
    project.paint("gl/same.png", GREY);
    project.run("run").exits(2).says("`prefix`");

    project.edit(
        "rendercheck.toml",
        "folder = 'gl'",
        "folder = 'gl'\nprefix = 'gl'",
    );
    let results = project
        .run_json("run out/ui snaps/gone.png gl/same.png")
        .exits(1)
        .json();
    assert_eq!(
        verdicts(&results),
        ["gone fail", "ui/changed fail", "gl/same fail"]
    );

    project.run("bless --prune --force").exits(0);
    assert!(project.has("golden/gl/same.png") && project.has("golden/box.toml"));
    project
        .run("run")
        .exits(0)
        .says("5 passed")
        .never_says("Orphan")
        .never_says("Note");
}

#[test]
fn a_case_beside_the_configuration_is_not_dropped_in_silence() {
    let project = one_of_each();
    project.write("rendercheck.toml", DECLARED);
    project.write("pyproject.toml", "[tool]");
    project.run("run out/same.png").exits(0);
    project.run("run").exits(1).never_says("is not read");

    project.write("ui/box.toml", RECT);
    project.run("run").exits(1).says("ui/box.toml is not read");
}

#[test]
fn init_offers_the_folders_that_it_finds() {
    let project = Project::new();
    for folder in ["tests/__snapshots__", "build/frames", "build/diff"] {
        project.paint(&format!("{folder}/ui/a.png"), RED);
    }
    project.paint("assets/logo.png", BLUE);
    project
        .run("init")
        .exits(0)
        .says("rendercheck run --images build/frames --goldens tests/__snapshots__");

    project.remove("rendercheck.toml");
    fs::remove_dir_all(project.path("cases")).unwrap();
    project
        .run("init --images build/frames --goldens tests/__snapshots__")
        .exits(0);
    assert_eq!(
        verdicts(&project.run_json("run").exits(0).json()),
        ["ui/a pass"]
    );
}

#[test]
fn a_watch_follows_frames_that_come_and_go_and_a_folder_that_is_made_again() {
    let project = Project::new();
    for folder in ["out", "snaps"] {
        project.paint(&format!("{folder}/a.png"), RED);
        project.paint(&format!("{folder}/ui/b.png"), RED);
    }
    let watch = project.watch(FOLDERS);
    project.paint("out/ui/b.png", BLUE);
    watch.comes_to(1);
    assert_eq!(watch.log().matches("PASS a").count(), 1);

    project.remove("out/a.png");
    watch.comes_to(2);

    fs::remove_dir_all(project.path("out")).unwrap();
    watch.comes_to(1);
    project.paint("out/a.png", RED);
    project.paint("out/ui/b.png", RED);
    watch.comes_to(0);
}
