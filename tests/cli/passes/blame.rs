//! A failure names the first target that differs.

use serde_json::Value;

use crate::support::{Project, shipped};

const CHAIN: &str = "
size = [8, 8]
texture = { first.size = [8, 8], second.size = [8, 8], third.size = [8, 8] }
draw = [
    { kind = 'rect', rect = [0, 0, 4, 4], color = 'red', target = 'first' },
    { kind = 'fullscreen', texture = 'first', target = 'second' },
    { name = 'badge', kind = 'rect', rect = [5, 5, 2, 2], color = 'blue', target = 'second' },
    { kind = 'fullscreen', texture = 'second', target = 'third' },
    { kind = 'fullscreen', texture = 'third', color = 'white' },
]";

const TURNS: &str = "size = [8, 8]
texture = { ping.size = [8, 8], pong.size = [8, 8] }
draw = [
    { name = 'scene', kind = 'rect', rect = [0, 0, 4, 4], color = '#fff', target = 'ping' },
    { name = 'there', kind = 'fullscreen', texture = 'ping', color = '#eee', target = 'pong' },
    { name = 'back', kind = 'fullscreen', texture = 'pong', color = '#ddd', target = 'ping' },
    { kind = 'fullscreen', texture = 'ping' },
]";

fn blessed() -> Project {
    let project = Project::with_case(CHAIN);
    project.run("bless").exits(0);
    project
}

fn target_of_failure(project: &Project) -> Value {
    project.run_json("run").exits(1).json()["cases"][0]["findings"][0]["target"].clone()
}

#[test]
fn the_first_target_that_differs_is_named() {
    let project = blessed();
    project.edit("cases/a.toml", "'blue'", "'lime'");
    assert_eq!(target_of_failure(&project), "second");
    project
        .run("run")
        .says("later ones that differ: `third`; unchanged: `first`");
}

#[test]
fn none_is_named_for_a_change_in_the_last_pass() {
    let project = blessed();
    project.edit("cases/a.toml", "'white'", "'red'");
    assert_eq!(target_of_failure(&project), Value::Null);
    project
        .run("run")
        .says("every target is as it was at the bless");
}

#[test]
fn another_drivers_record_is_not_trusted() {
    let project = blessed();
    project.edit("golden/a.toml", "driver = \"", "driver = \"an older ");
    project.edit("cases/a.toml", "'blue'", "'lime'");
    project
        .run("run")
        .exits(1)
        .says("it is not known which of them differs first");
}

#[test]
fn a_bless_records_a_change_that_the_frame_does_not_show() {
    let project = blessed();
    let hidden = "{ kind = 'rect', rect = [5, 5, 2, 2], target = 'first' },\n{ kind = 'fullscreen', texture = 'first'";
    project.edit(
        "cases/a.toml",
        "{ kind = 'fullscreen', texture = 'first'",
        hidden,
    );
    project.run("bless").exits(0);

    project.edit("cases/a.toml", "'blue'", "'lime'");
    assert_eq!(target_of_failure(&project), "second");
}

#[test]
fn passes_that_take_turns_are_told_apart() {
    for (color, words) in [
        ("#fff", "`ping`, written by `scene`;"),
        ("#eee", "`pong`, written by `there`;"),
        ("#ddd", "`ping`, written by `back`;"),
    ] {
        let project = Project::with_case(TURNS);
        project.run("bless").exits(0);
        project.edit("cases/a.toml", color, "red");
        project.run("run").exits(1).says(words);
    }
}

#[test]
fn the_shipped_bugs_get_no_wrong_cause() {
    let project = Project::new();
    for name in [
        "shadow-map.toml",
        "shadow-map.wgsl",
        "particles.toml",
        "particles.wgsl",
    ] {
        let text = std::fs::read(shipped(&format!("cases/passes/{name}"))).unwrap();
        project.write(&format!("cases/{name}"), text);
    }
    project
        .run("run --bug")
        .exits(1)
        .never_says("clockwise")
        .never_says("sharper")
        .never_says("`step` was")
        .says("its workgroups went from");
}

#[test]
fn a_pass_that_is_gone_is_missed_in_its_target() {
    for (pass, target) in [("there", "pong"), ("back", "ping")] {
        let project = Project::with_case(TURNS);
        project.run("bless").exits(0);
        let name = format!("name = '{pass}'");
        project.edit("cases/a.toml", &name, &format!("{name}, when = false"));
        assert_eq!(target_of_failure(&project), target);
        project.run("run").says("lacks a pass that wrote it");
    }
}

#[test]
fn reading_another_target_is_a_change_of_the_reader() {
    let project = Project::with_case(TURNS);
    project.run("bless").exits(0);
    project.edit("cases/a.toml", "texture = 'ping' }", "texture = 'pong' }");
    project
        .run("run")
        .exits(1)
        .says("its texture went from `ping` to `pong`");
}

#[test]
fn a_change_that_a_later_pass_hides_is_not_blamed() {
    let project = blessed();
    let under_the_badge = "{ kind = 'rect', rect = [5, 5, 2, 2], target = 'first' },\n{ kind = 'fullscreen', texture = 'first'";
    project.edit(
        "cases/a.toml",
        "{ kind = 'fullscreen', texture = 'first'",
        under_the_badge,
    );
    project.edit("cases/a.toml", "'white'", "'red'");
    project
        .run("run")
        .exits(1)
        .says("no target that reaches the frame differs")
        .says("changed without effect: `first`");
}
