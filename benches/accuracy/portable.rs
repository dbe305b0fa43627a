//! Portable goldens on random scenes: false alarms between adapters, and faults that get through.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::Value;

use crate::scenes::{random_scene, with_parameter};
use crate::support::suite::{case_name, run_for_json, write_cases};

const SCENES: usize = 600;
const ADAPTERS: [&str; 3] = ["lavapipe", "llvmpipe", "swiftshader"];

/// The adapter on which faults are put in.
const FAULT_ADAPTER: &str = "lavapipe";

/// How many false alarms are named, for each pair of adapters.
const MOST_NAMED_ALARMS: usize = 3;

/// The share of a fault that the model of drivers must catch by itself.
const LEAST_CAUGHT_PERCENT: usize = 99;

const FAULTS: [Fault; 10] = [
    Fault {
        name: "Quarter-pixel shift",
        parameter: "shift",
        value: "0.25",
        bound: Bound::Held,
    },
    Fault {
        name: "Half-pixel shift",
        parameter: "shift",
        value: "-0.5",
        bound: Bound::Held,
    },
    Fault {
        name: "Projection of width − 1",
        parameter: "short",
        value: "1",
        bound: Bound::Held,
    },
    Fault {
        name: "One-pixel seam",
        parameter: "gap",
        value: "1",
        bound: Bound::Held,
    },
    Fault {
        name: "An edge 0.02 px past a tie",
        parameter: "tie",
        value: "0.52",
        bound: Bound::Held,
    },
    Fault {
        name: "`less` after a depth pre-pass",
        parameter: "strict",
        value: "1",
        bound: Bound::Held,
    },
    Fault {
        name: "A depth bias of the wrong sign",
        parameter: "flip",
        value: "1",
        bound: Bound::Waived,
    },
    Fault {
        name: "Additive layers a level brighter",
        parameter: "glow",
        value: "1",
        bound: Bound::Held,
    },
    Fault {
        name: "Mipmaps left out",
        parameter: "nomips",
        value: "1",
        bound: Bound::Held,
    },
    Fault {
        name: "The next mipmap",
        parameter: "shrink",
        value: "1",
        bound: Bound::Held,
    },
];

/// A fault, and the value of a scene's parameter that puts it in.
struct Fault {
    name: &'static str,
    parameter: &'static str,
    value: &'static str,
    bound: Bound,
}

/// Whether a fault is held to [`LEAST_CAUGHT_PERCENT`].
#[derive(Clone, Copy)]
enum Bound {
    Held,
    /// The model catches less than that. The figure is only printed.
    Waived,
}

/// How many scenes one fault changed, and in how many it was caught.
struct Catch {
    changed: usize,
    as_edit: usize,
    as_driver: usize,
}

impl Catch {
    fn meets(&self, bound: Bound) -> bool {
        if self.as_edit != self.changed {
            return false;
        }
        match bound {
            Bound::Held => self.as_driver * 100 >= self.changed * LEAST_CAUGHT_PERCENT,
            Bound::Waived => true,
        }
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
struct Bench<'a> {
    folder: &'a Path,
    scenes: Vec<String>,
}

impl Bench<'_> {
    fn write_sound_scenes(&self) {
        write_cases(self.folder, &self.scenes);
    }

    fn write_faulty_scenes(&self, fault: &Fault) {
        let faulty = self
            .scenes
            .iter()
            .map(|scene| with_parameter(scene, fault.parameter, fault.value));
        write_cases(self.folder, faulty);
    }

    fn bless_afresh(&self, adapter: &str) {
        // Before the first bless there is nothing to remove.
        let _ = fs::remove_dir_all(self.folder.join("golden"));
        run_for_json(self.folder, &format!("bless --adapter {adapter}"));
    }

    /// The names of the cases whose frame fails.
    fn failing(&self, mode: GoldenMode, adapter: &str) -> BTreeSet<String> {
        let configuration = self.folder.join("rendercheck.toml");
        fs::write(configuration, mode.configuration()).expect("the folder is writable");

        // A dry run compares like `run`, without drawing a triptych for each failure.
        let results = run_for_json(self.folder, &format!("bless --dry-run --adapter {adapter}"));
        let cases = results["cases"]
            .as_array()
            .expect("results list their cases");
        assert_eq!(cases.len(), SCENES, "{adapter}");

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

    /// Each sidecar's line with the digest of its scene.
    fn digest_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for number in 0..SCENES {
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
    fn count_false_alarms(&self) -> usize {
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
            "blessed on {blessed_on}, run on {run_on}: {differing} of {SCENES} differ, \
             {} false alarms",
            alarms.len()
        );
        for name in alarms.iter().take(MOST_NAMED_ALARMS) {
            println!("  {name}");
        }
        alarms.len()
    }

    fn catches_every_fault(&self) -> bool {
        self.write_sound_scenes();
        self.bless_afresh(FAULT_ADAPTER);
        let sound_digests = self.digest_lines();

        let mut catches_all = true;
        for fault in &FAULTS {
            let catch = self.put_in(fault, &sound_digests);
            println!(
                "{}: changed {} pictures; caught {} as an edit, {} as a driver's doing",
                fault.name, catch.changed, catch.as_edit, catch.as_driver
            );
            assert!(catch.changed > 0, "this fault changes no picture");

            if !catch.meets(fault.bound) {
                catches_all = false;
            }
        }
        catches_all
    }

    /// Puts a fault in twice: as an edit of the scene, and as if a driver had done it.
    fn put_in(&self, fault: &Fault, sound_digests: &[String]) -> Catch {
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

/// Whether there was no false alarm, no edit got through, and the model caught its share.
pub(crate) fn measure(folder: &Path, seed: u64) -> bool {
    let mut random = Rng::with_seed(seed);
    let mut scenes = Vec::new();
    for _ in 0..SCENES {
        scenes.push(random_scene(&mut random));
    }

    let bench = Bench { folder, scenes };
    let false_alarms = bench.count_false_alarms();
    let catches_every_fault = bench.catches_every_fault();
    false_alarms == 0 && catches_every_fault
}
