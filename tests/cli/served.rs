//! Renderers that stay alive, and commands that run side by side.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, eventually, verdicts};

/// It draws red from its parameter, after whatever `FAULT` does in the case called `b`.
const ENGINE: &str = r#"
import json, os, subprocess, sys, time
print(os.getpid(), file=open("started", "a"))
for line in sys.stdin:
    print(line, end="", file=open("requests", "a"))
    asked = json.loads(line)
    print("drawing", asked["case"], flush=True)
    if asked["case"] == "b":
        FAULT
    open(asked["output"], "wb").write(bytes([asked["params"]["red"], 0, 0]) * asked["width"] * asked["height"])
    print(json.dumps({"id": asked["id"]}), flush=True)
open("tidied", "w")
"#;

const CONFIG: &str =
    "[renderer.e]\ncommand = ['python3', 'engine.py']\nserve = true\nraw.format = 'rgb'\n";

const CASE: &str = "
size = [2, 2]
renderer = 'e'
golden = 'off'
expect = [{ kind = 'fill', color = ['red / 255', 0, 0] }]
[params]
red = 9
";

/// A helper that leaves the engine's process group, as a browser does.
const DETACHES: &str = "print(subprocess.Popen(['sleep', '300'], start_new_session=True).pid, file=open('started', 'a'))";

fn engine(fault: &str) -> Project {
    let project = Project::with(&[
        ("rendercheck.toml", CONFIG),
        ("engine.py", &ENGINE.replace("FAULT", fault)),
    ]);
    for name in ["a", "b", "c"] {
        project.write(&format!("cases/{name}.toml"), CASE);
    }
    project
}

fn started(project: &Project) -> Vec<String> {
    project.text("started").lines().map(str::to_owned).collect()
}

/// One that is dead may stay listed, in the state Z.
fn is_alive(process: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat"));
    status.is_ok_and(|status| !status.contains(") Z "))
}

#[track_caller]
fn assert_nothing_is_left(project: &Project) {
    eventually(|| !started(project).iter().any(|process| is_alive(process)));
}

#[test]
fn one_engine_serves_every_case_and_point_and_may_tidy_up() {
    let project = engine("pass");
    project.write(
        "cases/b.toml",
        format!("{CASE}[sweep]\nred = {{ from = 0, to = 199, step = 1 }}"),
    );
    project
        .run("run --jobs 1")
        .exits(0)
        .says("200 sweep points")
        .never_says("Note");
    assert_eq!(started(&project).len(), 1);
    // The sweep, and each case as written.
    assert_eq!(project.text("requests").lines().count(), 203);
    assert!(project.has("tidied"));
}

#[test]
fn a_request_has_each_parameter_in_its_own_type() {
    let project = engine("pass");
    project.write("rendercheck.toml", format!("{CONFIG}scene = true"));
    let params = "zoom = 2.0\nhalf = 'red / 2'\nname = '1.10'\non = true\nat = [1, 'red + 1']\n[frames]\ncount = 2\ndt = 0.5";
    project.write("cases/a.toml", format!("{CASE}{params}"));
    project.run("run cases/a.toml").exits(0);

    let mut request: Value =
        serde_json::from_str(project.text("requests").lines().last().unwrap()).unwrap();
    let request = request.as_object_mut().unwrap();
    assert!(
        request
            .remove("output")
            .unwrap()
            .as_str()
            .unwrap()
            .ends_with(".raw")
    );
    assert!(
        request
            .remove("scene")
            .unwrap()
            .as_str()
            .unwrap()
            .ends_with(".json")
    );
    let expected = json!({
        "version": 1, "id": 2, "case": "a", "width": 2, "height": 2, "frame": 1, "time": 0.5,
        "params": { "red": 9, "zoom": 2.0, "half": 4.5, "name": "1.10", "on": true, "at": [1, 10] },
        "written": { "half": "red / 2" },
    });
    assert_eq!(Value::from(request.clone()), expected);
}

#[test]
fn a_fault_costs_one_case_and_leaves_no_process() {
    let faults = [
        ("raise MemoryError('no more')", "MemoryError: no more", 2),
        ("os.abort()", "SIGABRT", 2),
        ("time.sleep(300)", "timed out after 3 s", 2),
        (
            "print({'id': asked['id']}, flush=True); continue",
            "is garbled",
            2,
        ),
        (
            "print('{\"id\": 99}', flush=True); continue",
            "is garbled",
            2,
        ),
        (
            "print(json.dumps({'id': asked['id']}), flush=True); continue",
            "wrote no frame",
            1,
        ),
        (
            "print(json.dumps({'id': asked['id'], 'error': 'no font'}), flush=True); continue",
            "no font",
            1,
        ),
    ];
    for (fault, complaint, engines) in faults {
        let project = engine(&format!("asked['frame'] == 0 and {DETACHES}; {fault}"));
        project.write("cases/b.toml", format!("{CASE}[frames]\ncount = 3"));
        let said = project.run_json("run --jobs 1 --timeout 3").exits(2);
        let results = said
            .says(complaint)
            .says("drawing b")
            .says("at frame 0")
            .json();
        assert_eq!(
            verdicts(&results),
            ["a pass", "b error", "c pass"],
            "{fault}"
        );
        // And one helper.
        assert_eq!(started(&project).len(), engines + 1, "{fault}");
        assert_nothing_is_left(&project);
    }
}

#[test]
fn no_process_outlives_a_run_that_is_stopped() {
    for signal in ["-INT", "-KILL"] {
        let project = engine(&format!("{DETACHES}; open('hangs', 'w'); time.sleep(300)"));
        let mut run = project.start("run --jobs 1");
        eventually(|| project.has("hangs"));
        assert!(started(&project).iter().all(|process| is_alive(process)));

        let sent = Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", run.id())])
            .status();
        assert!(sent.unwrap().success());
        run.wait().unwrap();
        assert_nothing_is_left(&project);
    }
}

#[test]
fn an_assertion_may_ask_the_engine_in_the_middle_of_a_sweep() {
    let project = engine("pass");
    let case = CASE.replace(
        "expect = [",
        "expect = [{ kind = 'stable', tolerance = 3 }, ",
    );
    project.write(
        "cases/a.toml",
        format!("{case}[sweep]\nred = [10, 11, 12, 13, 14]"),
    );
    let results = project.run_json("run cases/a.toml").exits(1).json();
    // 13 and 14 are more than 3 from the 9 of [params].
    assert_eq!(
        results["cases"][0]["sweep"]["ranges"][0]["failing"],
        json!([["13", "14"]])
    );
}

#[test]
fn a_frame_that_is_no_longer_wanted_does_the_engine_no_harm() {
    // The bug is noticed at its first frame, when the second has been asked for already.
    let project = engine("time.sleep(0.1)");
    project.write(
        "cases/b.toml",
        format!("{CASE}[bug]\nred = 200\n[frames]\ncount = 2"),
    );
    project.run("run --jobs 1").exits(0);
    assert_eq!(started(&project).len(), 1);
}

#[test]
fn a_script_is_an_input_and_a_log_is_not() {
    let project = engine("pass");
    project.edit(
        "rendercheck.toml",
        "'engine.py'",
        "'engine.py', '--log=requests'",
    );
    project.write(
        "cases/a.toml",
        "size = [2, 2]\nrenderer = 'e'\nparams.red = 9",
    );
    project.run("bless cases/a.toml").exits(0);

    let watch = project.watch("cases/a.toml");
    project.edit("engine.py", ", 0, 0]", ", 99, 0]");
    watch.comes_to(1);
    assert!(
        watch
            .log()
            .contains("changed since the bless: engine.py changed\n"),
        "{}",
        watch.log()
    );
    assert_eq!(watch.log().matches("Watching").count(), 2);
}

#[test]
fn a_bless_records_an_input_that_has_changed_without_changing_the_frame() {
    let project = engine("pass");
    project.write(
        "cases/a.toml",
        "size = [2, 2]\nrenderer = 'e'\nparams.red = 9",
    );
    project.run("bless cases/a.toml").exits(0);

    project.write("lib/shade.py", "GREEN = 0");
    project.write("rendercheck.toml", format!("{CONFIG}inputs = ['lib']"));
    project.edit(
        "engine.py",
        ", 0, 0]",
        ", __import__('lib.shade').shade.GREEN, 0]",
    );
    project
        .run("bless cases/a.toml")
        .exits(0)
        .says("of a changed renderer");
    project
        .run("bless cases/a.toml")
        .exits(0)
        .says("Wrote 0 goldens");

    project.write("lib/shade.py", "GREEN = 99");
    project
        .run("run cases/a.toml")
        .exits(1)
        .says("since the bless: lib/shade.py changed\n");
}

#[test]
fn each_round_of_a_watch_has_a_new_engine_and_a_script_may_come_back() {
    let project = engine("pass");
    project.write("green", "0");
    project.edit(
        "engine.py",
        "for line in",
        "green = int(open('green').read())\nfor line in",
    );
    project.edit("engine.py", ", 0, 0]", ", green, 0]");
    let watch = project.watch("cases/a.toml");

    project.rename("engine.py", "away");
    watch.comes_to(1);
    project.rename("away", "engine.py");
    watch.comes_to(0);

    project.write("green", "99");
    project.write("cases/a.toml", CASE);
    watch.comes_to(1);
}

#[test]
fn an_engine_that_ends_badly_is_heard_and_earlier_output_is_set_apart() {
    let project = engine("pass");
    project.edit(
        "engine.py",
        "open(\"tidied\", \"w\")",
        "sys.exit('48 bytes leaked')",
    );
    project
        .run("run")
        .exits(0)
        .says("after its last frame")
        .says("48 bytes leaked");

    engine("sys.exit(3)")
        .run("run --jobs 1")
        .exits(2)
        .says("[rendercheck] asked for \"b\"");
}

#[test]
fn a_misspelt_permutation_is_not_hidden_by_an_engine_that_takes_any_parameter() {
    let project = engine("pass");
    project.write(
        "cases/a.toml",
        format!("permutations.redd = [1, 2]\n{CASE}"),
    );
    project
        .run("run cases/a.toml")
        .exits(2)
        .says("did you mean `red`");
    project.edit("cases/a.toml", "redd", "filter");
    project
        .run("run cases/a.toml")
        .exits(0)
        .says("whether the renderer reads `filter`");
}

#[test]
fn keys_that_mean_nothing_to_a_server_are_refused() {
    let project = engine("pass");
    project.edit("rendercheck.toml", "'engine.py'", "'engine.py', '{output}'");
    project.run("run").exits(2).says("has no {output}");
    project.write("rendercheck.toml", format!("{CONFIG}output = 'a.png'"));
    project.run("run").exits(2).says("rendercheck.toml:5:");
}

/// Each call says how many were running when it was about to end. A point waits until two others have begun.
const SIDE_BY_SIDE: &str = r#"
touch "begun/$2" "running/$2"
while [ "$2" != 9 ] && [ "$(ls begun | wc -l)" -le "$WAITS_FOR" ]; do sleep 0.01; done
ls running | wc -l >> counts
printf 'P3 2 2 255 %s 0 0 %s 0 0 %s 0 0 %s 0 0\n' "$2" "$2" "$2" "$2" > "$1"
rm "running/$2"
"#;

#[test]
fn without_serve_a_sweep_runs_as_many_calls_at_once_as_there_are_jobs() {
    for jobs in [1, 3] {
        let config = format!(
            "[renderer.e]\ncommand = ['sh', 'e.sh', '{{output}}', '{{red}}']\nextension = 'ppm'\nenv.WAITS_FOR = '{jobs}'"
        );
        let case = format!("{CASE}[sweep]\nred = {{ from = 10, to = 21, step = 1 }}");
        let files = [
            ("rendercheck.toml", &*config),
            ("e.sh", SIDE_BY_SIDE),
            ("cases/a.toml", &case),
            ("begun/.keep", ""),
            ("running/.keep", ""),
        ];
        let project = Project::with(&files);
        project
            .run(&format!("run --jobs {jobs} --timeout 20"))
            .exits(0);

        let counts = project.text("counts");
        let most = counts
            .split_whitespace()
            .map(|count| count.parse::<u32>().unwrap())
            .max();
        assert_eq!(most, Some(jobs));
    }
}
