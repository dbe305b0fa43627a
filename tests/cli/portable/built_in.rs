//! Scenes that the reference rasteriser can draw.

use super::forging::{portable, sidecar_line, take_picture};
use crate::support::{Project, RECT};

const BLESS: &str = "bless --adapter reference";
const RUN: &str = "run --adapter reference";

fn blessed_on_reference(case: &str) -> Project {
    let project = portable(case);
    project.run(BLESS).exits(0);
    project
}

/// Gives the case `blessed` the frame of `drawn` as its golden, as if a driver had drawn it so.
fn as_if_a_driver_drew(drawn: &str, blessed: &str) -> Project {
    let other = blessed_on_reference(drawn);
    let project = blessed_on_reference(blessed);
    take_picture(&project, &other);
    project
}

/// Makes the sidecar as the first release wrote it.
fn drop_scene_digest(project: &Project) {
    project.edit("golden/a.toml", &sidecar_line(project, "scene"), "");
}

/// Which release wrote a sidecar.
#[derive(PartialEq)]
enum Release {
    Current,
    First,
}

/// [`RECT`] with this much red.
fn red(level: &str) -> String {
    RECT.replace("'red'", &format!("[{level}, 0, 0]"))
}

/// Red at 0.3, which is 76.5. The rasteriser gives 76, and this golden holds the other neighbour.
fn rounded_up() -> Project {
    as_if_a_driver_drew(&red("77"), &red("0.3"))
}

#[test]
fn either_neighbour_of_a_level_is_forgiven_and_no_other() {
    rounded_up().run(RUN).exits(0).says("12 pixels forgiven");

    let a_level_further = as_if_a_driver_drew(&red("78"), &red("0.3"));
    a_level_further.run(RUN).exits(1);

    let moved = as_if_a_driver_drew(&RECT.replace("x = 2", "x = 1.5"), RECT);
    moved.run(RUN).exits(1);
}

#[test]
fn an_edit_or_a_setting_is_never_forgiven() {
    let halves = "
        size = [64, 16]
        clear = 'magenta'
        params.x = 32.0
        draw = [
            { kind = 'rect', rect = [0, 0, 32, 16] },
            { kind = 'rect', rect = ['x', 0, 32, 16] },
        ]";
    let seam = "16 pixels in column 32";

    for release in [Release::Current, Release::First] {
        let project = blessed_on_reference(halves);
        if release == Release::First {
            drop_scene_digest(&project);
        }

        project
            .run(&format!("{RUN} --set x=32.52"))
            .exits(1)
            .says(seam)
            .says("not the one that was blessed");

        project.edit("cases/a.toml", "32.0", "32.52");
        project.run(RUN).exits(1).says(seam);
    }
}

#[test]
fn edits_that_leave_the_scene_alone_keep_the_forgiveness() {
    for release in [Release::Current, Release::First] {
        let project = rounded_up();
        if release == Release::First {
            drop_scene_digest(&project);
        }

        project.edit(
            "cases/a.toml",
            "x = 2",
            "x = '1 + 1' # the same\nunused = 0",
        );
        project.edit(
            "cases/a.toml",
            "kind = 'rect'",
            "kind = 'rect'\nname = 'box'",
        );
        project
            .run(&format!("{RUN} --set unused=5"))
            .exits(0)
            .says("forgiven");
    }
}

#[test]
fn where_nothing_tells_it_is_strict_and_says_why() {
    let no_sidecar = rounded_up();
    no_sidecar.remove("golden/a.toml");
    no_sidecar
        .run(RUN)
        .exits(1)
        .says("the golden has no sidecar");

    let replaced = blessed_on_reference(&red("0.3"));
    replaced.write("golden/a.png", rounded_up().read("golden/a.png"));
    replaced.run(RUN).exits(1).says("replaced by hand");

    let textured = portable(
        "size = [16, 8]
        texture.t.file = 't.png'
        draw = [{ kind = 'fullscreen', texture = 't' }]",
    );
    textured.paint("cases/t.png", [10, 0, 0]);
    textured.run("bless").exits(0);
    drop_scene_digest(&textured);

    textured.paint("cases/t.png", [11, 0, 0]);
    textured.run("run").exits(1).says(
        "nothing tells whether this is the scene that was blessed, since cases/t.png has changed",
    );
}

#[test]
fn a_bless_records_a_changed_scene_whose_frame_is_the_same() {
    let project = portable(RECT);
    project.run("bless --reason first").exits(0);
    let old_scene = sidecar_line(&project, "scene");

    project.edit("cases/a.toml", "x = 2", "x = 2.25");
    project
        .run("run")
        .exits(0)
        .says("another adapter's frame would be compared exactly");

    project
        .run("bless")
        .exits(0)
        .says("golden/a.toml (the same frame, of a changed scene)");
    assert_ne!(sidecar_line(&project, "scene"), old_scene);
    assert!(project.text("golden/a.toml").contains("first"));

    project.run("bless").exits(0).says("Wrote 0 goldens");
}

#[test]
fn an_edit_of_one_level_that_the_first_release_would_not_bless_still_passes_with_a_note() {
    let project = blessed_on_reference(&red("77"));
    project.write("cases/a.toml", red("0.3"));
    project.run(RUN).exits(1);

    drop_scene_digest(&project);
    project
        .run(RUN)
        .exits(0)
        .says("`rendercheck bless` records it");
    project.run(BLESS).exits(0).says("Wrote 1 golden");
}

/// Forty layers, each of which adds this much red.
fn layers(level: u8) -> String {
    let layer = format!(
        "
        [[draw]]
        kind = 'rect'
        rect = [0, 0, 8, 8]
        blend = 'add'
        color = [{level}, 0, 0]"
    );
    format!("size = [8, 8]{}", layer.repeat(40))
}

/// A slanted triangle that writes only depth, and then the same again with this `depth`.
fn two_passes(depth: &str) -> String {
    let triangle = "
        [[draw]]
        kind = 'mesh'
        positions = [[-0.9, -0.9, 0.2], [0.9, -0.9, 0.5], [0, 0.9, 0.8]]";
    format!(
        "size = [32, 32]
        camera.kind = 'clip'
        {triangle}
        depth = true
        color_write = ''
        {triangle}
        depth = {depth}"
    )
}

#[test]
fn no_driver_may_miss_an_exact_sum_a_tie_in_one_plane_or_the_sign_of_a_bias() {
    let pairs = [
        (layers(4), layers(3)),
        (two_passes("'less'"), two_passes("'less-equal'")),
        (two_passes("'less-equal'"), two_passes("'less'")),
        (two_passes("{ bias = 50 }"), two_passes("{ bias = -50 }")),
        (
            two_passes("{ slope_bias = -1 }"),
            two_passes("{ slope_bias = 1 }"),
        ),
    ];
    for (drawn, blessed) in pairs {
        as_if_a_driver_drew(&drawn, &blessed)
            .run(RUN)
            .exits(1)
            .never_says("compared exactly")
            .never_says("forgiven");
    }
}

/// A case of 16 × 16 with these draws.
fn small_case(keys: &str, draws: &[&str]) -> String {
    format!("size = [16, 16]\n{keys}\ndraw = [{}]", draws.join(",\n"))
}

#[test]
fn a_line_under_msaa_may_be_as_wide_as_direct3d_draws_it_and_no_wider() {
    let line = "{ kind = 'mesh', topology = 'line-list', positions = [[2, 8.5], [14, 8.5]] }";
    let as_wide_as = |width: f32| {
        let top = 8.5 - width / 2.0;
        let rect = format!("{{ kind = 'rect', rect = [2, {top}, 12, {width}] }}");
        as_if_a_driver_drew(
            &small_case("msaa = 4", &[&rect]),
            &small_case("msaa = 4", &[line]),
        )
    };
    // The nearest samples of the rows above and below are 0.625 px from the line, and the next 0.875 px.
    as_wide_as(1.4).run(RUN).exits(0).says("line rules: 24");
    as_wide_as(1.8).run(RUN).exits(1);
}

#[test]
fn what_a_line_may_write_to_the_stencil_is_forgiven_where_it_shows() {
    let through_stencil = |end: u32| {
        let line = format!(
            "{{ kind = 'mesh', topology = 'line-list', positions = [[2, 8.5], [{end}, 8.5]], color_write = '', \
             stencil = {{ reference = 1, pass = 'replace' }} }}"
        );
        let fill = "{ kind = 'fullscreen', stencil = { reference = 1, compare = 'equal' } }";
        small_case("", &[&line, fill])
    };
    let blessed = through_stencil(12);
    let a_pixel_short = as_if_a_driver_drew(&through_stencil(11), &blessed);
    a_pixel_short.run(RUN).exits(0).says("line rules: 1");
    as_if_a_driver_drew(&through_stencil(9), &blessed)
        .run(RUN)
        .exits(1);
}
