//! How often portable goldens and triage are right: `cargo bench --bench accuracy [-- SEED]`.
//!
//! It needs lavapipe, llvmpipe and SwiftShader, and fails if portable goldens miss their targets.

mod edits;
mod portable;
mod scenes;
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

    let meets_targets = portable::measure(scratch.path(), seed);
    triage::measure(scratch.path(), seed)?;

    ensure!(
        meets_targets,
        "portable goldens raised a false alarm or missed a fault"
    );
    Ok(())
}
