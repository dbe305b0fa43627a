//! `--variant`: a golden for one back end, only where it needs one.

use super::{BLUE, DECLARED, FOLDERS, GREY, RED};
use crate::support::{Project, Said, verdicts};

fn with_one_that_differs() -> Project {
    let project = Project::with(&[("rendercheck.toml", DECLARED)]);
    for name in ["snaps/a", "snaps/b", "out/a"] {
        project.paint(&format!("{name}.png"), RED);
    }
    project.paint("out/b.png", BLUE);
    project
}

#[test]
fn a_variant_gets_a_golden_while_it_needs_one() {
    let project = with_one_that_differs();
    let plain = project.read("snaps/b.png");
    project
        .run("run --variant gl")
        .exits(1)
        .says("--variant gl");
    project
        .run("bless --variant gl")
        .exits(0)
        .says("Wrote 1 golden");
    assert_eq!(project.read("snaps/b@gl.png"), project.read("out/b.png"));
    assert_eq!(project.read("snaps/b.png"), plain);

    Said::by(project.command("run").env("RENDERCHECK_VARIANT", "gl")).exits(0);
    Said::by(project.command("run").env("RENDERCHECK_VARIANT", "")).exits(1);
    assert_eq!(
        verdicts(&project.run_json("run --variant vk").json()),
        ["a pass", "b fail"]
    );

    project.paint("out/b.png", RED);
    project.run("bless --prune").exits(0);
    project.run("run --variant gl").exits(1);
    project
        .run("bless --variant gl")
        .exits(0)
        .says("Removed snaps/b@gl.png");
    assert_eq!(project.count_entries("snaps"), 2);
}

#[test]
fn a_review_of_a_variants_run_leaves_the_plain_golden_alone() {
    let project = with_one_that_differs();
    let plain = project.read("snaps/b.png");
    for (color, has_own) in [(BLUE, true), (GREY, true), (RED, false)] {
        project.paint("out/b.png", color);
        project.run("run --variant gl").exits(1);
        project.run_typing("review", "a\n").exits(0);
        project.run("run --variant gl").exits(0);
        assert_eq!(project.has("snaps/b@gl.png"), has_own);
        assert_eq!(project.read("snaps/b.png"), plain);
    }
}

#[test]
fn a_report_cannot_be_accepted_for_another_variant_than_it_was_run_with() {
    let project = with_one_that_differs();
    for run in ["run", "run --variant vk"] {
        project.run(run).exits(1);
        project
            .run("bless --from reports --variant gl")
            .exits(2)
            .says("not of a run with the variant");
        project.run_typing("review --variant gl", "a\n").exits(2);
    }
    project
        .run("bless --from reports --variant vk")
        .exits(0)
        .says("b@vk.png");
    project
        .run("bless --variant 2x")
        .exits(0)
        .says("variants = [\"2x\"]");
}

#[test]
fn a_vanished_frame_with_an_at_sign_is_not_taken_for_a_variant_in_silence() {
    let project = Project::new();
    for name in ["icon", "tab", "tab@hover"] {
        project.paint(&format!("out/{name}.png"), RED);
        project.paint(&format!("snaps/{name}.png"), RED);
    }
    for name in ["icon@2x", "icon@hover", "icon@gl", "old", "old@gl"] {
        project.paint(&format!("snaps/{name}.png"), RED);
    }

    let failed = || {
        let results = project.run_json(&format!("run {FOLDERS}")).exits(1).json();
        let failed = verdicts(&results)
            .into_iter()
            .filter(|verdict| verdict.ends_with("fail"));
        (
            failed.collect::<Vec<_>>().join(", "),
            results["warnings"].to_string(),
        )
    };
    let (names, warnings) = failed();
    assert_eq!(names, "icon@2x fail, icon@hover fail, old fail");
    assert!(warnings.contains("icon@gl.png"), "{warnings}");

    project.write("rendercheck.toml", "variants = ['2x']");
    assert_eq!(
        failed().0,
        "icon@gl fail, icon@hover fail, old fail, old@gl fail"
    );
    project
        .run(&format!("run {FOLDERS} --variant 3x"))
        .exits(2)
        .says("unknown variant");
}

#[test]
fn a_case_has_variants_too_and_per_adapter_points_there() {
    let project = Project::with_case("image = 'a.png'\nper_adapter = true");
    project.paint("cases/a.png", RED);
    // With no golden at all, the first is the plain one.
    project
        .run("bless --variant gl")
        .exits(0)
        .says("golden/a.png")
        .says("`--variant NAME`");

    project.paint("cases/a.png", BLUE);
    project.run("bless --variant vk --prune").exits(0);
    assert!(project.has("golden/a@vk.toml"));
    project.run("run --variant vk").exits(0);
    project
        .run("run --variant gl")
        .exits(1)
        .never_says("Orphan");
    project.run("run --variant ../up").exits(2);
}
