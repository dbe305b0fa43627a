//! A parameter keeps its type and its value, from the case to the shader or the engine.

use crate::project::{Project, case};

#[cfg(unix)]
fn engine(arguments: &str, rest: &str) -> Project {
    let config = format!("[renderer.e]\ncommand = ['sh', 'e.sh', '{{output}}', {arguments}]\nextension = 'ppm'");
    let text = format!("renderer = 'e'\ngolden = 'off'\nexpect = [{{ kind = 'fill', color = 'red' }}]\n{rest}");
    let script = "echo 'P3 1 1 255 255 0 0' > \"$1\"; shift; echo \"$@\" >> arguments";
    Project::with(&[("rendercheck.toml", &config), ("e.sh", script), ("cases/a.toml", &text)])
}

#[cfg(unix)]
#[test]
fn text_reaches_an_engine_as_written_and_an_expression_evaluated() {
    let project = engine(
        "'{day}', '{version}', '{doubled}', '{doubled:text}', '{ratio:number}'",
        "params = { day = '2024-01-05', version = '1.10', level = 4, doubled = 'level * 2', ratio = '1/4' }",
    );
    project.run("run").exits(0);
    project.run("run --set version=2.50 --set level=5").exits(0);
    assert_eq!(project.text("arguments"), "2024-01-05 1.10 8 level * 2 0.25\n2024-01-05 2.50 10 level * 2 0.25\n");

    let numeric = engine("'{gain}'", "params.gain = 0.5");
    numeric.run("run --set gain=1/4").exits(0);
    assert_eq!(numeric.text("arguments"), "0.25\n");

    let swept = engine("'{version}'", "params.version = '1.0'\nsweep.version = ['1.10', '007']");
    swept.run("run").exits(0);
    swept.run("run --sweep version=3.10,3.20").exits(0);
    assert_eq!(swept.text("arguments"), "1.0\n1.10\n007\n1.0\n3.10\n3.20\n");
}

#[cfg(unix)]
#[test]
fn a_sweep_ends_on_its_last_value_whatever_the_step() {
    for (range, values) in [
        ("from = 0, to = 10, step = 4", "9 0 4 8 10"),
        ("from = 1, to = 0, step = -0.75", "9 1.0 0.25 0.0"),
        ("from = 0, to = 0.3, step = 0.1", "9 0.0 0.1 0.2 0.3"),
    ] {
        let project = engine("'{x}'", &format!("params.x = 9\nsweep.x = {{ {range} }}"));
        project.run("run").exits(0);
        assert_eq!(project.text("arguments").split_whitespace().collect::<Vec<_>>().join(" "), values);
    }
}

#[test]
fn a_float_define_stays_a_float_at_a_whole_value() {
    let shader = "#version 450\nout vec4 color;\nvoid main() { color = vec4(GAIN / 4, 0.0, 0.0, 1.0); }";
    for (define, red) in [("$gain", "gain / 4"), ("gain * 2", "gain / 2")] {
        let rest = format!(
            "params.gain = 0.5\nsweep.gain = {{ from = 0.5, to = 1.5, step = 0.5 }}\n\
             draw = [{{ kind = 'fullscreen', shader = 's.frag', defines.GAIN = '{define}' }}]\n\
             expect = [{{ kind = 'fill', color = ['{red}', 0, 0], tolerance = 1 }}]"
        );
        let project = Project::with(&[("cases/s.frag", shader), ("cases/a.toml", &case([4, 4], &rest))]);
        project.run("run").exits(0).says("3 sweep points");
        project.run("run --set gain=1").exits(0);
    }
}

#[test]
fn a_random_parameter_has_one_value_in_a_frame() {
    let rest = "frames.count = 20\nparams = { x = 'floor(random() * 60)', at = ['floor(random( ) * 60)', 2] }\n\
        texture.t = { rows = ['r'], legend.r = 'red' }\n\
        draw = [{ kind = 'rect', rect = ['random() * 60', 3, 1, 1], color = 'blue' }, { kind = 'sprite', texture = 't', at = '$at' },\n\
          { kind = 'rect', rect = ['x', 0, 1, 1] }, { kind = 'rect', rect = ['x', 1, 1, 1] }]\n\
        expect = [{ kind = 'bounds', color = 'white', equals = ['x', 0, 1, 2] }, { kind = 'pixel', at = '$at', color = 'red' }]";
    let project = Project::with(&[("cases/a.toml", &case([64, 4], rest))]);
    project.run("run").exits(0);
    project.run("run --set x=floor(random()*50)").exits(0);
    project.edit("cases/a.toml", "expect = [", "expect = [{ kind = 'stable', rect = [0, 0, 64, 2] }, ");
    project.run("run").exits(1).says("failed stable");
}
