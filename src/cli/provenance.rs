//! What a shard was run on, so that `merge` can tell the shards of one run from those of two.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::run::RunPlan;
use super::select::Selected;
use crate::base::{limits, paths};
use crate::case::suite::CONFIG_FILE;
use crate::golden::history;
use crate::results::{Provenance, Results};

/// Takes the cases' lists of inputs out of `results`.
pub(super) fn record(
    selected: &Selected,
    plan: &RunPlan,
    results: &mut Results,
) -> Option<Provenance> {
    let (first, _) = selected.suites.first()?;
    let named = |path: PathBuf| Some((paths::relative(&path, &first.root), digest(&path)?));
    let inputs: BTreeSet<PathBuf> = results
        .cases
        .iter_mut()
        .flat_map(|case| std::mem::take(&mut case.inputs))
        .collect();
    let mut sources: Vec<PathBuf> = selected
        .elsewhere
        .iter()
        .map(|(_, case)| case.path.clone())
        .collect();
    for (suite, cases) in &selected.suites {
        sources.push(suite.root.join(CONFIG_FILE));
        sources.extend(cases.iter().map(|case| case.path.clone()));
        sources.extend(
            crate::golden::store::files(suite).filter(|path| paths::has_extension(path, "png")),
        );
    }
    let sources: BTreeMap<String, String> = sources.into_iter().filter_map(named).collect();
    Some(Provenance {
        flags: flags(plan),
        commit: history::head(&first.root),
        sources: paths::digest(format!("{sources:?}").as_bytes()),
        inputs: inputs.into_iter().filter_map(named).collect(),
    })
}

/// Without carriage returns, which one checkout of a commit may have and another not.
fn digest(path: &Path) -> Option<String> {
    let mut bytes = paths::read(path, limits::FILE_BYTES).ok()?;
    bytes.retain(|&byte| byte != b'\r');
    Some(paths::digest(&bytes))
}

fn flags(RunPlan { setup, request }: &RunPlan) -> String {
    let mut flags: Vec<String> = setup
        .settings
        .iter()
        .map(|setting| format!("--set {setting}"))
        .collect();
    flags.extend(
        request
            .sweeps
            .sweeps
            .iter()
            .map(|sweep| format!("--sweep {sweep}")),
    );
    flags.extend(
        request
            .sweeps
            .strategy
            .samples
            .map(|count| format!("--samples {count}")),
    );
    flags.extend(
        request
            .sweeps
            .strategy
            .seed
            .map(|seed| format!("--seed {seed}")),
    );
    let switches = [
        ("--search", request.sweeps.strategy.search),
        ("--bug", setup.bug),
        ("--image", request.given.is_some()),
    ];
    flags.extend(
        switches
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.to_owned()),
    );
    if request.repeats > 0 {
        flags.push(format!("--repeat {}", request.repeats + 1));
    }
    flags.join(" ")
}

/// Why two shards cannot be of one run.
pub(super) fn difference(a: &Results, b: &Results) -> Option<String> {
    if a.shard.map(|shard| shard.count) != b.shard.map(|shard| shard.count)
        || a.selection != b.selection
    {
        return Some("their count or their cases differ".to_owned());
    }
    if a.suite.is_some() && b.suite.is_some() && a.suite != b.suite {
        return Some("they are of different suites".to_owned());
    }
    let (a, b) = match (&a.provenance, &b.provenance) {
        (Some(a), Some(b)) => (a, b),
        (None, None) => return None,
        _ => return Some("different releases of rendercheck wrote them".to_owned()),
    };
    if a.flags != b.flags {
        let spelt = |flags: &str| {
            if flags.is_empty() {
                "no flags".to_owned()
            } else {
                format!("`{flags}`")
            }
        };
        return Some(format!(
            "one was run with {} and the other with {}",
            spelt(&a.flags),
            spelt(&b.flags)
        ));
    }
    if a.commit.is_some() && b.commit.is_some() && a.commit != b.commit {
        return Some("they are of different commits".to_owned());
    }
    if a.sources != b.sources {
        return Some("a case, a golden or the configuration changed between them".to_owned());
    }
    let changed = a
        .inputs
        .iter()
        .find(|(name, digest)| b.inputs.get(*name).is_some_and(|other| other != *digest));
    changed.map(|(name, _)| format!("{name} changed between them"))
}
