//! Mistakes get a message that names them; ordinary files just work.

use crate::project::{Project, RECT, case, shipped, statuses};

const FILL: &str = "expect = [{ kind = 'fill', color = 'black' }]";

#[test]
fn each_mistake_is_named_and_the_other_cases_run() {
    let draw = |keys: &str| format!("draw = [{{ {keys} }}]\n{FILL}");
    let mistakes = [
        ("expect = [{ kind = 'fill', colr = 'black' }]".to_owned(), "did you mean `color`?"),
        ("expect = [{ kind = 'Fill', color = 'black' }]".to_owned(), "did you mean `fill`?"),
        (
            "expect = [{ kind = 'fill', color = [255, 0, 0, 1] }]".to_owned(),
            "write [1.0, 0.0, 0.0, 1.0] for full strength, or \"#ff000001\"",
        ),
        ("expect = [{ kind = 'fill', color = [255, 0.5, 0] }]".to_owned(), "outside 0 to 1"),
        ("expect = [{ kind = 'fill', color = 'black', rect = [4, 4, 5, 1] }]".to_owned(), "outside the 8 × 8 frame"),
        ("expect = [{ kind = 'pixel', color = 'black', at = ['1 / 2', 0] }]".to_owned(), "whole number, found 0.5"),
        ("expect = [{ kind = 'stable' }]".to_owned(), "needs a [sweep]"),
        ("frames.count = 3\nexpect = [{ kind = 'stable', frame = 0 }]".to_owned(), "remove `frame`"),
        (String::new(), "checks nothing"),
        (format!("{FILL}\n[params]\nclear = 'red'"), "move it above [params]"),
        ("clear = “red”".to_owned(), "curly quotes"),
        ("texture.t.file = \"art\\grass.png\"".to_owned(), "backslash"),
        (format!("texture.t.file = 'ART.png'\n{FILL}"), "differs only by letter case"),
        (format!("texture.t = {{ pattern = 'coords', size = [20000, 1] }}\n{FILL}"), "over the limit"),
        (format!("frames.count = 100001\n{FILL}"), "100001 frames is over the limit"),
        (
            format!("params.x = 0\nsweep.x = {{ from = 0, to = 1e12, step = 1 }}\n{FILL}"),
            "sweep points is over the limit",
        ),
        (draw("kind = 'sphere', center = [0, 0], radius = 1, segments = 4000000000"), "vertices is over the limit"),
        (draw("kind = 'sphere', center = [0, 0], radius = 0"), "`radius` must be more than 0"),
        (draw("kind = 'rect', rect = [0, 0, 1e39, 1]"), "not finite"),
        (draw("kind = 'mesh', positions = [[0, 0], [1, 1]]"), "whole primitives"),
        (draw("kind = 'rect', rect = [0, 0, 1, 1], uniforms.x = 1"), "needs a `shader`"),
        (format!("renderer = '/bin/sh'\n{FILL}"), "unknown renderer"),
    ];
    let project = Project::with(&[("cases/good.toml", &case([8, 8], FILL)), ("cases/art.png", "")]);
    mistakes
        .iter()
        .enumerate()
        .for_each(|(number, (rest, _))| project.write(&format!("cases/{number:02}.toml"), case([8, 8], rest)));
    let results = project.run("run --format json").exits(2).json();
    for ((text, words), outcome) in mistakes.iter().zip(results["cases"].as_array().unwrap()) {
        let (error, said) = (
            &outcome["error"],
            format!(
                "{} {}",
                outcome["error"]["message"].as_str().unwrap(),
                outcome["error"]["help"].as_str().unwrap_or("")
            ),
        );
        assert!(said.contains(words) && error["location"]["line"].is_u64(), "{text}: {error}");
    }
    assert_eq!(statuses(&results).last(), Some(&"pass"));
}

#[test]
fn shipped_cases_work_however_an_editor_saves_them() {
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in savers {
        let project = Project::new();
        let files = ["cases", "golden", "shaders", "rendercheck.toml"]
            .into_iter()
            .flat_map(|part| walkdir::WalkDir::new(shipped(part)));
        for path in files.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            let bytes = std::fs::read(&path).unwrap();
            let text = String::from_utf8(bytes.clone())
                .map(|text| text.replace("\"../gallery/half-pixel-seam.png\"", r"'..\gallery\half-pixel-seam.png'"));
            project.write(
                path.strip_prefix(shipped("")).unwrap().to_str().unwrap(),
                text.map_or(bytes, |text| save(&text)),
            );
        }
        project.run("run").exits(0);
    }
}

#[test]
fn names_that_differ_by_case_and_cycles_are_named() {
    let same_as = |other: &str| case([4, 4], &format!("expect = [{{ kind = 'same-as', case = '{other}' }}]"));
    let project = Project::with(&[
        ("cases/a.toml", &same_as("b")),
        ("cases/b.toml", &same_as("a")),
        ("cases/C.toml", RECT),
        ("cases/c.toml", RECT),
    ]);
    let said = project.run("run").exits(2).says("cycle of `same-as`: a → b → a");
    assert!(said.text.contains("differ only by letter case") || !cfg!(target_os = "linux"));
}

#[cfg(unix)]
#[test]
fn a_case_cannot_leave_its_repository() {
    use std::os::unix::fs::symlink;
    let outside = Project::new();
    image::RgbaImage::new(1, 1).save(outside.path("secret.png")).unwrap();
    let reading = |path: &str| case([4, 4], &format!("texture.t.file = '{path}'\n{FILL}"));
    let project = Project::with(&[
        ("cases/a.toml", &reading(outside.path("secret.png").to_str().unwrap())),
        ("cases/b.toml", &reading("link.png")),
    ]);
    symlink(outside.path("secret.png"), project.path("cases/link.png")).unwrap();
    assert_eq!(project.run("run").exits(2).text.matches("add its folder to `read_paths`").count(), 2);
    project.write("rendercheck.toml", format!("read_paths = ['{}']", outside.path("").display()));
    project.run("run").exits(0);

    project.write("cases/sub/c.toml", RECT);
    for folder in ["golden", "reports"] {
        project.write(&format!("{folder}/keep"), "");
        symlink(outside.path(""), project.path(&format!("{folder}/sub"))).unwrap();
    }
    project.run("bless cases/sub").exits(2).says("symbolic link");
    project.run("run cases/sub").exits(2).says("symbolic link");
    assert_eq!(std::fs::read_dir(outside.path("")).unwrap().count(), 1);
    symlink(project.path("cases"), project.path("cases/sub/again")).unwrap();
    project.run("run").exits(2).says("symbolic link loop");
}

#[test]
fn a_missing_adapter_is_never_replaced_in_silence() {
    let project = Project::with(&[("cases/a.toml", &case([4, 4], FILL))]);
    let bare = |arguments: &str, ci: &str| {
        let hidden = [("VK_DRIVER_FILES", "none.json"), ("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"), ("CI", ci)];
        crate::project::Said::by(project.command(arguments).envs(hidden).env_remove("RENDERCHECK_ADAPTER"))
    };
    if cfg!(target_os = "linux") {
        assert_eq!(bare("run", "").exits(0).text.matches("`reference` draws instead").count(), 2);
        bare("run", "true").exits(2).says("apt-get install");
    }
    bare("run --adapter lavapipe", "").exits(2).says("`lavapipe` was not found");
}
