//! Runs that fail, share a large texture, or follow a mass renaming, each beside the same run without that.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use image::imageops;
use walkdir::WalkDir;

use crate::measure::{Runner, peak_memory, race};
use crate::squares::GoldenMode;
use crate::support::picture::random_picture;
use crate::support::suite::{case_name, rendercheck, run_for_json, write_cases};
use crate::{FAILED, PASSED, SMALL_FRAME, passing_run, write_suite};

const CASES: usize = 1000;
const RENAMED_CASES: usize = 5000;

pub(crate) fn race_all(root: &Path) -> Result<()> {
    let root = root.join("red");
    race(
        "1,000 cases that share a 2048² atlas, a 32² one",
        passing_run(&atlas_suite(&root, 2048)?),
        passing_run(&atlas_suite(&root, 32)?),
    );
    race_failures(&root)?;
    race_after_renaming(&root)?;

    let suite = write_suite(&root, 10_000, SMALL_FRAME, GoldenMode::Off);
    peak_memory(
        "10,000 failing cases",
        rendercheck(&suite, "run --set x=1"),
        FAILED,
    )
}

fn atlas_suite(root: &Path, side: u32) -> Result<PathBuf> {
    let folder = root.join(format!("atlas-{side}"));
    let cases = (0..CASES).map(|number| {
        let at = [number % 96, number / 96];
        format!(
            "size = [128, 128]\n\
             texture.a = {{ file = 'atlas.png', mipmaps = true }}\n\
             draw = [{{ kind = 'sprite', texture = 'a', src = [0, 0, 32, 32], at = {at:?} }}]"
        )
    });
    write_cases(&folder, cases);
    imageops::resize(&random_picture(256, 256, 1), side, side, imageops::Nearest)
        .save(folder.join("atlas.png"))?;
    run_for_json(&folder, "bless");
    Ok(folder)
}

/// Prints how long the first bless takes.
fn blessed_suite(root: &Path, count: usize) -> Result<PathBuf> {
    let suite = write_suite(root, count, SMALL_FRAME, GoldenMode::Exact);
    peak_memory(
        &format!("a first bless of {count} cases"),
        rendercheck(&suite, "bless"),
        PASSED,
    )?;
    Ok(suite)
}

fn race_failures(root: &Path) -> Result<()> {
    // Two suites, or the passing run would spend its time on removing the other's pictures.
    let passing = blessed_suite(&root.join("passing"), CASES)?;
    let failing = blessed_suite(&root.join("failing"), CASES)?;
    for flags in [" --no-diagnosis", ""] {
        race(
            &format!("1,000 failing cases{flags}, passing"),
            Runner::single(
                rendercheck(&failing, &format!("run --set x=1{flags}")),
                FAILED,
            ),
            passing_run(&passing),
        );
    }

    let mut bytes = 0;
    for entry in WalkDir::new(failing.join("reports")) {
        bytes += entry?.metadata()?.len();
    }
    println!("their reports: {:.0} MB", bytes as f64 / 1e6);
    Ok(())
}

fn race_after_renaming(root: &Path) -> Result<()> {
    let untouched = blessed_suite(&root.join("untouched"), RENAMED_CASES)?;
    let renamed = blessed_suite(&root.join("renamed"), RENAMED_CASES)?;
    for number in 0..RENAMED_CASES {
        let name = case_name(number);
        let cases = renamed.join("cases");
        fs::rename(
            cases.join(format!("{name}.toml")),
            cases.join(format!("new-{name}.toml")),
        )?;
    }

    let name = case_name(0);
    race(
        "one case after 5,000 were renamed, before",
        Runner::single(
            rendercheck(&renamed, &format!("run cases/new-{name}.toml")),
            FAILED,
        ),
        Runner::single(
            rendercheck(&untouched, &format!("run cases/{name}.toml")),
            PASSED,
        ),
    );
    Ok(())
}
