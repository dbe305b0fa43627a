//! `[[override]]`, and the same as flags.

use image::imageops;

use super::{DECLARED, FOLDERS, brighter_by};
use crate::support::{Project, verdicts};

/// Each of these frames is brighter than its golden by `levels`.
fn with_frames(names: &[&str], levels: &[u8]) -> Project {
    let project = Project::new();
    for name in names {
        project.save(&format!("snaps/{name}.png"), brighter_by(&[]));
        project.save(&format!("out/{name}.png"), brighter_by(levels));
    }
    project
}

#[test]
fn later_overrides_win_key_by_key_and_a_case_wins_over_all() {
    let project = with_frames(&["shape", "text/deep/a", "text/strict"], &[3, 3, 50]);
    let overrides = "
        [[override]]
        match = ['text/*', 'own*']
        tolerance = { channel = 3, pixels = 1 }
        [[override]]
        match = '**/strict.png'
        tolerance.pixels = 0
        [[override]]
        match = 'txet/*'
        skip = 'misspelt'";
    project.write("rendercheck.toml", format!("{DECLARED}{overrides}"));
    for (name, keys) in [("own", ""), ("own-strict", "tolerance.channel = 2")] {
        project.write(
            &format!("cases/{name}.toml"),
            format!("image = 'out/shape.png'\n{keys}"),
        );
        project.save(&format!("golden/{name}.png"), brighter_by(&[]));
    }

    let results = project
        .run_json("run")
        .exits(1)
        .says("`txet/*` matches no case")
        .json();
    assert_eq!(
        verdicts(&results),
        [
            "own pass",
            "own-strict fail",
            "shape fail",
            "text/deep/a pass",
            "text/strict fail"
        ]
    );
    // The command line comes after the overrides.
    project.run(&format!("run {FOLDERS} --pixels 3")).exits(0);
    project.run("run --pixels 3").exits(2).says("[[override]]");
}

#[test]
fn an_override_can_skip_a_frame_or_expect_it_to_fail() {
    let project = with_frames(&["a", "b"], &[50]);
    let overrides =
        "[[override]]\nmatch = 'a'\nskip = 'flaky'\n[[override]]\nmatch = 'b'\nxfail = 'known'";
    project.write("rendercheck.toml", format!("{DECLARED}{overrides}"));
    assert_eq!(
        verdicts(&project.run_json("run").exits(0).json()),
        ["a skip", "b xfail"]
    );

    project.save("out/b.png", brighter_by(&[]));
    project.run("run").exits(1).says("remove `xfail`");
}

#[test]
fn a_wrong_override_is_refused_at_its_line() {
    let project = with_frames(&["a"], &[]);
    let mistakes = [
        (
            "match = 'a'\ntolerance.pixels = '100%'",
            ":6:",
            "less than 100%",
        ),
        ("match = 'a'\ntolerance.pixels = '0,1%'", ":6:", "0.1%"),
        (
            "match = 'a'\ntolerence.channel = 1",
            ":6:",
            "did you mean `tolerance`",
        ),
        ("match = '[a'\nskip = 'x'", ":5:", "glob"),
        ("match = 'a'", ":5:", "sets nothing"),
    ];
    for (keys, line, complaint) in mistakes {
        project.write(
            "rendercheck.toml",
            format!("{DECLARED}[[override]]\n{keys}"),
        );
        project
            .run("run")
            .exits(2)
            .says(&format!("rendercheck.toml{line}"))
            .says(complaint);
    }
}

#[test]
fn run_and_compare_agree_on_every_flag() {
    // Of 4,000 pixels, 300 are 8 levels off and then 11 are 155 levels off, from (0, 3) on.
    let project = with_frames(&["a"], &[vec![8; 300], vec![155; 11]].concat());
    let verdicts = [
        ("--channel 8 --pixels 11", 0),
        ("--channel 7 --pixels 11", 1),
        ("--channel 8 --pixels 10", 1),
        ("--channel 8 --pixels 0.275%", 0),
        ("--channel 8 --pixels 0.27%", 1),
        ("--channel 8 --ignore 0,3,11,1", 0),
        ("--channel 8 --ignore 1,3,11,1", 1),
        ("--mode perceptual", 1),
        ("--ignore 0,0,101,1", 2),
        ("--pixels 4000", 2),
        ("--mode off", 2),
    ];
    for (flags, code) in verdicts {
        project.run(&format!("run {FOLDERS} {flags}")).exits(code);
        project
            .run(&format!("compare snaps out {flags}"))
            .exits(code);
        project
            .run(&format!("compare snaps/a.png out/a.png {flags}"))
            .exits(code);
    }

    project
        .run(&format!("run {FOLDERS}"))
        .says("would pass: channel = 8, pixels = 11\n");
    project
        .run("compare snaps/a.png out/a.png")
        .says("--channel 8 --pixels 11\n");

    project
        .run(&format!("bless {FOLDERS} --channel 8 --pixels 11"))
        .exits(0)
        .says("Wrote 0 goldens");
}

#[test]
fn a_size_tolerance_still_compares_what_both_have() {
    let project = with_frames(&["a"], &[]);
    let save_cut = |levels: &[u8], height| {
        project.save(
            "out/a.png",
            imageops::crop_imm(&brighter_by(levels), 0, 0, 99, height).to_image(),
        );
    };

    save_cut(&[], 39);
    project
        .run(&format!("run {FOLDERS}"))
        .exits(1)
        .says("size = 1 would");
    project.run(&format!("run {FOLDERS} --size 1")).exits(0);
    project.run("compare snaps out --size 1").exits(0);

    project
        .run("compare snaps out")
        .exits(1)
        .says("size = 1 would");
    // All that both have is ignored.
    project
        .run(&format!("run {FOLDERS} --size 1 --ignore 0,0,99,39"))
        .exits(1);

    save_cut(&[], 38);
    project.run(&format!("run {FOLDERS} --size 1")).exits(1);

    save_cut(&[100; 5], 39);
    let results = project
        .run_json(&format!("run {FOLDERS} --size 1"))
        .exits(1)
        .json();
    assert_eq!(results["cases"][0]["checks"][0]["measured"]["differing"], 5);
    assert_ne!(results["cases"][0]["findings"][0]["cause"], "size");
}
