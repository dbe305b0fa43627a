//! A temporary suite, and what the binary said in it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub(crate) struct Project(tempfile::TempDir);

pub(crate) struct Said {
    pub code: i32,
    pub stdout: String,
    pub text: String,
}

/// A red 4 × 3 rect at (x, 2) on black, with a golden and no assertion.
pub(crate) const RECT: &str =
    "size = [16, 8]\n[params]\nx = 2\n[[draw]]\nkind = 'rect'\nrect = ['x', 2, 4, 3]\ncolor = 'red'\n";

/// A case with no golden. `rest` holds its other top-level keys, in which `draw` and `expect` are inline arrays.
pub(crate) fn case(size: [u32; 2], rest: &str) -> String {
    format!("golden = 'off'\nsize = {size:?}\n{rest}\n")
}

pub(crate) fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Project {
    pub(crate) fn new() -> Self {
        Self(tempfile::Builder::new().prefix("süite ").tempdir().unwrap())
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn image(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{old:?} is not in {name}");
        self.write(name, self.text(name).replace(old, new));
    }

    /// A 16 × 8 picture of one colour, in the format that its name says.
    pub(crate) fn paint(&self, name: &str, color: [u8; 3]) {
        self.write(name, "");
        image::RgbImage::from_pixel(16, 8, color.into()).save(self.path(name)).unwrap();
    }

    /// The software adapters of this machine. There must be one.
    pub(crate) fn adapters(&self) -> Vec<String> {
        let listed = self.json("adapters")["adapters"].as_array().unwrap().clone();
        let found =
            listed.iter().filter(|adapter| adapter["found"] == true).map(|adapter| adapter["name"].as_str().unwrap());
        let names: Vec<String> = found.filter(|name| !["gpu", "reference"].contains(name)).map(str::to_owned).collect();
        assert!(!names.is_empty(), "no software adapter is installed");
        names
    }

    /// Arguments are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rendercheck"));
        command.current_dir(self.0.path()).args(arguments.split(' ')).env_remove("GITHUB_ACTIONS").stdin(Stdio::null());
        command
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> Said {
        Said::by(&mut self.command(arguments))
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }
}

impl Said {
    #[track_caller]
    pub(crate) fn by(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let text = stdout.clone() + &String::from_utf8_lossy(&output.stderr);
        assert!(
            !text.contains("panicked") && !text.contains("internal error") && !text.contains("XDG_RUNTIME_DIR"),
            "{text}"
        );
        Self { code: output.status.code().unwrap(), stdout, text }
    }

    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, words: &str) -> Self {
        assert!(self.text.contains(words), "{words:?} is not in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}", self.text))
    }
}

pub(crate) fn statuses(results: &Value) -> Vec<&str> {
    results["cases"].as_array().unwrap().iter().map(|case| case["status"].as_str().unwrap()).collect()
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let held = (0..3000).any(|_| holds() || (std::thread::sleep(std::time::Duration::from_millis(10)), false).1);
    assert!(held, "it did not happen within 30 s");
}
