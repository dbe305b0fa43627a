//! Records what a shard was run on, so that `merge` can tell the shards of one run
//! from those of two.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::RunArgs;
use super::plan::RunPlan;
use crate::base::{limits, paths};
use crate::case::suite::discover::{CaseFile, CaseForm};
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::cli::selection::{Selected, SelectedSuite};
use crate::golden::{history, store};
use crate::picture::decode;
use crate::results::{Provenance, Results};

/// Takes the cases' lists of inputs out of `results`.
pub(super) fn record(
    selected: &Selected,
    plan: &RunPlan,
    args: &RunArgs,
    results: &mut Results,
) -> Option<Provenance> {
    let first = &selected.suites.first()?.suite;
    let root = &first.root;

    let mut inputs = BTreeSet::new();
    for case in &mut results.cases {
        inputs.extend(std::mem::take(&mut case.inputs));
    }
    let sources = digests_by_path(&source_files(selected), root);

    Some(Provenance {
        flags: flags(plan, args, first),
        commit: history::head(root),
        sources: paths::digest(format!("{sources:?}").as_bytes()),
        inputs: digests_by_path(&inputs, root),
    })
}

/// The configuration, and the cases and goldens of every shard.
fn source_files(selected: &Selected) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut all_cases: Vec<&CaseFile> = selected
        .in_other_shards
        .iter()
        .map(|case| &case.file)
        .collect();
    for SelectedSuite { suite, cases } in &selected.suites {
        files.push(suite.root.join(CONFIG_FILE));
        all_cases.extend(cases);
        for path in store::files(suite) {
            if paths::has_any_extension(&path, decode::EXTENSIONS) && !is_frame(&path, suite) {
                files.push(path);
            }
        }
    }
    // Each shard may have drawn its frames on a machine of its own.
    all_cases.retain(|case| case.form != CaseForm::Frame);
    files.extend(all_cases.into_iter().map(|case| case.path.clone()));
    files
}

/// The frames may be in a folder inside that of their goldens.
fn is_frame(picture: &Path, suite: &Suite) -> bool {
    let frames = suite.frames.as_ref();
    frames.is_some_and(|frames| {
        frames.folder.starts_with(&frames.goldens) && picture.starts_with(&frames.folder)
    })
}

/// By the path from `root`, which is the same in every checkout.
/// A file that cannot be read is left out.
fn digests_by_path<'a>(
    files: impl IntoIterator<Item = &'a PathBuf>,
    root: &Path,
) -> BTreeMap<String, String> {
    let mut digests = BTreeMap::new();
    for path in files {
        if let Some(digest) = digest_of(path) {
            digests.insert(paths::relative(path, root), digest);
        }
    }
    digests
}

/// Without carriage returns, which one checkout of a commit may have and another not.
fn digest_of(path: &Path) -> Option<String> {
    let mut bytes = paths::read(path, limits::FILE_BYTES).ok()?;
    bytes.retain(|&byte| byte != b'\r');
    Some(paths::digest(&bytes))
}

/// The flags that change what is drawn or checked.
fn flags(plan: &RunPlan, args: &RunArgs, suite: &Suite) -> String {
    let RunPlan { setup, request } = plan;
    let strategy = &request.sweeps.strategy;

    let mut flags = Vec::new();
    for setting in &setup.settings {
        flags.push(format!("--set {setting}"));
    }
    for sweep in &request.sweeps.sweeps {
        flags.push(format!("--sweep {sweep}"));
    }
    if let Some(count) = strategy.samples {
        flags.push(format!("--samples {count}"));
    }
    if let Some(seed) = strategy.seed {
        flags.push(format!("--seed {seed}"));
    }
    if strategy.search {
        flags.push("--search".to_owned());
    }
    if setup.bug {
        flags.push("--bug".to_owned());
    }
    if request.given.is_some() {
        flags.push("--image".to_owned());
    }
    if request.repeats > 0 {
        flags.push(format!("--repeat {}", request.repeats + 1));
    }
    if let Some(variant) = &suite.flags.variant {
        flags.push(format!("--variant {variant}"));
    }
    let spelt = flags.join(" ") + &args.selection.tolerance.spelt();
    spelt.trim_start().to_owned()
}
