//! How often diagnoses and goldens are right: `cargo bench --bench accuracy [-- [SEED] [PART...]]`.
//!
//! It fails if a figure is below its floor. The parts are `diagnosis` and `portable`, which needs lavapipe,
//! llvmpipe and SwiftShader. After `portable`, the names of families of scenes leave the others out,
//! and `quick` takes a tenth of the scenes.

mod drawn;
mod edits;
mod portable;
mod score;
#[path = "../support/mod.rs"]
mod support;
mod triage;

use std::env;

use anyhow::{Result, ensure};

/// The seed of the figures in the docs.
const DEFAULT_SEED: u64 = 1;

const PARTS: [&str; 2] = ["diagnosis", "portable"];

fn main() -> Result<()> {
    // Cargo passes arguments of its own, so the seed is the first that is a number.
    let words: Vec<String> = env::args().collect();
    let given_seed = words.iter().find_map(|word| word.parse().ok());
    let seed = given_seed.unwrap_or(DEFAULT_SEED);

    let is_named = |part: &str| words.iter().any(|word| word == part);
    let is_wanted = |part: &str| is_named(part) || !PARTS.into_iter().any(is_named);
    let scratch = tempfile::tempdir()?;

    if is_wanted("diagnosis") {
        let names_drawn_faults = drawn::measure(scratch.path(), seed)?;
        let names_edits = triage::measure(scratch.path(), seed)?;
        ensure!(
            names_drawn_faults && names_edits,
            "the diagnosis is below its floor"
        );
    }
    if is_wanted("portable") {
        ensure!(
            portable::measure(seed, &words),
            "portable goldens raised a false alarm or missed a fault"
        );
    }
    Ok(())
}
