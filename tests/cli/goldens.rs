//! Blessing, comparing, pruning and reviewing.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Project, RECT, rect_at, statuses};

fn blessed() -> Project {
    let project = Project::with_case(RECT);
    project.run("bless --reason first").exits(0);
    project
}

#[test]
fn a_golden_is_missing_then_blessed_then_explains_a_change() {
    let project = Project::with_case(RECT);
    project
        .run("run")
        .exits(1)
        .says("there is no golden")
        .says("rendercheck bless cases/a.toml");

    project.run("bless --dry-run").exits(0).says("Would bless");
    assert!(!project.has("golden"));

    project.run("bless --reason first").exits(0);
    let golden = project.image("golden/a.png");
    let red_pixels = golden.pixels().filter(|pixel| pixel.0 == [255, 0, 0, 255]);
    assert_eq!(red_pixels.count(), 12);

    project
        .run("bless --reason second")
        .exits(0)
        .says("Wrote 0 goldens");
    assert!(project.text("golden/a.toml").contains("first"));

    let moved = rect_at(3);
    project.write("cases/a.toml", &moved);
    project
        .run("run")
        .exits(1)
        .says("6 pixels in [2, 2, 5, 3], by up to 255 levels")
        .says("channel = 0, pixels = 6")
        .says("moved by (+1.00, 0.00) px")
        .says("cases/a.toml changed")
        .says("+   3 | x = 3");

    let tolerances = [
        ("pixels = 6", 0),
        ("pixels = 5", 1),
        ("ignore = [[2, 2, 5, 3]]", 0),
        // These would forgive any frame.
        ("channel = 255", 2),
        ("ignore = [[0, 0, 16, 8]]", 2),
    ];
    for (tolerance, code) in tolerances {
        project.write("cases/a.toml", format!("{moved}[tolerance]\n{tolerance}"));
        project.run("run").exits(code);
    }
}

#[test]
fn bless_refuses_a_failing_case_unless_forced() {
    let project = Project::with_case(&format!(
        "{RECT}
        [[expect]]
        kind = 'fill'
        color = 'red'"
    ));

    project.run("bless").exits(1).says("--force");
    assert!(!project.has("golden/a.png"));

    project.run("bless --force").exits(0);
    assert!(project.has("golden/a.png"));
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

    project.write(
        "cases/broken.toml",
        "reference = 'golden/wanted.png'\nsize = [",
    );
    project.write("golden/wanted.png", project.read("golden/a.png"));
    project.remove("cases/old/gone.toml");
    project
        .run("run --filter a")
        .exits(0)
        .says("golden/old/gone.png has no case");

    project.run("bless cases/a.toml --prune").exits(0);
    for name in [
        "a.png",
        "broken.png",
        "broken.toml",
        "notes.toml",
        "wanted.png",
    ] {
        assert!(project.has(&format!("golden/{name}")), "{name}");
    }
    assert!(!project.has("golden/old"));
}

#[test]
fn perceptual_forgives_a_level_but_not_a_move() {
    let project = Project::with_case(
        "golden = 'perceptual'
        size = [16, 8]
        params = { x = 2, tint = '#c80000' }
        draw = [{ kind = 'rect', rect = ['x', 2, 4, 3], color = '$tint' }]",
    );
    project.run("bless").exits(0);

    project
        .run("run --set tint=#c90000")
        .exits(0)
        .says("12 pixels forgiven");

    project.run("run --set x=8").exits(1);
    assert_eq!(project.image("reports/a/flip.png").dimensions(), (16, 8));
}

#[test]
fn per_adapter_goldens_are_kept_apart() {
    let project = Project::with_case(&format!("per_adapter = true\n{RECT}"));
    project
        .run("bless --adapter reference --prune")
        .exits(0)
        .says("golden/a@reference.png");

    project.run("run --adapter reference").exits(0);
    project
        .run("run --adapter auto")
        .exits(1)
        .says("there is no golden");
}

#[test]
fn bless_from_takes_the_saved_frame_and_refuses_a_stale_one() {
    let project = blessed();
    project.write("cases/a.toml", rect_at(3));
    project.run("run").exits(1);

    project.write("cases/a.toml", rect_at(4));
    project
        .run("bless --from reports")
        .exits(2)
        .says("stale: cases/a.toml has changed");

    // WARP does not exist off Windows, which shows that nothing is drawn.
    project.run("run").exits(1);
    project.run("bless --from reports --adapter warp").exits(0);
    assert_eq!(
        project.image("golden/a.png"),
        project.image("reports/a/after.png")
    );
    project.run("run").exits(0);
}

#[test]
fn review_accepts_a_whole_group_and_leaves_the_rejected() {
    let project = Project::with(&[
        ("cases/a.toml", RECT),
        ("cases/b.toml", RECT),
        ("cases/c.toml", RECT),
    ]);
    project.run("bless").exits(0);

    project.write("cases/a.toml", rect_at(3));
    project.write("cases/b.toml", rect_at(3));
    project.write("cases/c.toml", RECT.replace("red", "blue"));
    project
        .run("run")
        .exits(1)
        .says("2 cases moved by (+1.00, 0.00) px");

    let mut command = project.command("review");
    command.stdin(Stdio::piped()).stdout(Stdio::null());
    let mut review = command.spawn().unwrap();
    review.stdin.take().unwrap().write_all(b"A\nr\n").unwrap();
    assert_eq!(review.wait().unwrap().code(), Some(1));

    let results = project.run_json("run").exits(1).json();
    assert_eq!(statuses(&results), ["pass", "pass", "fail"]);
}

#[test]
fn damaged_goldens_and_sidecars_are_named() {
    let project = blessed();
    let whole = project.read("golden/a.png");

    project.write("golden/a.png", &whole[..whole.len() / 2]);
    project.run("run").exits(2).says("corrupt");

    let lfs_pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\n";
    project.write("golden/a.png", lfs_pointer);
    project.run("run").exits(2).says("git lfs pull");
    project.run("bless").exits(2);

    let conflict = "<<<<<<< ours\nversion = 1\n=======\n>>>>>>> theirs\n";
    project.write("golden/a.png", whole);
    project.write("golden/a.toml", conflict);
    project.run("run").exits(0).says("merge conflict markers");
    project.run("bless").exits(0).says("repaired");
}

#[test]
fn a_case_outside_the_cases_folder_cannot_take_anothers_golden() {
    let project = Project::with(&[
        ("rendercheck.toml", ""),
        ("cases/slow/a.toml", RECT),
        ("slow/a.toml", &rect_at(3)),
    ]);
    project.run("bless cases").exits(0);

    project.run("bless slow").exits(2).says("share one golden");
    project.run("run cases").exits(0);
}

#[test]
fn a_frame_drawn_with_set_is_refused_with_the_reason() {
    let project = Project::with_case(RECT);
    project.run("bless").exits(0);
    project.run("run --set x=3").exits(1);

    project
        .run("bless --from reports --force")
        .exits(1)
        .says("drawn with --set");
    project.run("run").exits(0);
}
