//! Random scenes as a suite, which is blessed on one adapter and run on another.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde_json::Value;

use super::families::SHADERS;
use super::faults::Fault;
use crate::support::suite::{case_name, run_for_json, write_cases};

const ADAPTERS: [&str; 3] = ["lavapipe", "llvmpipe", "swiftshader"];

/// The adapter on which faults are put in.
const FAULT_ADAPTER: &str = "lavapipe";

/// How many false alarms are named, for each pair of adapters.
const MOST_NAMED_ALARMS: usize = 3;

/// How many scenes a fault changed, and in how many it was caught.
#[derive(Default)]
pub(super) struct Catch {
    pub changed: usize,
    pub as_edit: usize,
    pub as_driver: usize,
}

impl Catch {
    pub(super) fn add(&mut self, other: &Self) {
        self.changed += other.changed;
        self.as_edit += other.as_edit;
        self.as_driver += other.as_driver;
    }
}

impl fmt::Display for Catch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "changed {} pictures; caught {} as an edit, {} as a driver's doing",
            self.changed, self.as_edit, self.as_driver
        )
    }
}

#[derive(Clone, Copy)]
enum GoldenMode {
    Exact,
    Portable,
}

impl GoldenMode {
    fn configuration(self) -> &'static str {
        match self {
            Self::Exact => "golden = 'exact'",
            Self::Portable => "golden = 'portable'",
        }
    }
}

/// The sound scenes, and the folder in which they are a suite.
pub(super) struct SceneSuite<'a> {
    folder: &'a Path,
    scenes: Vec<String>,
}

impl<'a> SceneSuite<'a> {
    pub(super) fn new(folder: &'a Path, scenes: Vec<String>) -> Self {
        let shaders = folder.join("shaders");
        fs::create_dir_all(&shaders).expect("the folder is writable");
        for (name, text) in SHADERS {
            fs::write(shaders.join(name), text).expect("the folder is writable");
        }

        let suite = Self { folder, scenes };
        suite.configure(GoldenMode::Portable);
        suite
    }

    fn configure(&self, mode: GoldenMode) {
        let configuration = self.folder.join("rendercheck.toml");
        fs::write(configuration, mode.configuration()).expect("the folder is writable");
    }

    fn write_sound_scenes(&self) {
        write_cases(self.folder, &self.scenes);
    }

    fn write_faulty_scenes(&self, fault: &Fault) {
        let faulty = self.scenes.iter().map(|scene| fault.put_into(scene));
        write_cases(self.folder, faulty);
    }

    fn bless_afresh(&self, adapter: &str) {
        // Before the first bless there is nothing to remove.
        let _ = fs::remove_dir_all(self.folder.join("golden"));
        run_for_json(self.folder, &format!("bless --adapter {adapter}"));
    }

    /// The names of the cases whose frame fails.
    fn failing(&self, mode: GoldenMode, adapter: &str) -> BTreeSet<String> {
        self.configure(mode);

        // A dry run compares like `run`, without drawing a triptych for each failure.
        let results = run_for_json(self.folder, &format!("bless --dry-run --adapter {adapter}"));
        let cases = results["cases"]
            .as_array()
            .expect("results list their cases");
        assert_eq!(cases.len(), self.scenes.len(), "{adapter}");

        let mut names = BTreeSet::new();
        for case in cases {
            assert!(case["status"] == "pass", "{adapter}: {case}");
            if would_change_golden(case) {
                names.insert(case["name"].to_string());
            }
        }
        names
    }

    fn sidecar_path(&self, number: usize) -> PathBuf {
        self.folder
            .join(format!("golden/{}.toml", case_name(number)))
    }

    fn read_sidecar(&self, number: usize) -> String {
        fs::read_to_string(self.sidecar_path(number)).expect("a bless writes a sidecar")
    }

    /// Each sound scene's digest, as the line of its sidecar.
    pub(super) fn sound_digests(&self) -> Vec<String> {
        self.write_sound_scenes();
        self.bless_afresh(FAULT_ADAPTER);

        let mut lines = Vec::new();
        for number in 0..self.scenes.len() {
            let sidecar = self.read_sidecar(number);
            lines.push(digest_line(&sidecar).to_owned());
        }
        lines
    }

    fn replace_digest_lines(&self, lines: &[String]) {
        for (number, line) in lines.iter().enumerate() {
            let sidecar = self.read_sidecar(number);
            let replaced = sidecar.replace(digest_line(&sidecar), line);
            fs::write(self.sidecar_path(number), replaced).expect("the folder is writable");
        }
    }

    /// Blesses on each adapter, and runs on the others.
    pub(super) fn count_false_alarms(&self) -> usize {
        self.write_sound_scenes();

        let mut total = 0;
        for blessed_on in ADAPTERS {
            self.bless_afresh(blessed_on);
            for run_on in ADAPTERS {
                if run_on != blessed_on {
                    total += self.count_false_alarms_between(blessed_on, run_on);
                }
            }
        }
        total
    }

    fn count_false_alarms_between(&self, blessed_on: &str, run_on: &str) -> usize {
        let differing = self.failing(GoldenMode::Exact, run_on).len();
        let alarms = self.failing(GoldenMode::Portable, run_on);

        println!(
            "blessed on {blessed_on}, run on {run_on}: {differing} of {} differ, \
             {} false alarms",
            self.scenes.len(),
            alarms.len()
        );
        for name in alarms.iter().take(MOST_NAMED_ALARMS) {
            println!("  {name}");
        }
        alarms.len()
    }

    /// Puts a fault in twice: as an edit of the scene, and as if a driver had done it.
    pub(super) fn put_in(&self, fault: &Fault, sound_digests: &[String]) -> Catch {
        self.write_faulty_scenes(fault);
        self.bless_afresh(FAULT_ADAPTER);
        self.write_sound_scenes();

        let changed = self.failing(GoldenMode::Exact, FAULT_ADAPTER);
        let as_edit = self.failing(GoldenMode::Portable, FAULT_ADAPTER);

        // With the sidecars vouching for the sound scenes, only the model of drivers can catch it.
        self.replace_digest_lines(sound_digests);
        let as_driver = self.failing(GoldenMode::Portable, FAULT_ADAPTER);

        Catch {
            changed: changed.len(),
            as_edit: as_edit.intersection(&changed).count(),
            as_driver: as_driver.len(),
        }
    }
}

/// `case` is from the results of a dry run of `bless`.
fn would_change_golden(case: &Value) -> bool {
    let change = case["blessed"][0]["change"].as_str();
    change.is_some_and(|change| change.starts_with("changed:"))
}

fn digest_line(sidecar: &str) -> &str {
    let line = sidecar.lines().find(|line| line.starts_with("scene = "));
    line.expect("it has a digest")
}
