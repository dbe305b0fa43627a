//! Times rendercheck beside bare wgpu, piglit, odiff, reg-cli and an engine by itself: `cargo bench --bench speed`.
//!
//! It needs Linux, lavapipe and SwiftShader. A peer that is not installed is named and left out.

mod bare;
mod measure;
mod pictures;
mod portable;
mod red_runs;
mod served;
mod squares;
#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use anyhow::Result;

use crate::measure::{Runner, peak_memory, race};
use crate::squares::{GoldenMode, case_text, piglit_script};
use crate::support::suite::{rendercheck, run_for_json, write_cases};

/// The exit code of any of the programs when all is well.
const PASSED: i32 = 0;

/// rendercheck's exit code for a failure, or for pictures that differ.
const FAILED: i32 = 1;

/// With this option and a number of frames, the benchmark is its own peer: bare wgpu.
const BARE_OPTION: &str = "--bare=";

type Part = fn(&Path) -> Result<()>;

/// Each option picks its part. With none, all are measured.
const PARTS: [(&str, Part); 5] = [
    ("--passing", race_passing_runs),
    ("--red", red_runs::race_all),
    ("--pictures", pictures::race_all),
    ("--served", served::race_engine),
    ("--portable", portable::race_exact),
];

const SMALL_FRAME: [u32; 2] = [128, 128];
const FULL_HD_FRAME: [u32; 2] = [1920, 1080];

/// How many scenes rendercheck and piglit race over.
const PIGLIT_SCENES: usize = 1000;

/// The folders of the suites that are timed.
struct Suites {
    one_case: PathBuf,
    thousand_cases: PathBuf,
    thousand_goldens: PathBuf,
    ten_thousand_cases: PathBuf,
}

impl Suites {
    fn write(root: &Path) -> Self {
        let suites = Self {
            one_case: write_suite(root, 1, SMALL_FRAME, GoldenMode::Off),
            thousand_cases: write_suite(root, PIGLIT_SCENES, SMALL_FRAME, GoldenMode::Off),
            thousand_goldens: write_suite(root, PIGLIT_SCENES, SMALL_FRAME, GoldenMode::Exact),
            ten_thousand_cases: write_suite(root, 10_000, SMALL_FRAME, GoldenMode::Off),
        };
        run_for_json(&suites.thousand_goldens, "bless");
        suites
    }

    fn sweep(&self, points: usize) -> Command {
        let arguments = format!("run --sweep x=0..0.25 --samples {points}");
        rendercheck(&self.one_case, &arguments)
    }
}

/// Gives the suite's folder.
fn write_suite(root: &Path, count: usize, size: [u32; 2], golden: GoldenMode) -> PathBuf {
    let folder = root.join(format!("{count}-{}", golden.name()));
    let cases = (0..count).map(|number| case_text(number, size, golden));
    write_cases(&folder, cases);
    folder
}

fn passing_run(suite: &Path) -> Runner {
    Runner::single(rendercheck(suite, "run"), PASSED)
}

fn bare_wgpu(root: &Path, frames: usize) -> Result<Runner> {
    let mut command = Command::new(env::current_exe()?);
    command.current_dir(root);
    command.arg(format!("{BARE_OPTION}{frames}"));
    command.env("LP_NUM_THREADS", "0");
    Ok(Runner::single(command, PASSED))
}

fn piglit_script_name(number: usize) -> String {
    format!("{number}.shader_test")
}

/// One process a core, each with its share of the scripts.
fn piglit(shader_runner: &Path, root: &Path) -> Result<Runner> {
    let cores = thread::available_parallelism()?.get();

    let mut commands = Vec::new();
    for core in 0..cores {
        let share = (core..PIGLIT_SCENES).step_by(cores);

        let mut command = Command::new(shader_runner);
        command.current_dir(root);
        command.args(share.map(piglit_script_name));
        command.args(["-auto", "-fbo", "-report-subtests"]);
        command.env("PIGLIT_PLATFORM", "surfaceless_egl");
        commands.push(command);
    }
    Ok(Runner::parallel(commands, PASSED))
}

fn race_piglit(root: &Path, suites: &Suites) -> Result<()> {
    for number in 0..PIGLIT_SCENES {
        fs::write(root.join(piglit_script_name(number)), piglit_script(number))?;
    }

    let libraries = PathBuf::from(format!("/usr/lib/{}-linux-gnu", env::consts::ARCH));
    let shader_runner = libraries.join("piglit/bin/shader_runner");

    let races = [
        ("1,000 cases, piglit", &suites.thousand_cases),
        ("1,000 cases with goldens, piglit", &suites.thousand_goldens),
    ];
    for (what, suite) in races {
        if shader_runner.exists() {
            race(what, passing_run(suite), piglit(&shader_runner, root)?);
        } else {
            println!("{what}: not measured; install piglit");
        }
    }
    Ok(())
}

fn race_small_and_large_runs(root: &Path, suites: &Suites) -> Result<()> {
    race(
        "one case, bare wgpu",
        passing_run(&suites.one_case),
        bare_wgpu(root, 1)?,
    );
    race(
        "10,000 cases, 1,000 cases",
        passing_run(&suites.ten_thousand_cases),
        passing_run(&suites.thousand_cases),
    );
    race(
        "a sweep of 10,000 points, bare wgpu",
        Runner::single(suites.sweep(10_000), PASSED),
        bare_wgpu(root, 10_000)?,
    );
    Ok(())
}

fn measure_memory_of_passes(root: &Path, suites: &Suites) -> Result<()> {
    peak_memory("a sweep of 10,000 points", suites.sweep(10_000), PASSED)?;
    peak_memory("a sweep of 50,000 points", suites.sweep(50_000), PASSED)?;

    let many_cases = rendercheck(&suites.ten_thousand_cases, "run");
    peak_memory("10,000 cases", many_cases, PASSED)?;

    let full_hd_suite = write_suite(root, 200, FULL_HD_FRAME, GoldenMode::Off);
    let large_cases = rendercheck(&full_hd_suite, "run");
    peak_memory("200 cases at 1080p", large_cases, PASSED)
}

fn race_passing_runs(root: &Path) -> Result<()> {
    let suites = Suites::write(root);
    race_piglit(root, &suites)?;
    race_small_and_large_runs(root, &suites)?;
    measure_memory_of_passes(root, &suites)
}

/// The number after [`BARE_OPTION`], if it was given.
fn bare_frames() -> Option<usize> {
    env::args().find_map(|argument| {
        let frames = argument.strip_prefix(BARE_OPTION)?;
        frames.parse().ok()
    })
}

fn main() -> Result<()> {
    if let Some(frames) = bare_frames() {
        return bare::draw(frames);
    }

    let scratch = tempfile::tempdir()?;
    let is_given = |option: &str| env::args().any(|argument| argument == option);
    let wants_all = !PARTS.iter().any(|(option, _)| is_given(option));
    for (option, part) in PARTS {
        if wants_all || is_given(option) {
            part(scratch.path())?;
        }
    }
    Ok(())
}
