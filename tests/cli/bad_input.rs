//! Mistakes get a message that names them; ordinary files just work.

use std::fs;

use walkdir::WalkDir;

use crate::support::{Project, RECT, Said, case, shipped, statuses};

const FILL: &str = "expect = [{ kind = 'fill', color = 'black' }]";

struct Mistake {
    /// The keys of a case of 8 × 8.
    rest: String,
    /// Part of the error's message or help.
    words: &'static str,
}

impl Mistake {
    fn alone(rest: &str, words: &'static str) -> Self {
        let rest = rest.to_owned();
        Self { rest, words }
    }

    fn in_assertion(keys: &str, words: &'static str) -> Self {
        Self::alone(&format!("expect = [{{ {keys} }}]"), words)
    }

    /// In a case that has a sound assertion.
    fn at_top(keys: &str, words: &'static str) -> Self {
        Self::alone(&format!("{keys}\n{FILL}"), words)
    }

    fn in_draw(keys: &str, words: &'static str) -> Self {
        Self::at_top(&format!("draw = [{{ {keys} }}]"), words)
    }
}

fn mistakes_in_assertions() -> Vec<Mistake> {
    vec![
        Mistake::in_assertion("kind = 'fill', colr = 'black'", "did you mean `color`?"),
        Mistake::in_assertion("kind = 'Fill', color = 'black'", "did you mean `fill`?"),
        Mistake::in_assertion(
            "kind = 'fill', color = [255, 0, 0, 1]",
            "write [1.0, 0.0, 0.0, 1.0] for full strength, or \"#ff000001\"",
        ),
        Mistake::in_assertion("kind = 'fill', color = [255, 0.5, 0]", "outside 0 to 1"),
        Mistake::in_assertion(
            "kind = 'fill', color = 'black', rect = [4, 4, 5, 1]",
            "outside the 8 × 8 frame",
        ),
        Mistake::in_assertion(
            "kind = 'pixel', color = 'black', at = ['1 / 2', 0]",
            "whole number, found 0.5",
        ),
        Mistake::in_assertion("kind = 'stable'", "needs a [sweep]"),
        Mistake::alone(
            "frames.count = 3\nexpect = [{ kind = 'stable', frame = 0 }]",
            "remove `frame`",
        ),
        Mistake::alone("", "checks nothing"),
    ]
}

fn mistakes_at_the_top() -> Vec<Mistake> {
    vec![
        Mistake::alone(
            &format!("{FILL}\n[params]\nclear = 'red'"),
            "move it above [params]",
        ),
        Mistake::alone("clear = “red”", "curly quotes"),
        Mistake::alone(r#"texture.t.file = "art\grass.png""#, "backslash"),
        Mistake::at_top("texture.t.file = 'ART.png'", "differs only by letter case"),
        Mistake::at_top(
            "texture.t = { pattern = 'coords', size = [20000, 1] }",
            "over the limit",
        ),
        Mistake::at_top("frames.count = 100001", "100001 frames is over the limit"),
        Mistake::at_top(
            "params.x = 0\nsweep.x = { from = 0, to = 1e12, step = 1 }",
            "sweep points is over the limit",
        ),
        Mistake::at_top("renderer = '/bin/sh'", "unknown renderer"),
    ]
}

fn mistakes_in_draws() -> Vec<Mistake> {
    vec![
        Mistake::in_draw(
            "kind = 'sphere', center = [0, 0], radius = 1, segments = 4000000000",
            "vertices is over the limit",
        ),
        Mistake::in_draw(
            "kind = 'sphere', center = [0, 0], radius = 0",
            "`radius` must be more than 0",
        ),
        Mistake::in_draw("kind = 'rect', rect = [0, 0, 1e39, 1]", "not finite"),
        Mistake::in_draw(
            "kind = 'mesh', positions = [[0, 0], [1, 1]]",
            "whole primitives",
        ),
        Mistake::in_draw(
            "kind = 'rect', rect = [0, 0, 1, 1], uniforms.x = 1",
            "needs a `shader`",
        ),
    ]
}

#[test]
fn each_mistake_is_named_and_the_other_cases_run() {
    let mut mistakes = mistakes_in_assertions();
    mistakes.extend(mistakes_at_the_top());
    mistakes.extend(mistakes_in_draws());

    let project = Project::new();
    project.write("cases/good.toml", case([8, 8], FILL));
    project.write("cases/art.png", "");
    for (number, mistake) in mistakes.iter().enumerate() {
        project.write(
            &format!("cases/{number:02}.toml"),
            case([8, 8], &mistake.rest),
        );
    }

    let results = project.run_json("run").exits(2).json();
    for (number, Mistake { rest, words }) in mistakes.iter().enumerate() {
        let error = &results["cases"][number]["error"];
        let message = error["message"].as_str().unwrap();
        let help = error["help"].as_str().unwrap_or("");

        let said = format!("{message} {help}");
        assert!(said.contains(words), "{rest}: {error}");
        assert!(error["location"]["line"].is_u64(), "{rest}: {error}");
    }
    assert_eq!(statuses(&results).last(), Some(&"pass"));
}

fn utf8_with_mark_and_crlf(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes()
}

fn utf16_little_endian(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn utf16_big_endian(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
}

/// The names of the shipped suite's files.
fn shipped_files() -> Vec<String> {
    let mut names = Vec::new();
    for part in ["cases", "golden", "shaders", "rendercheck.toml"] {
        for entry in WalkDir::new(shipped(part)) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(shipped("")).unwrap();
                names.push(name.to_str().unwrap().to_owned());
            }
        }
    }
    names
}

/// A copy of the shipped suite, with its text files saved anew and a path written as on Windows.
fn shipped_suite_saved_as(encode: fn(&str) -> Vec<u8>) -> Project {
    let with_slashes = r#""../gallery/half-pixel-seam.png""#;
    let with_backslashes = r"'..\gallery\half-pixel-seam.png'";

    let project = Project::new();
    let mut has_backslashes = false;
    for name in shipped_files() {
        let bytes = fs::read(shipped(&name)).unwrap();
        let Ok(text) = str::from_utf8(&bytes) else {
            project.write(&name, bytes);
            continue;
        };

        let text = text.replace(with_slashes, with_backslashes);
        has_backslashes |= text.contains(with_backslashes);
        project.write(&name, encode(&text));
    }

    assert!(has_backslashes, "no shipped case has {with_slashes}");
    project
}

#[test]
fn shipped_cases_work_however_an_editor_saves_them() {
    for encode in [
        utf8_with_mark_and_crlf,
        utf16_little_endian,
        utf16_big_endian,
    ] {
        shipped_suite_saved_as(encode).run("run").exits(0);
    }
}

fn same_as(other: &str) -> String {
    let rest = format!("expect = [{{ kind = 'same-as', case = '{other}' }}]");
    case([4, 4], &rest)
}

#[test]
fn names_that_differ_by_case_and_cycles_are_named() {
    let project = Project::with(&[
        ("cases/a.toml", &same_as("b")),
        ("cases/b.toml", &same_as("a")),
        ("cases/C.toml", RECT),
        ("cases/c.toml", RECT),
    ]);

    let said = project
        .run("run")
        .exits(2)
        .says("cycle of `same-as`: a → b → a");

    // Elsewhere the two names are usually one file.
    if cfg!(target_os = "linux") {
        said.says("differ only by letter case");
    }
}

#[cfg(unix)]
fn case_that_reads(path: &str) -> String {
    case([4, 4], &format!("texture.t.file = '{path}'\n{FILL}"))
}

#[cfg(unix)]
#[test]
fn a_case_cannot_leave_its_repository() {
    use std::os::unix::fs::symlink;

    let outside = Project::new();
    outside.save("secret.png", image::RgbaImage::new(1, 1));
    let secret = outside.path("secret.png");

    let project = Project::new();
    project.write("cases/a.toml", case_that_reads(secret.to_str().unwrap()));
    project.write("cases/b.toml", case_that_reads("link.png"));
    symlink(&secret, project.path("cases/link.png")).unwrap();
    project
        .run("run")
        .exits(2)
        .says_times("add its folder to `read_paths`", 2);

    let config = format!("read_paths = ['{}']", outside.path("").display());
    project.write("rendercheck.toml", config);
    project.run("run").exits(0);

    // Leave to read a folder is no leave to write there.
    project.write("cases/sub/c.toml", RECT);
    for folder in ["golden", "reports"] {
        project.write(&format!("{folder}/keep"), "");
        symlink(outside.path(""), project.path(&format!("{folder}/sub"))).unwrap();
    }
    project
        .run("bless cases/sub")
        .exits(2)
        .says("symbolic link");
    project.run("run cases/sub").exits(2).says("symbolic link");
    assert_eq!(outside.count_entries(""), 1);

    symlink(project.path("cases"), project.path("cases/sub/again")).unwrap();
    project.run("run").exits(2).says("symbolic link loop");
}

/// `ci` is the value of the variable `CI`.
fn run_without_drivers(project: &Project, arguments: &str, ci: &str) -> Said {
    let mut command = project.command(arguments);
    command
        .env("VK_DRIVER_FILES", "none.json")
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json")
        .env("CI", ci)
        .env_remove("RENDERCHECK_ADAPTER");
    Said::by(&mut command)
}

#[test]
fn a_missing_adapter_is_never_replaced_in_silence() {
    let project = Project::with_case(&case([4, 4], FILL));

    if cfg!(target_os = "linux") {
        run_without_drivers(&project, "run", "")
            .exits(0)
            .says_times("`reference` draws instead", 2);
        run_without_drivers(&project, "run", "true")
            .exits(2)
            .says("apt-get install");
    }
    run_without_drivers(&project, "run --adapter lavapipe", "")
        .exits(2)
        .says("`lavapipe` was not found");
}
