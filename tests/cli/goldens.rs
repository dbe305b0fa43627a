//! Blessing, comparing, pruning and reviewing.

use std::io::Write;

use crate::project::{Project, RECT};

fn blessed() -> Project {
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("bless --reason first").exits(0);
    project
}

#[test]
fn a_golden_is_missing_then_blessed_then_explains_a_change() {
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("run").exits(1).says("there is no golden").says("rendercheck bless cases/a.toml");
    project.run("bless --dry-run").exits(0).says("Would bless");
    assert!(!project.path("golden").exists());
    project.run("bless --reason first").exits(0);
    assert_eq!(project.image("golden/a.png").pixels().filter(|pixel| pixel.0 == [255, 0, 0, 255]).count(), 12);
    project.run("bless --reason second").exits(0).says("Wrote 0 goldens");
    assert!(project.text("golden/a.toml").contains("first"));
    project.write("cases/a.toml", RECT.replace("x = 2", "x = 3"));
    let said = project.run("run").exits(1).says("6 pixels in [2, 2, 5, 3], by up to 255 levels").says("or pixels = 6");
    said.says("moved by (+1.00, 0.00) px").says("cases/a.toml changed").says("+   3 | x = 3");
    for (tolerance, code) in [
        ("pixels = 6", 0),
        ("pixels = 5", 1),
        ("ignore = [[2, 2, 5, 3]]", 0),
        ("channel = 255", 2),
        ("ignore = [[0, 0, 16, 8]]", 2),
    ] {
        project.write("cases/a.toml", format!("{}[tolerance]\n{tolerance}", RECT.replace("x = 2", "x = 3")));
        project.run("run").exits(code);
    }
}

#[test]
fn bless_refuses_a_failing_case_unless_forced() {
    let project = Project::with(&[("cases/a.toml", &format!("{RECT}[[expect]]\nkind = 'fill'\ncolor = 'red'"))]);
    project.run("bless").exits(1).says("--force");
    assert!(!project.path("golden/a.png").exists());
    project.run("bless --force").exits(0);
    assert!(project.path("golden/a.png").exists());
}

#[test]
fn prune_spares_every_case_that_exists() {
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("cases/broken.toml", RECT),
        ("cases/old/gone.toml", RECT),
        ("golden/notes.toml", "mine = 1"),
    ]);
    project.run("bless").exits(0);
    project.write("cases/broken.toml", "reference = 'golden/wanted.png'\nsize = [");
    project.write("golden/wanted.png", project.read("golden/a.png"));
    std::fs::remove_file(project.path("cases/old/gone.toml")).unwrap();
    project.run("run --filter a").says("golden/old/gone.png has no case");
    project.run("bless cases/a.toml --prune").exits(0);
    let kept = ["a.png", "broken.png", "broken.toml", "notes.toml", "wanted.png", "old"]
        .map(|name| project.path(&format!("golden/{name}")).exists());
    assert_eq!(kept, [true, true, true, true, true, false]);
}

#[test]
fn perceptual_forgives_a_level_but_not_a_move() {
    let text = format!(
        "golden = 'perceptual'\n{}",
        RECT.replace("'red'", "'$tint'").replace("x = 2", "x = 2\ntint = '#c80000'")
    );
    let project = Project::with(&[("cases/a.toml", &text)]);
    project.run("bless").exits(0);
    project.run("run --set tint=#c90000").exits(0).says("12 pixels forgiven");
    project.run("run --set x=8").exits(1);
    assert_eq!(project.image("reports/a/flip.png").dimensions(), (16, 8));
}

#[test]
fn per_adapter_goldens_are_kept_apart() {
    let project = Project::with(&[("cases/a.toml", &format!("per_adapter = true\n{RECT}"))]);
    project.run("bless --adapter reference --prune").exits(0).says("golden/a@reference.png");
    project.run("run --adapter reference").exits(0);
    project.run("run --adapter auto").exits(1).says("there is no golden");
}

#[test]
fn bless_from_takes_the_saved_frame_and_refuses_a_stale_one() {
    let project = blessed();
    project.write("cases/a.toml", RECT.replace("x = 2", "x = 3"));
    project.run("run").exits(1);
    project.write("cases/a.toml", RECT.replace("x = 2", "x = 4"));
    project.run("bless --from reports").exits(2).says("stale: cases/a.toml has changed");
    project.run("run").exits(1);
    // WARP does not exist off Windows, which shows that nothing is drawn.
    project.run("bless --from reports --adapter warp").exits(0);
    assert_eq!(project.image("golden/a.png"), project.image("reports/a/after.png"));
    project.run("run").exits(0);
}

#[test]
fn review_accepts_a_whole_group_and_leaves_the_rejected() {
    let project = Project::with(&[("cases/a.toml", RECT), ("cases/b.toml", RECT), ("cases/c.toml", RECT)]);
    project.run("bless").exits(0);
    for (name, x) in [("a", "x = 3"), ("b", "x = 3"), ("c", "x = 1")] {
        project.write(&format!("cases/{name}.toml"), RECT.replace("x = 2", x));
    }
    project.run("run").exits(1).says("2 cases moved by (+1.00, 0.00) px");
    let mut review = project
        .command("review")
        .stdin(std::process::Stdio::piped())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    review.stdin.take().unwrap().write_all(b"A\nr\n").unwrap();
    assert_eq!(review.wait().unwrap().code(), Some(1));
    assert_eq!(crate::project::statuses(&project.json("run")), ["pass", "pass", "fail"]);
}

#[test]
fn damaged_goldens_and_sidecars_are_named() {
    let project = blessed();
    let whole = project.read("golden/a.png");
    project.write("golden/a.png", &whole[..whole.len() / 2]);
    project.run("run").exits(2).says("corrupt");
    project.write("golden/a.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n");
    project.run("run").exits(2).says("git lfs pull");
    project.run("bless").exits(2);
    project.write("golden/a.png", whole);
    project.write("golden/a.toml", "<<<<<<< ours\nversion = 1\n=======\n>>>>>>> theirs\n");
    project.run("run").exits(0).says("merge conflict markers");
    project.run("bless").exits(0).says("repaired");
}

#[test]
fn a_case_outside_the_cases_folder_cannot_take_anothers_golden() {
    let moved = RECT.replace("x = 2", "x = 3");
    let project = Project::with(&[("rendercheck.toml", ""), ("cases/slow/a.toml", RECT), ("slow/a.toml", &moved)]);
    project.run("bless cases").exits(0);
    project.run("bless slow").exits(2).says("share one golden");
    project.run("run cases").exits(0);
}

#[test]
fn a_frame_drawn_with_set_is_refused_with_the_reason() {
    let project = Project::with(&[("cases/a.toml", RECT)]);
    project.run("bless").exits(0);
    project.run("run --set x=3").exits(1);
    project.run("bless --from reports --force").exits(1).says("drawn with --set");
    project.run("run").exits(0);
}
