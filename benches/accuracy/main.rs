//! How often diagnoses and portable goldens are right: `cargo bench --bench accuracy [-- [SEED] [diagnosis]]`.
//!
//! It fails if a figure is below its floor. Portable goldens need lavapipe, llvmpipe and SwiftShader;
//! `diagnosis` leaves them out.

mod drawn;
mod edits;
mod portable;
mod scenes;
mod score;
#[path = "../support/mod.rs"]
mod support;
mod triage;

use std::env;

use anyhow::{Result, ensure};

/// The seed of the figures in the docs.
const DEFAULT_SEED: u64 = 1;

fn main() -> Result<()> {
    // Cargo passes arguments of its own, so the seed is the first that is a number.
    let given_seed = env::args().find_map(|argument| argument.parse().ok());
    let seed = given_seed.unwrap_or(DEFAULT_SEED);
    let scratch = tempfile::tempdir()?;

    let names_drawn_faults = drawn::measure(scratch.path(), seed)?;
    let names_edits = triage::measure(scratch.path(), seed)?;
    ensure!(
        names_drawn_faults && names_edits,
        "the diagnosis is below its floor"
    );

    if !env::args().any(|argument| argument == "diagnosis") {
        ensure!(
            portable::measure(scratch.path(), seed),
            "portable goldens raised a false alarm or missed a fault"
        );
    }
    Ok(())
}
