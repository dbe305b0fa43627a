//! A parameter keeps its type and its value, from the case to the shader or the engine.

use crate::support::{Project, case};

/// A suite whose renderer adds a line to the file `arguments` each time it draws.
#[cfg(unix)]
fn engine(arguments: &str, case_keys: &str) -> Project {
    let config = format!(
        "[renderer.e]
        command = ['sh', 'e.sh', '{{output}}', {arguments}]
        extension = 'ppm'"
    );
    let text = format!(
        "renderer = 'e'
        golden = 'off'
        expect = [{{ kind = 'fill', color = 'red' }}]
        {case_keys}"
    );
    let script = r#"
        echo 'P3 1 1 255 255 0 0' > "$1"
        shift
        echo "$@" >> arguments"#;
    Project::with(&[
        ("rendercheck.toml", &config),
        ("e.sh", script),
        ("cases/a.toml", &text),
    ])
}

#[cfg(unix)]
#[test]
fn text_reaches_an_engine_as_written_and_an_expression_evaluated() {
    let mixed = engine(
        "'{day}', '{version}', '{doubled}', '{doubled:text}', '{ratio:number}'",
        "[params]
        day = '2024-01-05'
        version = '1.10'
        level = 4
        doubled = 'level * 2'
        ratio = '1/4'",
    );
    mixed.run("run").exits(0);
    mixed.run("run --set version=2.50 --set level=5").exits(0);
    assert_eq!(
        mixed.text("arguments"),
        "2024-01-05 1.10 8 level * 2 0.25\n\
         2024-01-05 2.50 10 level * 2 0.25\n"
    );

    let numeric = engine("'{gain}'", "params.gain = 0.5");
    numeric.run("run --set gain=1/4").exits(0);
    assert_eq!(numeric.text("arguments"), "0.25\n");

    let swept = engine(
        "'{version}'",
        "params.version = '1.0'
        sweep.version = ['1.10', '007']",
    );
    swept.run("run --jobs 1").exits(0);
    swept.run("run --jobs 1 --sweep version=3.10,3.20").exits(0);
    assert_eq!(swept.text("arguments"), "1.0\n1.10\n007\n1.0\n3.10\n3.20\n");
}

#[cfg(unix)]
#[test]
fn a_sweep_ends_on_its_last_value_whatever_the_step() {
    // The case as written, with 9, is drawn first.
    let ranges = [
        ("from = 0, to = 10, step = 4", "9 0 4 8 10"),
        ("from = 1, to = 0, step = -0.75", "9 1.0 0.25 0.0"),
        ("from = 0, to = 0.3, step = 0.1", "9 0.0 0.1 0.2 0.3"),
    ];
    for (range, expected) in ranges {
        let project = engine("'{x}'", &format!("params.x = 9\nsweep.x = {{ {range} }}"));
        project.run("run --jobs 1").exits(0);

        let arguments = project.text("arguments");
        let values: Vec<&str> = arguments.split_whitespace().collect();
        assert_eq!(values.join(" "), expected);
    }
}

/// If `GAIN` were an integer, the division would round down.
const QUARTER_OF_GAIN: &str = "\
#version 450
out vec4 color;
void main() { color = vec4(GAIN / 4, 0.0, 0.0, 1.0); }";

#[test]
fn a_float_define_stays_a_float_at_a_whole_value() {
    for (define, red) in [("$gain", "gain / 4"), ("gain * 2", "gain / 2")] {
        let rest = format!(
            "params.gain = 0.5
            sweep.gain = {{ from = 0.5, to = 1.5, step = 0.5 }}
            draw = [{{ kind = 'fullscreen', shader = 's.frag', defines.GAIN = '{define}' }}]
            expect = [{{ kind = 'fill', color = ['{red}', 0, 0], tolerance = 1 }}]"
        );
        let project = Project::with_case(&case([4, 4], &rest));
        project.write("cases/s.frag", QUARTER_OF_GAIN);

        project.run("run --jobs 1").exits(0).says("3 sweep points");
        project.run("run --set gain=1").exits(0);
    }
}

#[test]
fn a_random_parameter_has_one_value_in_a_frame() {
    let rest = "
        frames.count = 20
        params = { x = 'floor(random() * 60)', at = ['floor(random( ) * 60)', 2] }
        texture.t = { rows = ['r'], legend.r = 'red' }
        draw = [
            { kind = 'rect', rect = ['random() * 60', 3, 1, 1], color = 'blue' },
            { kind = 'sprite', texture = 't', at = '$at' },
            { kind = 'rect', rect = ['x', 0, 1, 1] },
            { kind = 'rect', rect = ['x', 1, 1, 1] },
        ]
        expect = [
            { kind = 'bounds', color = 'white', equals = ['x', 0, 1, 2] },
            { kind = 'pixel', at = '$at', color = 'red' },
        ]";
    let project = Project::with_case(&case([64, 4], rest));
    project.run("run --jobs 1").exits(0);
    project
        .run("run --jobs 1 --set x=floor(random()*50)")
        .exits(0);

    // It has another value in the next frame.
    let with_stable = "expect = [{ kind = 'stable', rect = [0, 0, 64, 2] },";
    project.edit("cases/a.toml", "expect = [", with_stable);
    project.run("run").exits(1).says("failed stable");
}
