//! Sweeps, frames and replay.

use std::io::Write;

use crate::project::{Project, case, shipped};

#[test]
fn a_sweep_gives_ranges_and_a_line_that_reproduces() {
    // The rect covers pixel 4 while x ≤ 4.5 < x + 2.
    let rest = "params = { x = 3, y = 0 }\nsweep.x = { from = 2, to = 5, step = 0.1 }\n\
        draw = [{ kind = 'rect', rect = ['x', 'y', 2, 4] }]\nexpect = [{ kind = 'pixel', at = [4, 0], color = 'white' }]";
    let project = Project::with(&[("cases/a.toml", &case([8, 4], rest))]);
    project
        .run("run")
        .exits(1)
        .says("11 of 31 points fail")
        .says("x fails at 2 to 2.5, 4.6 to 5")
        .says("rendercheck run cases/a.toml --set x=2");
    project.run("run --set x=2").exits(1);
    project.run("run --sweep x=3..4:0.5").exits(0).says("3 sweep points");
    assert_eq!(
        project.json("run --sweep x=2,3 --sweep y=0..1:1")["cases"][0]["sweep"]["plot"]["rows"],
        serde_json::json!(["#.", "##"])
    );
    let sampled =
        |seed: u32| project.json(&format!("run --samples 9 --seed {seed}"))["cases"][0]["sweep"]["ranges"].clone();
    assert!(sampled(1) == sampled(1) && sampled(1) != sampled(2));
}

#[test]
fn the_search_finds_a_bleed_that_a_grid_of_1000_steps_misses() {
    let project = Project::new();
    project.write("cases/a.toml", std::fs::read(shipped("cases/gallery/atlas-bleed-tie.toml")).unwrap());
    project.write("rendercheck.toml", "golden = 'off'");
    project.run("run --bug --sweep y=230.001..240.001:0.01").exits(0).says("1001 sweep points");
    project.run("run --bug --sweep y=230.001..240.001 --search").exits(1).says("#ff00ff");
}

fn flicker() -> Project {
    let rest = "params.x = 0\nframes = { count = 12, seed = 3, keep = 4, inputs = [{ frame = 7, x = 1 }] }\ntexture.t.file = '../art/t.png'\n\
        draw = [{ kind = 'sprite', texture = 't', at = ['x', 0] }, { kind = 'rect', rect = ['random() * 8', 4, 1, 1] }]\nexpect = [{ kind = 'stable', rect = [0, 0, 8, 4] }]";
    let project = Project::with(&[("cases/a.toml", &case([8, 8], rest)), ("art/t.png", "")]);
    image::RgbaImage::from_pixel(2, 2, [255, 0, 0, 255].into()).save(project.path("art/t.png")).unwrap();
    project.run("run --bundle").exits(1).says("at frame 7");
    project
}

#[test]
fn a_bundle_replays_after_its_suite_is_gone() {
    let elsewhere = Project::new();
    elsewhere.write("b.rcbundle", flicker().read("reports/a/replay.rcbundle"));
    elsewhere.run("replay b.rcbundle --out out").exits(0).says("frame 7 of a is identical");
    assert_eq!(elsewhere.image("out/frame-7.png")[(2, 0)].0, [255, 0, 0, 255]);
    for frame in [3, 4, 11] {
        elsewhere.run(&format!("replay b.rcbundle --out out --frame {frame}")).exits(0);
        assert_eq!(elsewhere.path(&format!("out/frame-{frame}.recorded.png")).exists(), frame == 4);
    }
}

#[test]
fn a_strangers_bundle_cannot_reach_outside() {
    let project = Project::with(&[("secret.ppm", "P3 1 1 255 1 2 3\n")]);
    let replay = |version: u32, files: &[(&str, &[u8])]| {
        let manifest = format!(
            r#"{{ "version": {version}, "name": "a", "case": "files/a.toml", "root": "files", "shader_paths": [],
            "moment": {{ "settings": [], "frame": 0, "bug": false }}, "adapter": null, "frames": {{ "0": "" }} }}"#
        );
        let mut zip = zip::ZipWriter::new(std::fs::File::create(project.path("b.zip")).unwrap());
        for (name, bytes) in [("bundle.json", manifest.as_bytes())].iter().chain(files) {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap();
        project.run("replay b.zip --out out").exits(2)
    };
    replay(2, &[]).says("newer");
    replay(1, &[("../../escaped", b"")]).says("outside the bundle");
    replay(1, &[("files/a.toml", b"image = '../../../secret.ppm'")]).says("outside the bundle");
    replay(
        1,
        &[("files/a.toml", b"renderer = 'e'"), ("files/rendercheck.toml", b"renderer.e.command = ['touch', 'ran']")],
    )
    .says("runs no command");
    replay(1, &[("files/zeros", &vec![0; (512 << 20) + 1])]).says("over the limit");
    assert!(!project.path("escaped").exists());
}

#[test]
fn a_sweep_that_reaches_nothing_is_pointed_out() {
    let rest = "params = { x = 0, y = 0 }\nsweep = { x = [1, 2], y = [0] }\n\
        draw = [{ kind = 'rect', rect = [0, 'y', 2, 2] }]\nexpect = [{ kind = 'stable' }]";
    let said = Project::with(&[("cases/a.toml", &case([8, 8], rest))]).json("run");
    let warnings = said["cases"][0]["warnings"].as_array().unwrap();
    assert!(warnings.len() == 1 && warnings[0].as_str().unwrap().contains("`x`"), "{warnings:?}");
}

#[test]
fn a_sweep_that_stays_where_the_case_is_written_is_pointed_out() {
    let rest = "params = { x = 1.0, color = 'red' }\nsweep = { x = [1], color = ['red'] }\n\
        draw = [{ kind = 'rect', rect = ['x', 0, 2, 2], color = '$color' }]\nexpect = [{ kind = 'stable' }]";
    let project = Project::with(&[("cases/a.toml", &case([8, 8], rest))]);
    for arguments in ["run", "run --sweep x=1..1:1", "run --sweep x=1,1.0"] {
        project.run(arguments).exits(0).says("only point is [params] as written");
    }
    let moved_within_a_pixel = &project.json("run --sweep x=1.25")["cases"][0];
    assert_eq!(moved_within_a_pixel["status"], "pass");
    assert!(moved_within_a_pixel["warnings"].as_array().is_none_or(Vec::is_empty), "{moved_within_a_pixel}");
}
