//! Each assertion fails when it should, and says why.

use crate::support::{Project, Said, case, statuses, warnings};

/// The keys of an assertion that a red rect at [2, 2, 4.25, 3] fails, and what it then says.
const FAILURES: [(&str, &str); 12] = [
    (
        "kind = 'pixel', at = [0, 0], color = 'red'",
        "expected #ff0000 [255, 0, 0, 255] at (0, 0), found #000000",
    ),
    (
        "kind = 'fill', rect = [2, 2, 5, 3], color = 'red'",
        "3 pixels in column 6, rows 2 to 4",
    ),
    (
        "kind = 'count', color = 'red', equals = 11",
        "found 12 pixels in [2, 2, 4, 3]",
    ),
    (
        "kind = 'edges', color = 'red', row = 2, columns = [2, 5]",
        "found it at [[2, 5]]",
    ),
    (
        "kind = 'bounds', color = 'red', equals = [2, 2, 4, 4]",
        "spanning [2, 2, 4, 3]",
    ),
    (
        "kind = 'mask', at = [1, 2], rows = ['rr?'], legend = { r = 'red', k = 'black' }",
        "+   2 kr?",
    ),
    ("kind = 'palette', never = ['red']", "wrong: 12 pixels"),
    ("kind = 'subpixel-edge', row = 3, x = 2.5", "found it at 2"),
    ("kind = 'covered', rect = [2, 2, 4, 4]", "4 pixels in row 5"),
    ("kind = 'overdraw', max = 0", "found up to 1 time"),
    ("kind = 'on-grid', draw = 'r'", "a corner at (6.25, "),
    (
        "kind = 'differs-from', adapter = 'reference'",
        "found it equal",
    ),
];

#[test]
fn each_assertion_fails_with_what_it_expected_and_found() {
    let project = Project::new();
    for (number, (keys, _)) in FAILURES.iter().enumerate() {
        let rest = format!(
            "draw = [{{ kind = 'rect', name = 'r', rect = [2, 2, 4.25, 3], color = 'red' }}]
            expect = [{{ {keys} }}]"
        );
        project.write(&format!("cases/{number}.toml"), case([8, 8], &rest));
    }

    let mut said = project
        .run("run")
        .exits(1)
        .says("12 failed")
        .says("cases/0.toml:4:");
    for (_, words) in FAILURES {
        said = said.says(words);
    }
    project.assert_a_driver_drew_the_last_run();

    for name in ["after", "diff", "triptych"] {
        let picture = project.image(&format!("reports/0/{name}.png"));
        assert!(picture.width() >= 8, "{name}");
    }
}

#[test]
fn comparing_an_adapter_with_itself_is_pointed_out() {
    let rest = "expect = [{ kind = 'same-as', adapter = 'reference' }]";
    let project = Project::with_case(&case([8, 8], rest));

    project
        .run("run --adapter reference")
        .exits(0)
        .says("the reference adapter drew both sides");

    let results = project.run_json("run --adapter auto").exits(0).json();
    let warnings = warnings(&results["cases"][0]);
    assert!(warnings.is_empty(), "{warnings:?}");
}

#[test]
fn aligned_measures_fractions_of_a_pixel() {
    const MOST_ERROR: f64 = 0.02;
    let rest = "
        params = { x = 0, y = 0 }
        texture.t = { pattern = 'noise', size = [16, 16] }
        draw = [{ kind = 'sprite', texture = 't', at = ['8 + x', '8 + y'], filter = 'linear' }]
        expect = [{ kind = 'aligned', texture = 't', at = [8, 8] }]";
    let project = Project::with_case(&case([32, 32], rest));

    for (x, y) in [(-0.5, 0.25), (0.125, 0.0), (3.3, -2.7)] {
        let arguments = format!("run --set x={x} --set y={y}");
        let results = project.run_json(&arguments).exits(1).json();

        let measured = &results["cases"][0]["checks"][0]["measured"];
        let measured_x = measured[0].as_f64().unwrap();
        let measured_y = measured[1].as_f64().unwrap();
        assert!((measured_x - x).abs() < MOST_ERROR, "{measured}");
        assert!((measured_y - y).abs() < MOST_ERROR, "{measured}");
    }
}

/// A black frame that is expected to be all `color`.
fn blank_case(keys: &str, color: &str) -> String {
    let rest = format!("{keys}\nexpect = [{{ kind = 'fill', color = '{color}' }}]");
    case([4, 4], &rest)
}

#[test]
fn xfail_skip_bug_tags_and_filters() {
    let known_failure = blank_case("xfail = 'known'\ntags = ['ui']", "red");
    let mended_failure = blank_case("xfail = 'gone'", "black");
    let skipped = blank_case("skip = 'later'", "red");
    let harmless_bug = blank_case("params.x = 0\nbug.x = 1", "black");
    let project = Project::with(&[
        ("cases/a.toml", &known_failure),
        ("cases/b.toml", &mended_failure),
        ("cases/c.toml", &skipped),
        ("cases/d.toml", &harmless_bug),
    ]);

    let all = project.run_json("run").exits(1).json();
    assert_eq!(statuses(&all), ["xfail", "fail", "skip", "fail"]);

    let tagged = project.run_json("run --tag ui").exits(0).json();
    assert_eq!(statuses(&tagged), ["xfail"]);

    let filtered = project.run_json("run --filter c").exits(0).json();
    assert_eq!(statuses(&filtered), ["skip"]);

    project
        .run("run --filter nothing")
        .exits(2)
        .says("no case matched");
    project
        .run("run --set y=1")
        .exits(2)
        .says("unknown parameter `y`");
}

const GAP_BETWEEN_TWO_COLORS: &str = "
    draw = [
        { kind = 'rect', rect = [0, 0, 8, 16], color = 'red' },
        { kind = 'rect', rect = [9, 0, 7, 16], color = 'blue' },
    ]
    expect = [{ kind = 'no-seam' }]";

const OVERLAP_OF_SAMPLES_ONLY: &str = "
    msaa = 4
    draw = [
        { kind = 'rect', rect = [0, 0, 4.4, 8] },
        { kind = 'rect', rect = [3.6, 0, 4.4, 8] },
    ]
    expect = [{ kind = 'overdraw', max = 1 }]";

const CHECKER_MOVED_DIAGONALLY: &str = "
    texture.t = { pattern = 'checker', size = [8, 8] }
    draw = [{ kind = 'sprite', texture = 't', at = [5, 5] }]
    expect = [{ kind = 'aligned', texture = 't', at = [4, 4] }]";

const XFAIL_WHOSE_BUG_IS_HARMLESS: &str = "
    xfail = 'gone'
    params = { x = 0, y = 0 }
    bug.y = 1
    draw = [{ kind = 'rect', rect = ['x', 0, 4, 4] }]
    expect = [{ kind = 'pixel', at = [0, 0], color = 'white' }]";

const SWEEP_OF_AN_INPUT: &str = "
    params.x = 0
    sweep.x = [0, 1]
    frames = { count = 2, inputs = [{ frame = 0, x = 0 }] }
    draw = [{ kind = 'rect', rect = ['x', 0, 4, 4] }]
    expect = [{ kind = 'pixel', at = [0, 0], color = 'white' }]";

#[test]
fn faults_that_could_slip_past_an_assertion_do_not() {
    let faults = [
        GAP_BETWEEN_TWO_COLORS,
        OVERLAP_OF_SAMPLES_ONLY,
        CHECKER_MOVED_DIAGONALLY,
        XFAIL_WHOSE_BUG_IS_HARMLESS,
        SWEEP_OF_AN_INPUT,
    ];
    let project = Project::new();
    for (number, rest) in faults.iter().enumerate() {
        project.write(&format!("cases/{number}.toml"), case([16, 16], rest));
    }

    let results = project.run_json("run").exits(1).json();
    assert_eq!(statuses(&results), ["fail"; 5]);
}

fn run_no_seam(scene: &str) -> Said {
    let rest = format!("{scene}\nexpect = [{{ kind = 'no-seam' }}]");
    Project::with_case(&case([64, 64], &rest)).run("run")
}

#[test]
fn no_seam_sees_a_gap_behind_a_sprite_or_of_a_middling_colour_but_not_a_soft_edge() {
    let behind_a_sprite = "
        draw = [
            { kind = 'rect', rect = [0, 0, 32.5, 64], color = 'green' },
            { kind = 'rect', rect = [33, 0, 32, 64], color = 'green' },
            { kind = 'rect', rect = [24, 20, 16, 16], color = 'red' },
        ]";
    run_no_seam(behind_a_sprite).exits(1);

    let middling = "
        clear = '#6495ed'
        draw = [
            { kind = 'rect', rect = [0, 0, 32.5, 64], color = '#101010' },
            { kind = 'rect', rect = [33, 0, 32, 64], color = 'white' },
        ]";
    run_no_seam(middling).exits(1);

    let soft = "
        msaa = 4
        draw = [
            { kind = 'fullscreen', color = 'red' },
            { kind = 'rect', rect = [32.5, 0, 32, 64], color = 'lime' },
        ]";
    run_no_seam(soft).exits(0);
    run_no_seam(&format!("format = 'rgba8unorm-srgb'\n{soft}")).exits(0);
}
