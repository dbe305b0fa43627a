//! `inspect` and `audit` explain a case.

use crate::support::{Project, case};

#[test]
fn inspect_gives_a_pixels_texels_and_blend() {
    let rest = "
        texture.t = { rows = ['kw'], legend = { k = 'black', w = '#c8c8c8' } }
        draw = [{ kind = 'sprite', texture = 't', at = [0.25, 0], filter = 'linear' }]
        expect = [{ kind = 'overdraw', max = 1 }]";
    let project = Project::with_case(&case([4, 1], rest));

    // Three quarters of 0xc8 are 0x96.
    project
        .run("inspect a --pixel 1,0")
        .exits(0)
        .says("weight 0.250")
        .says("weight 0.750")
        .says("gives #969696");
    project
        .run("inspect a --pixel 2,0")
        .exits(0)
        .says("0.25 px outside its edge");
}

#[test]
fn a_pixels_history_has_what_was_culled_and_each_point_once() {
    let rest = "
        draw = [
            { kind = 'mesh', positions = [[0, 0], [8, 0], [0, 8]], cull = 'back' },
            { kind = 'mesh', topology = 'point-list', positions = [[2.5, 3.5]] },
        ]
        expect = [{ kind = 'count', color = 'white', equals = 1 }]";
    let project = Project::with_case(&case([8, 8], rest));
    project.run("run --adapter reference").exits(0);

    let said = project
        .run_json("inspect cases/a.toml --pixel 2,3")
        .exits(0);
    let inspection = said.json().to_string();
    assert_eq!(inspection.matches(r#""fate":"culled""#).count(), 1);
    assert_eq!(inspection.matches(r#""fate":"drawn""#).count(), 1);
    assert_eq!(inspection.matches(r#""fate":"missed""#).count(), 0);
}

#[test]
fn audit_names_what_a_weak_case_misses() {
    let weak = "
        draw = [
            { kind = 'fullscreen', color = 'navy' },
            { kind = 'rect', rect = [2, 2, 4, 3], color = 'red' },
        ]
        expect = [
            { kind = 'covered' },
            { kind = 'pixel', at = [4, 3], color = 'red', tolerance = 20 },
        ]";
    let project = Project::new();
    project.write("cases/weak.toml", case([16, 8], weak));
    project.write("cases/blank.toml", "size = [4, 4]\ntolerance.channel = 9");
    project.run("bless").exits(0);

    project
        .run("audit")
        .exits(1)
        .says("a vertical flip went unnoticed")
        .says("satisfied by draw 1")
        .says("tolerance = 20 where 0 would do")
        .says("channel = 9 where 0 would do")
        .says("the golden is all #000000");
}
