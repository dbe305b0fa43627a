//! Sweeps, frames and replay.

use std::fs::{self, File};
use std::io::Write;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Project, Said, case, shipped, warnings};

/// The result of the one case's sweep, which must fail somewhere.
#[track_caller]
fn failing_sweep(project: &Project, arguments: &str) -> Value {
    let results = project.run_json(arguments).exits(1).json();
    results["cases"][0]["sweep"].clone()
}

#[test]
fn a_sweep_gives_ranges_and_a_line_that_reproduces() {
    // The rect covers pixel 4 while x ≤ 4.5 < x + 2.
    let rest = "
        params = { x = 3, y = 0 }
        sweep.x = { from = 2, to = 5, step = 0.1 }
        draw = [{ kind = 'rect', rect = ['x', 'y', 2, 4] }]
        expect = [{ kind = 'pixel', at = [4, 0], color = 'white' }]";
    let project = Project::with_case(&case([8, 4], rest));

    project
        .run("run")
        .exits(1)
        .says("11 of 31 points fail")
        .says("x fails at 2 to 2.5, 4.6 to 5")
        .says("rendercheck run cases/a.toml --set x=2");
    project.run("run --set x=2").exits(1);
    project
        .run("run --sweep x=3..4:0.5")
        .exits(0)
        .says("3 sweep points");

    let grid = failing_sweep(&project, "run --sweep x=2,3 --sweep y=0..1:1");
    assert_eq!(grid["plot"]["rows"], json!(["#.", "##"]));

    let sampled = failing_sweep(&project, "run --samples 9 --seed 1");
    let same_seed = failing_sweep(&project, "run --samples 9 --seed 1");
    let other_seed = failing_sweep(&project, "run --samples 9 --seed 2");
    assert_eq!(sampled["ranges"], same_seed["ranges"]);
    assert_ne!(sampled["ranges"], other_seed["ranges"]);
}

#[test]
fn the_search_finds_a_bleed_that_a_grid_of_1000_steps_misses() {
    let text = fs::read_to_string(shipped("cases/gallery/atlas-bleed-tie.toml")).unwrap();
    let project = Project::with_case(&text);
    project.write("rendercheck.toml", "golden = 'off'");

    project
        .run("run --bug --sweep y=230.001..240.001:0.01")
        .exits(0)
        .says("1001 sweep points");
    project
        .run("run --bug --sweep y=230.001..240.001 --search")
        .exits(1)
        .says("#ff00ff");
}

#[test]
fn a_sweep_that_reaches_nothing_is_pointed_out() {
    let rest = "
        params = { x = 0, y = 0 }
        sweep = { x = [1, 2], y = [0] }
        draw = [{ kind = 'rect', rect = [0, 'y', 2, 2] }]
        expect = [{ kind = 'stable' }]";
    let project = Project::with_case(&case([8, 8], rest));

    let results = project.run_json("run").exits(0).json();
    let warnings = warnings(&results["cases"][0]);
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(warnings[0].contains("`x`"), "{warnings:?}");
}

#[test]
fn a_sweep_that_stays_where_the_case_is_written_is_pointed_out() {
    let rest = "
        params = { x = 1.0, color = 'red' }
        sweep = { x = [1], color = ['red'] }
        draw = [{ kind = 'rect', rect = ['x', 0, 2, 2], color = '$color' }]
        expect = [{ kind = 'stable' }]";
    let project = Project::with_case(&case([8, 8], rest));

    for arguments in ["run", "run --sweep x=1..1:1", "run --sweep x=1,1.0"] {
        project
            .run(arguments)
            .exits(0)
            .says("only point is [params] as written");
    }

    // This moves the rect, though not as far as the next pixel.
    let results = project.run_json("run --sweep x=1.25").exits(0).json();
    let warnings = warnings(&results["cases"][0]);
    assert!(warnings.is_empty(), "{warnings:?}");
}

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);

/// The bundle of a case whose sprite jumps at frame 7. Its suite is gone.
fn bundle_of_a_flicker() -> Vec<u8> {
    let rest = "
        params.x = 0
        frames = { count = 12, seed = 3, keep = 4, inputs = [{ frame = 7, x = 1 }] }
        texture.t.file = '../art/t.png'
        draw = [
            { kind = 'sprite', texture = 't', at = ['x', 0] },
            { kind = 'rect', rect = ['random() * 8', 4, 1, 1] },
        ]
        expect = [{ kind = 'stable', rect = [0, 0, 8, 4] }]";
    let project = Project::with_case(&case([8, 8], rest));
    project.save("art/t.png", RgbaImage::from_pixel(2, 2, RED));

    project.run("run --bundle").exits(1).says("at frame 7");
    project.read("reports/a/replay.rcbundle")
}

#[test]
fn a_bundle_replays_after_its_suite_is_gone() {
    let elsewhere = Project::new();
    elsewhere.write("b.rcbundle", bundle_of_a_flicker());

    elsewhere
        .run("replay b.rcbundle --out out")
        .exits(0)
        .says("frame 7 of a is identical");
    assert_eq!(elsewhere.image("out/frame-7.png")[(2, 0)], RED);

    // Only the four frames up to the failure were kept.
    for (frame, was_kept) in [(3, false), (4, true), (11, false)] {
        elsewhere
            .run(&format!("replay b.rcbundle --out out --frame {frame}"))
            .exits(0);

        let recorded = format!("out/frame-{frame}.recorded.png");
        assert_eq!(elsewhere.has(&recorded), was_kept, "{recorded}");
    }
}

/// Replays a bundle that holds these files, and whose case is `files/a.toml`.
fn replay_forged(project: &Project, version: u32, files: &[(&str, &[u8])]) -> Said {
    let manifest = json!({
        "version": version,
        "name": "a",
        "case": "files/a.toml",
        "root": "files",
        "shader_paths": [],
        "moment": { "settings": [], "frame": 0, "bug": false },
        "adapter": null,
        "frames": { "0": "" },
    });

    let options = SimpleFileOptions::default();
    let mut zip = ZipWriter::new(File::create(project.path("b.zip")).unwrap());
    zip.start_file("bundle.json", options).unwrap();
    zip.write_all(manifest.to_string().as_bytes()).unwrap();
    for (name, bytes) in files {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();

    project.run("replay b.zip --out out")
}

#[test]
fn a_strangers_bundle_cannot_reach_outside() {
    const MOST_BYTES: usize = 512 << 20;
    let project = Project::with(&[("secret.ppm", "P3 1 1 255 1 2 3\n")]);

    replay_forged(&project, 2, &[]).exits(2).says("newer");

    // A bundle is unpacked in a folder below `out`, so both paths lead to the project's root.
    replay_forged(&project, 1, &[("../../escaped", b"")])
        .exits(2)
        .says("outside the bundle");
    let reads_secret = b"image = '../../../secret.ppm'";
    replay_forged(&project, 1, &[("files/a.toml", reads_secret)])
        .exits(2)
        .says("outside the bundle");

    let config = b"renderer.e.command = ['touch', 'ran']";
    let with_command: [(&str, &[u8]); 2] = [
        ("files/a.toml", b"renderer = 'e'"),
        ("files/rendercheck.toml", config),
    ];
    replay_forged(&project, 1, &with_command)
        .exits(2)
        .says("runs no command");

    let zeros = vec![0; MOST_BYTES + 1];
    replay_forged(&project, 1, &[("files/zeros", &zeros)])
        .exits(2)
        .says("over the limit");

    assert!(!project.has("escaped"));
}

/// Two rects with a gap of `gap + leak` between them, and a square whose place is `y`.
const GAP_AND_SQUARE: &str = "\
size = [32, 24]
params = { gap = 0, leak = 0, y = 4 }
bug.leak = 1
sweep.gap = [-1, 0]
draw = [
  { kind = 'rect', rect = [0, 0, '16 - gap - leak', 24] },
  { kind = 'rect', rect = [16, 0, 16, 24] },
  { kind = 'rect', rect = [22, 'y', 6, 6], color = 'red' },
]
expect = [{ kind = 'covered' }]
";

#[test]
fn a_finding_of_another_point_says_so_and_follows_those_of_the_frame_shown() {
    let project = Project::with_case(GAP_AND_SQUARE);
    project.run("bless").exits(0);
    project.edit("cases/a.toml", "y = 4", "y = 6");
    project.edit("cases/a.toml", "[-1, 0]", "[0, 1]");

    let results = project.run_json("run").exits(1).json();
    let findings = &results["cases"][0]["findings"];
    assert_eq!(findings[0]["cause"], "offset");
    assert_eq!(findings[1]["summary"], "seam at column 15, at gap=1");
}

#[test]
fn the_flags_that_reproduce_a_point_keep_those_of_the_run() {
    let project = Project::with_case(&format!("golden = 'off'\n{GAP_AND_SQUARE}"));
    let flags = "--set y=5 --set gap=0 --bug";
    project
        .run("run --bug --set y=5")
        .exits(1)
        .says(&format!("reproduce: rendercheck run cases/a.toml {flags}"));
    project.run(&format!("run {flags}")).exits(1);
}
