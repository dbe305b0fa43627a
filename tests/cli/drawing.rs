//! Shapes, state and assertions, with expected pixels worked out by hand.

use crate::project::{Project, case, statuses};

const COORDS: &str = "texture.t = { pattern = 'coords', size = [16, 16] }";

/// A draw list, and a pixel that it must give.
const PIXELS: &[(&str, [u32; 2], &str)] = &[
    ("{ kind = 'sprite', texture = 't', src = [2, 3, 4, 2], at = [0, 0], flip = 'x' }", [0, 0], "[5, 3, 128]"),
    ("{ kind = 'sprite', texture = 't', src = [2, 3, 4, 2], dst = [0, 0, 8, 4], flip = 'y' }", [7, 0], "[5, 4, 128]"),
    ("{ kind = 'sprite', texture = 't', src = [14, 0, 4, 4], at = [0, 0], wrap = 'repeat' }", [3, 2], "[1, 2, 128]"),
    ("{ kind = 'sprite', texture = 't', src = [14, 0, 4, 4], at = [0, 0], wrap = 'mirror' }", [3, 2], "[14, 2, 128]"),
    (
        "{ kind = 'tilemap', texture = 't', tile = [4, 4], margin = 1, spacing = 1, map = [[-1, 4]] }",
        [4, 0],
        "[6, 6, 128]",
    ),
    (
        "{ kind = 'nine-slice', texture = 't', src = [0, 0, 5, 5], border = 2, dst = [0, 0, 8, 8] }",
        [6, 4],
        "[3, 2, 128]",
    ),
    ("{ kind = 'rect', rect = [3, 3, 2, 2], scale = 2, offset = [1, 0], color = 'red' }", [6, 2], "'red'"),
    (
        "{ kind = 'rect', rect = [0, 0, 8, 8], color = [100, 0, 0] }, { kind = 'rect', rect = [0, 0, 8, 8], color = [20, 30, 0], blend = 'add' }",
        [1, 1],
        "[120, 30, 0]",
    ),
    (
        "{ kind = 'fullscreen', color = [200, 100, 50] }, { kind = 'fullscreen', color = [51, 255, 0], blend = { src = 'dst', dst = 'zero' } }",
        [1, 1],
        "[40, 100, 0]",
    ),
    (
        "{ kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, -50], color = 'red', depth = true }, { kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, 70], depth = true }",
        [1, 1],
        "'red'",
    ),
    (
        "{ kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, 0.5], depth = true }, { kind = 'rect', rect = [0, 0, 8, 8], offset = [0, 0, 0.5], color = 'red', depth = { bias = -64 } }",
        [1, 1],
        "'red'",
    ),
    ("{ kind = 'rect', rect = [0, 0, 1, 1], viewport = [4, 2, 4, 4], color = 'red' }", [4, 2], "'red'"),
    (
        "{ kind = 'rect', rect = [0, 0, 8, 8], scissor = [-4, 0, 8, 8] }, { kind = 'fullscreen', when = '1 > 2' }",
        [4, 0],
        "'black'",
    ),
];

#[test]
fn shapes_and_state_give_the_same_pixels_on_the_adapter_and_the_reference() {
    let project = Project::new();
    for (number, (draws, at, color)) in PIXELS.iter().enumerate() {
        let expect = format!(
            "expect = [{{ kind = 'pixel', at = {at:?}, color = {color} }}, {{ kind = 'same-as', adapter = 'reference' }}]"
        );
        project.write(&format!("cases/{number}.toml"), case([8, 8], &format!("{COORDS}\ndraw = [{draws}]\n{expect}")));
    }
    let more = [
        // At 90° a plane 2 away shows ±2, so x from 0 to 1 is columns 4 and 5; the nearer rect wins.
        "camera = { kind = 'perspective', eye = [0, 0, 2], fov_y = 90, reversed_z = true }\ndraw = [{ kind = 'rect', rect = [0, 0, 1, 1], color = 'red', depth = true }, { kind = 'rect', rect = [-9, -9, 18, 18], offset = [0, 0, -1], depth = true }]\nexpect = [{ kind = 'bounds', color = 'red', equals = [4, 2, 2, 2] }]",
        "format = 'bgra8unorm-srgb'\nclear = [100, 50, 200]\ndraw = [{ kind = 'rect', rect = [0, 0, 4, 8], color = [200, 128, 10] }]\nexpect = [{ kind = 'pixel', at = [0, 0], color = [200, 128, 10], tolerance = 1 }, { kind = 'pixel', at = [7, 0], color = [100, 50, 200], tolerance = 1 }]",
        "texture.t = { pattern = 'checker', size = [32, 32], colors = ['#000000', '#c8c8c8'], mipmaps = true }\ndraw = [{ kind = 'sprite', texture = 't', dst = [0, 0, 8, 8] }]\nexpect = [{ kind = 'fill', color = [100, 100, 100] }]",
    ];
    more.iter()
        .enumerate()
        .for_each(|(number, rest)| project.write(&format!("cases/more-{number}.toml"), case([8, 8], rest)));
    project.run("run").exits(0).says("16 passed");
    project.run("run --adapter reference").exits(0).says("16 passed");
}

#[test]
fn read_back_is_right_at_every_width() {
    let text = "golden = 'off'\nsize = ['w', 3]\nparams.w = 1\nsweep.w = { from = 1, to = 255, step = 1 }\n\
        texture.t = { pattern = 'coords', size = ['w', 3] }\ndraw = [{ kind = 'sprite', texture = 't', at = [0, 0] }]\n\
        expect = [{ kind = 'pixel', at = ['w - 1', 2], color = ['(w - 1) / 255', '2 / 255', '128 / 255'] }, { kind = 'same-as', adapter = 'reference' }]";
    Project::with(&[("cases/a.toml", text)]).run("run").exits(0).says("255 sweep points");
}

#[test]
fn each_assertion_fails_with_what_it_expected_and_found() {
    let failures = [
        ("kind = 'pixel', at = [0, 0], color = 'red'", "expected #ff0000 [255, 0, 0, 255] at (0, 0), found #000000"),
        ("kind = 'fill', rect = [2, 2, 5, 3], color = 'red'", "3 pixels in column 6, rows 2 to 4"),
        ("kind = 'count', color = 'red', equals = 11", "found 12 pixels in [2, 2, 4, 3]"),
        ("kind = 'edges', color = 'red', row = 2, columns = [2, 5]", "found it at [[2, 5]]"),
        ("kind = 'bounds', color = 'red', equals = [2, 2, 4, 4]", "spanning [2, 2, 4, 3]"),
        ("kind = 'mask', at = [1, 2], rows = ['rr?'], legend = { r = 'red', k = 'black' }", "+   2 kr?"),
        ("kind = 'palette', never = ['red']", "wrong: 12 pixels"),
        ("kind = 'subpixel-edge', row = 3, x = 2.5", "found it at 2"),
        ("kind = 'covered', rect = [2, 2, 4, 4]", "4 pixels in row 5"),
        ("kind = 'overdraw', max = 0", "found up to 1 time"),
        ("kind = 'on-grid', draw = 'r'", "a corner at (6.25, "),
        ("kind = 'differs-from', adapter = 'reference'", "found it equal"),
    ];
    let project = Project::new();
    let draw = "draw = [{ kind = 'rect', name = 'r', rect = [2, 2, 4.25, 3], color = 'red' }]";
    failures.iter().enumerate().for_each(|(number, (keys, _))| {
        project.write(&format!("cases/{number}.toml"), case([8, 8], &format!("{draw}\nexpect = [{{ {keys} }}]")))
    });
    failures.iter().fold(project.run("run").exits(1).says("12 failed").says("cases/0.toml:4:"), |said, (_, words)| {
        said.says(words)
    });
    ["after", "diff", "triptych"]
        .iter()
        .for_each(|name| assert!(project.image(&format!("reports/0/{name}.png")).width() >= 8));
}

#[test]
fn comparing_an_adapter_with_itself_is_pointed_out() {
    let rest = "expect = [{ kind = 'same-as', adapter = 'reference' }]";
    let project = Project::with(&[("cases/a.toml", &case([8, 8], rest))]);
    project.run("run --adapter reference").exits(0).says("the reference adapter drew both sides");
    let warnings = &project.json("run --adapter auto")["cases"][0]["warnings"];
    assert!(warnings.as_array().is_none_or(Vec::is_empty), "{warnings}");
}

#[test]
fn aligned_measures_fractions_of_a_pixel() {
    let rest = "params = { x = 0, y = 0 }\ntexture.t = { pattern = 'noise', size = [16, 16] }\n\
        draw = [{ kind = 'sprite', texture = 't', at = ['8 + x', '8 + y'], filter = 'linear' }]\nexpect = [{ kind = 'aligned', texture = 't', at = [8, 8] }]";
    let project = Project::with(&[("cases/a.toml", &case([32, 32], rest))]);
    for (x, y) in [(-0.5, 0.25), (0.125, 0.0), (3.3, -2.7)] {
        let measured = &project.json(&format!("run --set x={x} --set y={y}"))["cases"][0]["checks"][0]["measured"];
        assert!(
            (measured[0].as_f64().unwrap() - x).abs() < 0.02 && (measured[1].as_f64().unwrap() - y).abs() < 0.02,
            "{measured}"
        );
    }
}

#[test]
fn debug_shapes_share_one_draw_call() {
    let shapes = "draw = [{ kind = 'box', min = [1, 1], max = [6, 6] }, { kind = 'sphere', center = [4, 4], radius = 2, segments = 5 }, \
        { kind = 'normal', origin = [0, 0], direction = [1, 1], length = 4 }, { kind = 'ray', origin = [0, 0], direction = [1, 0], length = 4 }]\n\
        expect = [{ kind = 'count', color = 'black', max = 60 }]";
    let project = Project::with(&[("cases/a.toml", &case([8, 8], shapes))]);
    assert_eq!(project.json("run --timings")["cases"][0]["memory"]["draw_calls"], 1);
    let counts: Vec<_> =
        project.json("inspect a")["draws"].as_array().unwrap().iter().map(|draw| draw["vertices"].clone()).collect();
    assert_eq!(counts, [24, 30, 6, 2]);
}

#[test]
fn xfail_skip_bug_tags_and_filters() {
    let black =
        |extra: &str, color: &str| case([4, 4], &format!("{extra}\nexpect = [{{ kind = 'fill', color = '{color}' }}]"));
    let project = Project::with(&[
        ("cases/a.toml", &black("xfail = 'known'\ntags = ['ui']", "red")),
        ("cases/b.toml", &black("xfail = 'gone'", "black")),
        ("cases/c.toml", &black("skip = 'later'", "red")),
        ("cases/d.toml", &black("params.x = 0\nbug.x = 1", "black")),
    ]);
    assert_eq!(statuses(&project.json("run")), ["xfail", "fail", "skip", "fail"]);
    assert_eq!(statuses(&project.json("run --tag ui")), ["xfail"]);
    assert_eq!(statuses(&project.json("run --filter c")), ["skip"]);
    project.run("run --filter nothing").exits(2).says("no case matched");
    project.run("run --set y=1").exits(2).says("unknown parameter `y`");
}

#[test]
fn inspect_gives_a_pixels_texels_and_blend() {
    let rest = "texture.t = { rows = ['kw'], legend = { k = 'black', w = '#c8c8c8' } }\n\
        draw = [{ kind = 'sprite', texture = 't', at = [0.25, 0], filter = 'linear' }]\nexpect = [{ kind = 'overdraw', max = 1 }]";
    let project = Project::with(&[("cases/a.toml", &case([4, 1], rest))]);
    project.run("inspect a --pixel 1,0").exits(0).says("weight 0.250").says("weight 0.750").says("gives #969696");
    project.run("inspect a --pixel 2,0").exits(0).says("0.25 px outside its edge");
}

#[test]
fn audit_names_what_a_weak_case_misses() {
    let rest = "draw = [{ kind = 'fullscreen', color = 'navy' }, { kind = 'rect', rect = [2, 2, 4, 3], color = 'red' }]\n\
        expect = [{ kind = 'covered' }, { kind = 'pixel', at = [4, 3], color = 'red', tolerance = 20 }]";
    let project = Project::with(&[
        ("cases/weak.toml", &case([16, 8], rest)),
        ("cases/blank.toml", "size = [4, 4]\ntolerance.channel = 9"),
    ]);
    project.run("bless").exits(0);
    let said = project.run("audit").exits(1).says("a vertical flip went unnoticed").says("satisfied by draw 1");
    said.says("tolerance = 20 where 0 would do").says("channel = 9 where 0 would do").says("the golden is all #000000");
}

#[test]
fn faults_that_could_slip_past_an_assertion_do_not() {
    let pixel = "draw = [{ kind = 'rect', rect = ['x', 0, 4, 4] }]\nexpect = [{ kind = 'pixel', at = [0, 0], color = 'white' }]";
    let slips = [
        "draw = [{ kind = 'rect', rect = [0, 0, 8, 16], color = 'red' }, { kind = 'rect', rect = [9, 0, 7, 16], color = 'blue' }]\nexpect = [{ kind = 'no-seam' }]",
        "msaa = 4\ndraw = [{ kind = 'rect', rect = [0, 0, 4.4, 8] }, { kind = 'rect', rect = [3.6, 0, 4.4, 8] }]\nexpect = [{ kind = 'overdraw', max = 1 }]",
        "texture.t = { pattern = 'checker', size = [8, 8] }\ndraw = [{ kind = 'sprite', texture = 't', at = [5, 5] }]\nexpect = [{ kind = 'aligned', texture = 't', at = [4, 4] }]",
        &format!("xfail = 'gone'\nparams = {{ x = 0, y = 0 }}\nbug.y = 1\n{pixel}"),
        &format!(
            "params.x = 0\nsweep.x = [0, 1]\nframes = {{ count = 2, inputs = [{{ frame = 0, x = 0 }}] }}\n{pixel}"
        ),
    ];
    let project = Project::new();
    slips
        .iter()
        .enumerate()
        .for_each(|(number, rest)| project.write(&format!("cases/{number}.toml"), case([16, 16], rest)));
    assert_eq!(statuses(&project.json("run")), ["fail"; 5]);
}

#[test]
fn no_seam_sees_a_gap_behind_a_sprite_or_of_a_middling_colour_but_not_a_soft_edge() {
    let halves = |left: &str, right: &str, from: f64| {
        format!(
            "{{ kind = 'rect', rect = [0, 0, 32.5, 64], color = '{left}' }}, {{ kind = 'rect', rect = [{from}, 0, 32, 64], color = '{right}' }}"
        )
    };
    let sprite = "{ kind = 'rect', rect = [24, 20, 16, 16], color = 'red' }";
    let soft = "{ kind = 'fullscreen', color = 'red' }, { kind = 'rect', rect = [32.5, 0, 32, 64], color = 'lime' }";
    for (keys, draws, code) in [
        ("", format!("{}, {sprite}", halves("green", "green", 33.0)), 1),
        ("clear = '#6495ed'", halves("#101010", "white", 33.0), 1),
        ("msaa = 4", soft.to_owned(), 0),
        ("msaa = 4\nformat = 'rgba8unorm-srgb'", soft.to_owned(), 0),
    ] {
        let text = case([64, 64], &format!("{keys}\ndraw = [{draws}]\nexpect = [{{ kind = 'no-seam' }}]"));
        Project::with(&[("cases/a.toml", &text)]).run("run").exits(code);
    }
}

#[test]
fn the_last_mipmap_of_an_odd_texture_is_its_mean() {
    let rest = "texture.t = { rows = ['bbbbw'], legend = { b = 'black', w = 'white' }, mipmaps = true }\n\
        draw = [{ kind = 'sprite', texture = 't', dst = [0, 0, 1, 1] }]\nexpect = [{ kind = 'fill', color = [51, 51, 51] }]";
    Project::with(&[("cases/a.toml", &case([1, 1], rest))]).run("run").exits(0);
}

#[test]
fn a_pixels_history_has_what_was_culled_and_each_point_once() {
    let rest = "draw = [{ kind = 'mesh', positions = [[0, 0], [8, 0], [0, 8]], cull = 'back' }, \
        { kind = 'mesh', topology = 'point-list', positions = [[2.5, 3.5]] }]\nexpect = [{ kind = 'count', color = 'white', equals = 1 }]";
    let project = Project::with(&[("cases/a.toml", &case([8, 8], rest))]);
    project.run("run --adapter reference").exits(0);
    let said = project.json("inspect cases/a.toml --pixel 2,3").to_string();
    assert_eq!(
        ["culled", "drawn", "missed"].map(|fate| said.matches(&format!("\"fate\":\"{fate}\"")).count()),
        [1, 1, 0]
    );
}
