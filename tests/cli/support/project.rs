//! A temporary suite, in which the binary runs.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use image::{DynamicImage, RgbImage, RgbaImage};
use serde_json::Value;
use tempfile::TempDir;

use super::eventually;
use super::said::Said;

const WATCH_LOG: &str = ".watch-log";

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn new() -> Self {
        // With this prefix every test also meets a path with a space and a letter outside ASCII.
        let folder = tempfile::Builder::new().prefix("süite ").tempdir();
        Self(folder.unwrap())
    }

    /// Takes the name and the text of each file.
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    /// A suite whose one file is `cases/a.toml`.
    pub(crate) fn with_case(text: &str) -> Self {
        Self::with(&[("cases/a.toml", text)])
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    #[track_caller]
    pub(crate) fn count_entries(&self, folder: &str) -> usize {
        fs::read_dir(self.path(folder)).unwrap().count()
    }

    #[track_caller]
    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn image(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        self.make_folder_for(name);
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.text(name);
        assert!(text.contains(old), "{old:?} is not in {name}");
        self.write(name, text.replace(old, new));
    }

    #[track_caller]
    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    #[track_caller]
    pub(crate) fn rename(&self, old: &str, new: &str) {
        fs::rename(self.path(old), self.path(new)).unwrap();
    }

    /// Writes a picture in the format that its name says.
    pub(crate) fn save(&self, name: &str, picture: impl Into<DynamicImage>) {
        self.make_folder_for(name);
        picture.into().save(self.path(name)).unwrap();
    }

    /// Writes a 16 × 8 picture of one colour.
    pub(crate) fn paint(&self, name: &str, color: [u8; 3]) {
        self.save(name, RgbImage::from_pixel(16, 8, color.into()));
    }

    fn make_folder_for(&self, name: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
    }

    /// Arguments are split at spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rendercheck"));
        command
            .current_dir(self.0.path())
            .args(arguments.split(' '))
            .env_remove("GITHUB_ACTIONS")
            .stdin(Stdio::null());
        command
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str) -> Said {
        Said::by(&mut self.command(arguments))
    }

    /// Runs the command with `--format json`.
    #[track_caller]
    pub(crate) fn run_json(&self, arguments: &str) -> Said {
        self.run(&format!("{arguments} --format json"))
    }

    /// Runs the command with `typed` as its standard input.
    #[track_caller]
    pub(crate) fn run_typing(&self, arguments: &str, typed: &str) -> Said {
        self.write(".typed", typed);
        let input = fs::File::open(self.path(".typed")).unwrap();
        Said::by(self.command(arguments).stdin(input))
    }

    /// Starts `run --watch` with further arguments, and waits for its first round.
    pub(crate) fn watch(&self, arguments: &str) -> Watch<'_> {
        let log = fs::File::create(self.path(WATCH_LOG)).unwrap();
        let mut command = self.command(format!("run --watch {arguments}").trim_end());
        let watch = Watch {
            project: self,
            child: command.stdout(log).spawn().unwrap(),
        };
        eventually(|| watch.log().contains("Watching"));
        watch
    }

    /// Starts the command, and throws its standard output away.
    pub(crate) fn start(&self, arguments: &str) -> Child {
        let mut command = self.command(arguments);
        command.stdout(Stdio::null()).spawn().unwrap()
    }

    /// The software adapters that are installed. There must be one.
    pub(crate) fn adapters(&self) -> Vec<String> {
        let listed = self.run_json("adapters").exits(0).json();

        let mut names = Vec::new();
        for adapter in listed["adapters"].as_array().unwrap() {
            let name = adapter["name"].as_str().unwrap();
            let is_software = !["gpu", "reference"].contains(&name);
            if is_software && adapter["found"] == true {
                names.push(name.to_owned());
            }
        }

        assert!(!names.is_empty(), "no software adapter is installed");
        names
    }

    /// Where no driver is installed the reference rasteriser stands in, and equals itself.
    #[track_caller]
    pub(crate) fn assert_a_driver_drew_the_last_run(&self) {
        let results = self.read_json("reports/results.json");
        let adapter = results["adapter"]["name"].as_str().unwrap();
        let is_driver = !["reference", "none"].contains(&adapter);
        assert!(is_driver, "this test needs a driver, and ran on {adapter}");
    }
}

/// Dropping it kills the command.
pub(crate) struct Watch<'a> {
    project: &'a Project,
    child: Child,
}

impl Watch<'_> {
    pub(crate) fn log(&self) -> String {
        self.project.text(WATCH_LOG)
    }

    /// Waits until a round has ended with so many red.
    #[track_caller]
    pub(crate) fn comes_to(&self, red: usize) {
        let ending = format!("with {red} red in all; Ctrl-C stops\n");
        eventually(|| self.log().ends_with(&ending));
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}
