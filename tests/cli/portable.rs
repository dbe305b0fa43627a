//! A portable golden forgives a driver's freedom, and never a change of the scene.

use crate::project::{Project, RECT};

fn portable(case: &str) -> Project {
    Project::with(&[("cases/a.toml", case), ("rendercheck.toml", "golden = 'portable'")])
}

fn line_of(project: &Project, key: &str) -> String {
    project.text("golden/a.toml").lines().find(|line| line.starts_with(key)).unwrap().to_owned()
}

/// Makes the golden the frame of `drawn`, with the record of `blessed`: as if a driver had drawn it so.
fn as_if_a_driver_drew(drawn: &str, blessed: &str) -> Project {
    let other = portable(drawn);
    other.run("bless --adapter reference").exits(0);
    let project = portable(blessed);
    project.run("bless --adapter reference").exits(0);
    project.write("golden/a.png", other.read("golden/a.png"));
    project.edit("golden/a.toml", &line_of(&project, "pixels = "), &line_of(&other, "pixels = "));
    project
}

/// As the first release wrote it.
fn drop_scene_digest(project: &Project) {
    project.edit("golden/a.toml", &line_of(project, "scene = "), "");
}

fn red(level: &str) -> String {
    RECT.replace("'red'", &format!("[{level}, 0, 0]"))
}

/// Red at 0.3, which is 76.5. The rasteriser gives 76, and this golden holds the other neighbour.
fn rounded_up() -> Project {
    as_if_a_driver_drew(&red("77"), &red("0.3"))
}

const SEAM: &str = "size = [64, 16]\nclear = 'magenta'\nparams.x = 32.0\n\
    draw = [{ kind = 'rect', rect = [0, 0, 32, 16] }, { kind = 'rect', rect = ['x', 0, 32, 16] }]";

const SLANT: &str = "kind = 'mesh', positions = [[-0.9, -0.9, 0.2], [0.9, -0.9, 0.5], [0, 0.9, 0.8]]";

fn two_passes(second: &str) -> String {
    format!(
        "size = [32, 32]\ncamera.kind = 'clip'\ndraw = [{{ {SLANT}, depth = true, color_write = '' }}, {{ {SLANT}, depth = {second} }}]"
    )
}

fn layers(level: u8) -> String {
    format!(
        "size = [8, 8]\n{}",
        format!("[[draw]]\nkind = 'rect'\nrect = [0, 0, 8, 8]\nblend = 'add'\ncolor = [{level}, 0, 0]\n").repeat(40)
    )
}

#[test]
fn either_neighbour_of_a_level_is_forgiven_and_no_other() {
    rounded_up().run("run --adapter reference").exits(0).says("12 pixels forgiven");
    as_if_a_driver_drew(&red("78"), &red("0.3")).run("run --adapter reference").exits(1);
    as_if_a_driver_drew(&RECT.replace("x = 2", "x = 1.5"), RECT).run("run --adapter reference").exits(1);
}

#[test]
fn an_edit_or_a_setting_is_never_forgiven() {
    for is_first_release in [false, true] {
        let project = portable(SEAM);
        project.run("bless --adapter reference").exits(0);
        if is_first_release {
            drop_scene_digest(&project);
        }
        let seam = "16 pixels in column 32";
        project.run("run --adapter reference --set x=32.52").exits(1).says(seam).says("not the one that was blessed");
        project.edit("cases/a.toml", "32.0", "32.52");
        project.run("run --adapter reference").exits(1).says(seam);
    }
}

#[test]
fn edits_that_leave_the_scene_alone_keep_the_forgiveness() {
    for is_first_release in [false, true] {
        let project = rounded_up();
        if is_first_release {
            drop_scene_digest(&project);
        }
        project.edit("cases/a.toml", "x = 2", "x = '1 + 1' # the same\nunused = 0");
        project.edit("cases/a.toml", "kind = 'rect'", "kind = 'rect'\nname = 'box'");
        project.run("run --adapter reference --set unused=5").exits(0).says("forgiven");
    }
}

#[test]
fn where_nothing_tells_it_is_strict_and_says_why() {
    let project = rounded_up();
    std::fs::remove_file(project.path("golden/a.toml")).unwrap();
    project.run("run --adapter reference").exits(1).says("the golden has no sidecar");

    let project = portable(&red("0.3"));
    project.run("bless --adapter reference").exits(0);
    project.write("golden/a.png", rounded_up().read("golden/a.png"));
    project.run("run --adapter reference").exits(1).says("replaced by hand");

    let project = portable("size = [16, 8]\ntexture.t.file = 't.png'\ndraw = [{ kind = 'fullscreen', texture = 't' }]");
    project.paint("cases/t.png", [10, 0, 0]);
    project.run("bless").exits(0);
    drop_scene_digest(&project);
    project.paint("cases/t.png", [11, 0, 0]);
    project
        .run("run")
        .exits(1)
        .says("nothing tells whether this is the scene that was blessed, since cases/t.png has changed");
}

#[test]
fn a_bless_records_a_changed_scene_whose_frame_is_the_same() {
    let project = portable(RECT);
    project.run("bless --reason first").exits(0);
    let before = line_of(&project, "scene = ");
    project.edit("cases/a.toml", "x = 2", "x = 2.25");
    project.run("run").exits(0).says("another adapter's frame would be compared exactly");
    project.run("bless").exits(0).says("golden/a.toml (the same frame, of a changed scene)");
    assert_ne!(line_of(&project, "scene = "), before);
    assert!(project.text("golden/a.toml").contains("first"));
    project.run("bless").exits(0).says("Wrote 0 goldens");
}

#[test]
fn an_edit_of_one_level_that_the_first_release_would_not_bless_still_passes_with_a_note() {
    let project = portable(&red("77"));
    project.run("bless --adapter reference").exits(0);
    project.write("cases/a.toml", red("0.3"));
    project.run("run --adapter reference").exits(1);
    drop_scene_digest(&project);
    project.run("run --adapter reference").exits(0).says("`rendercheck bless` records it");
    project.run("bless --adapter reference").exits(0).says("Wrote 1 golden");
}

#[test]
fn no_driver_may_miss_an_exact_sum_a_tie_in_one_plane_or_the_sign_of_a_bias() {
    let pairs = [
        (layers(4), layers(3)),
        (two_passes("'less'"), two_passes("'less-equal'")),
        (two_passes("'less-equal'"), two_passes("'less'")),
        (two_passes("{ bias = 50 }"), two_passes("{ bias = -50 }")),
        (two_passes("{ slope_bias = -1 }"), two_passes("{ slope_bias = 1 }")),
    ];
    for (drawn, blessed) in pairs {
        let said = as_if_a_driver_drew(&drawn, &blessed).run("run --adapter reference").exits(1);
        assert!(!said.text.contains("compared exactly") && !said.text.contains("forgiven"), "{}", said.text);
    }
}
