//! Cases without copying: `extends`, `[permutations]`, and a golden for every frame.

use crate::support::{Project, RECT, verdicts};

const BASE: &str = "\
size = [16, 8]
golden = 'off'
skip = 'only a base'
[params]
x = 2
tint = 'red'
[[draw]]
kind = 'rect'
rect = ['x', 2, 4, 3]
color = '$tint'
[[expect]]
kind = 'count'
color = '$tint'
min = 6
";

fn extending(keys: &str) -> Project {
    let case = format!("extends = '../presets/base.toml'\n{keys}");
    Project::with(&[("presets/base.toml", BASE), ("cases/a.toml", &case)])
}

#[test]
fn tables_merge_and_the_bases_draws_and_assertions_come_first() {
    // Blue covers columns 7 and 8 of the base's 5 to 8.
    let project = extending(
        "params.x = 5
        draw = [{ kind = 'rect', rect = [7, 0, 4, 8], color = 'blue' }]
        expect = [{ kind = 'bounds', color = 'red', equals = [5, 2, 2, 3] }]",
    );
    let results = project.run_json("run").exits(0).json();
    assert_eq!(verdicts(&results), ["a pass"]);
    let checks = &results["cases"][0]["checks"];
    assert_eq!(
        [&checks[0]["kind"], &checks[1]["kind"]],
        ["count", "bounds"]
    );
}

#[test]
fn an_error_or_a_failure_names_the_file_that_has_the_line() {
    let project = extending("params.x = 15");
    project.run("run").exits(1).says("presets/base.toml:11:");
    project
        .run("inspect a")
        .exits(0)
        .says("rect (presets/base.toml, line 7)");

    project.edit("presets/base.toml", "rect = [", "rekt = [");
    project.run("run").exits(2).says("presets/base.toml:9:1");

    project.write("presets/base.toml", "extends = '../cases/a.toml'");
    project
        .run("run")
        .exits(2)
        .says("presets/base.toml:1:")
        .says("extend each other");
    project.remove("presets/base.toml");
    project
        .run("run")
        .exits(2)
        .says("cases/a.toml:1:")
        .says("cannot find");
}

#[test]
fn a_path_is_relative_to_the_file_that_has_it() {
    let project = extending("expect = [{ kind = 'fill', color = 'blue' }]");
    project.write("presets/base.toml", "extends = 'deep/first.toml'");
    project.write(
        "presets/deep/first.toml",
        "golden = 'off'\nimage = 'shot.png'",
    );
    project.paint("presets/deep/shot.png", [0, 0, 255]);
    project.paint("cases/shot.png", [255, 0, 0]);
    project.run("run").exits(0);

    project.edit("cases/a.toml", "expect", "reference = 'shot.png'\nexpect");
    project.run("run").exits(2).says("in one file of this case");
}

#[test]
fn a_change_to_the_base_is_never_put_down_to_the_driver() {
    let project = extending("golden = 'portable'");
    project.run("bless").exits(0);
    project.edit("presets/base.toml", "x = 2", "x = 3");
    project
        .run("run")
        .exits(1)
        .says("presets/base.toml changed")
        .says("compared exactly");
}

#[test]
fn a_texture_from_another_source_replaces_the_inherited_one() {
    let project = extending("texture.t = { pattern = 'checker', size = [4, 4], cell = 2 }");
    project.edit(
        "presets/base.toml",
        "[params]",
        "texture.t.file = 'missing.png'\n[params]",
    );
    project.run("run").exits(0);
}

#[test]
fn extends_below_params_gets_a_note() {
    let project = Project::with_case(&RECT.replace("x = 2", "x = 2\nextends = 'base.toml'"));
    project
        .run("bless")
        .exits(0)
        .says("`extends` is below [params]");
}

#[test]
fn the_new_keys_may_still_name_parameters() {
    let case = RECT.replace(
        "x = 2",
        "x = 'extends + permutations'\nextends = 1\npermutations = 1",
    );
    Project::with_case(&case).run("bless").exits(0);
}

#[test]
fn each_permutation_has_its_own_golden_and_result() {
    let project = extending(
        "golden = 'exact'\n[permutations]\nx = [1, 15]\ntint = { warm = '#f80', cold = 'blue' }",
    );
    // At x = 15 only 3 of the 6 pixels are in the frame.
    let results = project.run_json("bless").exits(1).json();
    assert_eq!(
        verdicts(&results),
        [
            "a/tint=cold,x=1 pass",
            "a/tint=cold,x=15 fail",
            "a/tint=warm,x=1 pass",
            "a/tint=warm,x=15 fail"
        ]
    );
    assert_eq!(
        project.image("golden/a/tint=warm,x=1.png")[(1, 2)].0,
        [255, 136, 0, 255]
    );
    assert_eq!(
        project.image("golden/a/tint=cold,x=1.png")[(1, 2)].0,
        [0, 0, 255, 255]
    );

    project
        .run("run cases/a/tint=cold,x=1")
        .exits(0)
        .says("1 passed")
        .never_says("Orphan");
    project
        .run("run cases/a/tint=cold,x=2")
        .exits(2)
        .says("unknown permutation");
    project
        .run("render cases/a.toml -o a.png")
        .exits(2)
        .says("4 cases");
    project
        .run("run --bundle")
        .exits(1)
        .says("rendercheck inspect cases/a/tint=cold,x=15");
    project
        .run("replay reports/a/tint=warm,x=15/replay.rcbundle")
        .exits(0);
}

#[test]
fn a_permutation_is_reviewed_and_pruned_like_any_case() {
    let project = Project::with_case(RECT);
    project.run("bless").exits(0);

    project.write("cases/a.toml", format!("permutations.x = [1, 2.5]\n{RECT}"));
    project.run("run").exits(1).says("golden/a.png has no case");
    project
        .run_typing("review", "A\n")
        .exits(0)
        .says("2 accepted");

    project.edit("cases/a.toml", "[1, 2.5]", "[2.5]");
    project.run("bless --prune").exits(0);
    assert_eq!(project.count_entries("golden"), 1);
    assert!(project.has("golden/a/x=2.5.png") && !project.has("golden/a/x=1.png"));
}

#[test]
fn permutations_that_cannot_be_meant_are_refused() {
    let mistakes = [
        ("x = []", "lists no values"),
        ("x = 3", "must list its values"),
        ("x = { from = 0, to = 1 }", "[sweep]"),
        ("x = [1, 1]", "would share the golden"),
        ("y = [1, 2]", "unknown parameter `y`"),
        ("size = [1, 2]", "top-level key"),
    ];
    for (line, complaint) in mistakes {
        let project = Project::with_case(&format!("permutations.{line}\n{RECT}"));
        project
            .run("run")
            .exits(2)
            .says("a.toml:1:")
            .says(complaint);
    }
}

#[test]
fn with_a_golden_for_every_frame_the_first_that_differs_is_named() {
    let project = Project::with_case(&format!(
        "frames = {{ count = 8, golden = 'all' }}\n{RECT}when = '1'"
    ));
    project.run("bless").exits(0).says("Wrote 8 goldens");

    project.edit(
        "cases/a.toml",
        "when = '1'",
        "when = 'frame != 3 && frame != 6'",
    );
    project
        .run("run")
        .exits(1)
        .says("(at frame 3)")
        .says("frame 3 is the first that differs")
        .says("failed golden too: frame 6\n");
    project
        .run_typing("review", "a\n")
        .exits(0)
        .says_times("Blessed", 2);
    project.run("run").exits(0);

    // Frames 0 to 3 keep their numbers, and frame 4 is now the last.
    project.edit("cases/a.toml", "count = 8", "count = 5");
    project.run("bless --prune").exits(0);
    assert_eq!(project.count_entries("golden"), 2 * 5);

    project.edit("cases/a.toml", "'all'", "[1, 4]");
    project.run("run").exits(0).says_times("Orphan", 3);
}
