//! For a case that is drawn here, a finding names the draw and the value that changed.

use serde_json::{Value, json};

use super::findings::assert_has;
use crate::support::Project;

const FIELD: &str = "
[[draw]]
kind = 'rect'
name = 'field'
rect = [9, 9, 38, 28]
scissor = [8, 8, 39, 29]
color = '#40a060'
";

const BADGE: &str = "
[[draw]]
kind = 'rect'
name = 'badge'
rect = [36, 28, 18, 16]
color = '#e0c040'
";

fn scene(draws: &[&str]) -> String {
    format!("size = [64, 48]\n{}", draws.concat())
}

/// The first finding once the blessed scene has become this one.
#[track_caller]
fn finding_in(edited: &str) -> Value {
    let project = Project::with_case(&scene(&[FIELD, BADGE]));
    project.run("bless").exits(0);
    project.write("cases/a.toml", edited);
    project.run_json("run").exits(1).json()["cases"][0]["findings"][0].clone()
}

#[track_caller]
fn finding_after(old: &str, new: &str) -> Value {
    finding_in(&scene(&[FIELD, BADGE]).replace(old, new))
}

#[test]
fn a_scissor_is_named_with_its_old_and_new_width() {
    let summary = "`field` lost column 46: its scissor went from 39 to 38 wide";
    assert_has(
        &finding_after("39, 29]", "38, 29]"),
        json!({ "cause": "clipped", "draws": ["field"], "summary": summary }),
    );
}

#[test]
fn a_colour_that_was_edited_is_given_once() {
    let summary = "`badge` was recoloured: its colour went from #e0c040 to #e04040";
    assert_has(
        &finding_after("#e0c040", "#e04040"),
        json!({ "summary": summary }),
    );
}

#[test]
fn a_change_with_two_effects_is_in_one_summary() {
    let project = Project::with(&[]);
    project.run("init").exits(0);
    project.run("bless").exits(0);
    let results = project.run_json("run --bug").exits(1).json();

    let findings = &results["cases"][0]["findings"];
    let text = |index: usize, key: &str| findings[index][key].as_str().unwrap();
    assert!(text(0, "summary").contains("from where it was"));
    assert_eq!(text(1, "summary"), "seam at column 23");
    assert!(text(1, "evidence").contains("from where it was"));
}

#[test]
fn each_kind_of_edit_names_its_draw() {
    let edits = [
        (finding_after("[36, 28,", "[38, 29,"), "offset"),
        (finding_after("#e0c040", "#e04040"), "recolored"),
        (finding_in(&scene(&[FIELD])), "removed"),
    ];
    for (finding, cause) in edits {
        assert_has(&finding, json!({ "cause": cause, "draws": ["badge"] }));
    }
    assert_has(
        &finding_in(&scene(&[BADGE, FIELD])),
        json!({ "cause": "order" }),
    );
}

#[test]
fn one_colour_that_was_edited_is_no_channel_swap() {
    assert_has(
        &finding_after("#e0c040", "#40c0e0"),
        json!({ "cause": "recolored" }),
    );
}

#[test]
fn a_draw_that_samples_no_texture_does_not_bleed() {
    let unused_atlas =
        "[texture.atlas]\nrows = ['gm']\nlegend = { g = '#40a060', m = 'magenta' }\n";
    let line = "[[draw]]\nkind = 'rect'\nname = 'line'\nrect = [9, 9, 1, 28]\ncolor = 'magenta'\n";
    let finding = finding_in(&scene(&[unused_atlas, FIELD, BADGE, line]));
    assert_has(&finding, json!({ "cause": "added", "draws": ["line"] }));
}
