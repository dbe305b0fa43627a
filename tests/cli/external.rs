//! Frames from files and from other programs. None needs an adapter.

use crate::project::{Project, eventually};

const RED: &str = "golden = 'off'\nexpect = [{ kind = 'fill', color = 'red', tolerance = 2 }]\n";

#[test]
fn every_image_format_is_judged() {
    let project = Project::new();
    for extension in ["png", "jpg", "bmp", "tga", "qoi", "webp", "ppm"] {
        project.write(&format!("cases/{extension}.toml"), format!("image = 'frame.{extension}'\n{RED}"));
        image::RgbImage::from_pixel(5, 3, [255, 0, 0].into())
            .save(project.path(&format!("cases/frame.{extension}")))
            .unwrap();
    }
    project.write("cases/dump.bin", [9, 1, 1, 9, 1, 1]);
    project.write("cases/raw.toml", format!("image = 'dump.bin'\nraw = {{ size = [2, 2], format = 'indexed', pitch = 3, offset = 1, palette = ['blue', 'red'] }}\n{RED}"));
    project.run("run --adapter warp").exits(0).says("8 passed");
    project.write("cases/drawn.toml", "size = [5, 3]\ngolden = 'off'\nexpect = [{ kind = 'covered' }]");
    project.run("run cases/drawn.toml --image cases/frame.png").exits(2).says("not drawn by rendercheck");
}

fn engine(script: &str, more: &str) -> Project {
    let config = format!(
        "[renderer.e]\ncommand = ['sh', 'engine.sh', '{{output}}', '{{width}}', '{{label}}']\nextension = 'ppm'\n{more}"
    );
    let case = format!("renderer = 'e'\nsize = [1, 1]\nparams.label = '$(touch hacked); x'\n{RED}");
    Project::with(&[("rendercheck.toml", &config), ("engine.sh", script), ("cases/a.toml", &case)])
}

#[test]
fn arguments_arrive_as_they_are() {
    let project = engine("echo \"P3 $2 1 255 255 0 0\" > \"$1\"; printf %s \"$3\" > label", "");
    project.run("run --adapter warp").exits(0);
    assert_eq!(project.text("label"), "$(touch hacked); x");
    assert!(!project.path("hacked").exists());
}

#[test]
fn a_renderers_failures_are_the_cases_error() {
    engine("echo no device; exit 3", "").run("run").exits(2).says("exit status: 3").says("no device");
    engine("echo done", "").run("run").exits(2).says("wrote no frame").says("done");
    engine("echo 'P3 2 1 255 255 0 0 255 0 0' > \"$1\"", "").run("run").exits(2).says("it drew 2 × 1");
    let stale = engine("true", "output = 'old.ppm'");
    stale.write("old.ppm", "P3 1 1 255 255 0 0\n");
    stale.run("run").exits(2).says("stale");
}

#[test]
fn comparing_a_renderer_with_itself_is_pointed_out() {
    let project = engine("echo 'P3 1 1 255 255 0 0' > \"$1\"", "");
    let against_itself = "kind = 'same-as', renderer = 'e'";
    project.write(
        "cases/a.toml",
        project.text("cases/a.toml").replace("kind = 'fill', color = 'red', tolerance = 2", against_itself),
    );
    project.run("run").exits(0).says("the renderer e drew both sides");
}

#[test]
fn repeat_exposes_a_flaky_renderer() {
    let project =
        engine("if [ -e seen ]; then red=254; else red=255; fi; touch seen; echo \"P3 1 1 255 $red 0 0\" > \"$1\"", "");
    project.run("run --repeat 3").exits(1).says("flaky: 2 of 3");
}

fn is_gone(process: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
    state.is_empty() || state.starts_with(b"Z")
}

const HANG: &str = "sleep 300 & echo $PPID $$ $! > tmp; mv tmp processes; wait";

#[test]
fn a_time_out_ends_the_renderers_children_too() {
    let project = engine(HANG, "timeout = 1");
    project.run("run").exits(2).says("timed out after 1 s");
    eventually(|| project.text("processes").split_whitespace().all(is_gone));
}

#[test]
fn ctrl_c_or_a_kill_leaves_no_process_behind() {
    for (signal, to_worker) in [("-INT", false), ("-KILL", false), ("-KILL", true)] {
        let project = engine(HANG, "");
        let mut run = project.command("run").stdout(std::process::Stdio::null()).spawn().unwrap();
        eventually(|| project.path("processes").exists());
        let target = if to_worker {
            project.text("processes").split(' ').next().unwrap().to_owned()
        } else {
            run.id().to_string()
        };
        std::process::Command::new("kill").args([signal, &target]).status().unwrap();
        assert_eq!(run.wait().unwrap().code(), [(signal == "-INT").then_some(130), Some(2)][usize::from(to_worker)]);
        eventually(|| project.text("processes").split_whitespace().all(is_gone));
    }
}
