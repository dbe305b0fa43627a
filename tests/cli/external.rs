//! Frames from files and from other programs. None needs an adapter.

use std::process::Command;

use image::{Rgb, RgbImage};

use crate::support::{Project, eventually};

const EXPECT_RED: &str = "
    golden = 'off'
    expect = [{ kind = 'fill', color = 'red', tolerance = 2 }]";

#[test]
fn every_image_format_is_judged() {
    let project = Project::new();
    for extension in ["png", "jpg", "bmp", "tga", "qoi", "webp", "ppm"] {
        let frame = RgbImage::from_pixel(5, 3, Rgb([255, 0, 0]));
        project.save(&format!("cases/frame.{extension}"), frame);

        let text = format!("image = 'frame.{extension}'\n{EXPECT_RED}");
        project.write(&format!("cases/{extension}.toml"), text);
    }

    let raw = format!(
        "image = 'dump.bin'
        {EXPECT_RED}
        [raw]
        size = [2, 2]
        format = 'indexed'
        pitch = 3
        offset = 1
        palette = ['blue', 'red']"
    );
    project.write("cases/raw.toml", raw);
    project.write("cases/dump.bin", [9, 1, 1, 9, 1, 1]);

    // WARP does not exist off Windows, which shows that nothing is drawn.
    project.run("run --adapter warp").exits(0).says("8 passed");

    let needs_draws = "
        size = [5, 3]
        golden = 'off'
        expect = [{ kind = 'covered' }]";
    project.write("cases/drawn.toml", needs_draws);
    project
        .run("run cases/drawn.toml --image cases/frame.png")
        .exits(2)
        .says("not drawn by rendercheck");
}

/// A suite whose one case is drawn by `script`, which gets the output, the width and a label.
fn engine(script: &str, renderer_keys: &str) -> Project {
    let config = format!(
        "[renderer.e]
        command = ['sh', 'engine.sh', '{{output}}', '{{width}}', '{{label}}']
        extension = 'ppm'
        {renderer_keys}"
    );
    let case = format!(
        "renderer = 'e'
        size = [1, 1]
        params.label = '$(touch hacked); x'
        {EXPECT_RED}"
    );
    Project::with(&[
        ("rendercheck.toml", &config),
        ("engine.sh", script),
        ("cases/a.toml", &case),
    ])
}

#[test]
fn arguments_arrive_as_they_are() {
    let script = r#"
        echo "P3 $2 1 255 255 0 0" > "$1"
        printf %s "$3" > label"#;
    let project = engine(script, "");

    project.run("run --adapter warp").exits(0);
    assert_eq!(project.text("label"), "$(touch hacked); x");
    assert!(!project.has("hacked"));
}

#[test]
fn a_renderers_failures_are_the_cases_error() {
    let failing = engine("echo no device; exit 3", "");
    failing
        .run("run")
        .exits(2)
        .says("exit status: 3")
        .says("no device");

    let idle = engine("echo done", "");
    idle.run("run").exits(2).says("wrote no frame").says("done");

    let too_wide = engine(r#"echo 'P3 2 1 255 255 0 0 255 0 0' > "$1""#, "");
    too_wide.run("run").exits(2).says("it drew 2 × 1");

    let stale = engine("true", "output = 'old.ppm'");
    stale.write("old.ppm", "P3 1 1 255 255 0 0\n");
    stale.run("run").exits(2).says("stale");
}

#[test]
fn comparing_a_renderer_with_itself_is_pointed_out() {
    let project = engine(r#"echo 'P3 1 1 255 255 0 0' > "$1""#, "");
    project.edit(
        "cases/a.toml",
        "kind = 'fill', color = 'red', tolerance = 2",
        "kind = 'same-as', renderer = 'e'",
    );

    project
        .run("run")
        .exits(0)
        .says("the renderer e drew both sides");
}

#[test]
fn repeat_exposes_a_flaky_renderer() {
    let script = r#"
        if [ -e seen ]; then red=254; else red=255; fi
        touch seen
        echo "P3 1 1 255 $red 0 0" > "$1""#;

    engine(script, "")
        .run("run --repeat 3")
        .exits(1)
        .says("flaky: 2 of 3");
}

/// Never ends. The file `processes` appears whole, since it is moved into place.
const HANG: &str = "
    sleep 300 &
    echo $PPID $$ $! > tmp
    mv tmp processes
    wait";

/// The process ids that [`HANG`] wrote down.
struct Hanging {
    worker: String,
    renderer: String,
    renderers_child: String,
}

impl Hanging {
    fn read(project: &Project) -> Self {
        let text = project.text("processes");
        let mut ids = text.split_whitespace().map(str::to_owned);
        Self {
            worker: ids.next().unwrap(),
            renderer: ids.next().unwrap(),
            renderers_child: ids.next().unwrap(),
        }
    }

    fn count_alive(&self) -> usize {
        let ids = [&self.worker, &self.renderer, &self.renderers_child];
        ids.iter().filter(|id| is_alive(id)).count()
    }
}

fn is_alive(id: &str) -> bool {
    let mut ps = Command::new("ps");
    let output = ps.args(["-o", "stat=", "-p", id]).output().unwrap();

    // A `ps` that refuses these options lists nothing either, which would pass for death.
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(complaint.is_empty(), "{complaint}");

    let is_zombie = output.stdout.starts_with(b"Z");
    !output.stdout.is_empty() && !is_zombie
}

#[test]
fn a_time_out_ends_the_renderers_children_too() {
    let project = engine(HANG, "timeout = 1");
    project.run("run").exits(2).says("timed out after 1 s");

    let hanging = Hanging::read(&project);
    eventually(|| hanging.count_alive() == 0);
}

enum Victim {
    MainProcess,
    Worker,
}

fn send(signal: &str, id: &str) {
    let status = Command::new("kill").args([signal, id]).status().unwrap();
    assert!(status.success());
}

/// Signals a run whose renderer hangs, sees every process end, and gives the run's exit code.
fn interrupt(signal: &str, victim: Victim) -> Option<i32> {
    let project = engine(HANG, "");
    let mut run = project.start("run");
    eventually(|| project.has("processes"));

    let hanging = Hanging::read(&project);
    assert_eq!(hanging.count_alive(), 3);

    match victim {
        Victim::MainProcess => send(signal, &run.id().to_string()),
        Victim::Worker => send(signal, &hanging.worker),
    }
    let status = run.wait().unwrap();
    eventually(|| hanging.count_alive() == 0);
    status.code()
}

#[test]
fn ctrl_c_or_a_kill_leaves_no_process_behind() {
    assert_eq!(interrupt("-INT", Victim::MainProcess), Some(130));
    assert_eq!(interrupt("-KILL", Victim::MainProcess), None);
    assert_eq!(interrupt("-KILL", Victim::Worker), Some(2));
}
