//! Whether shards add up to one whole run.

use std::collections::BTreeSet;

use super::shard::ShardReport;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::some_of;
use crate::results::{Provenance, Results, Shard};

/// No run has more shards, whatever a damaged file says.
const MOST_SHARDS: u32 = 10_000;
/// A message counts the missing shards beyond these, and does not name them.
const MOST_SHARDS_NAMED: usize = 10;
/// A message counts the adapters beyond these, and does not name them.
const MOST_ADAPTERS_NAMED: usize = 7;

/// Refuses shards that are of different runs.
pub(super) fn refuse_strangers(shards: &[ShardReport]) -> Result<()> {
    // One that checked nothing cannot say which run it is of, and fails the merge by its own error.
    let finished: Vec<&ShardReport> = shards
        .iter()
        .filter(|report| report.results.why_unchecked().is_none())
        .collect();

    for (place, later) in finished.iter().enumerate() {
        for earlier in &finished[..place] {
            let Some(why) = difference(&earlier.results, &later.results) else {
                continue;
            };
            let earlier = paths::shown(&earlier.folder);
            let later = paths::shown(&later.folder);
            let problem = problem!("{later} is a shard of another run than {earlier}: {why}");
            return Err(problem.help("run every shard on the same files, with the same flags"));
        }
    }
    Ok(())
}

/// The shards are in the order of their indices.
pub(super) fn refuse_repeats(shards: &[ShardReport]) -> Result<()> {
    for pair in shards.windows(2) {
        if let [first, second] = pair
            && first.shard == second.shard
        {
            let Shard { index, count } = first.shard;
            return Err(problem!("shard {index}/{count} is given twice"));
        }
    }
    Ok(())
}

/// What makes the merged run an error, though its report can be written.
/// There is at least one shard.
pub(super) fn gaps(shards: &[ShardReport]) -> Vec<Problem> {
    let mut problems = Vec::new();

    let count = shards[0].shard.count;
    let missing = missing_indices(shards, count);
    if !missing.is_empty() {
        let missing = some_of(missing, MOST_SHARDS_NAMED);
        problems.push(problem!(
            "shard {missing} of {count} is missing, so its cases were not checked"
        ));
    }

    let adapters = adapter_names(shards);
    if adapters.len() > 1 {
        let adapters = some_of(adapters, MOST_ADAPTERS_NAMED);
        let problem = problem!("the shards ran on different adapters: {adapters}");
        problems.push(problem.help("pin one with --adapter"));
    }
    problems
}

fn missing_indices(shards: &[ShardReport], count: u32) -> Vec<u32> {
    let mut missing = Vec::new();
    for index in 1..=count.min(MOST_SHARDS) {
        if !shards.iter().any(|report| report.shard.index == index) {
            missing.push(index);
        }
    }
    missing
}

fn adapter_names(shards: &[ShardReport]) -> BTreeSet<&String> {
    let mut names = BTreeSet::new();
    for report in shards {
        let adapter = &report.results.adapter;
        if !adapter.is_none() {
            names.insert(&adapter.name);
        }
    }
    names
}

/// Why two shards cannot be of one run.
fn difference(a: &Results, b: &Results) -> Option<String> {
    if shard_count(a) != shard_count(b) || a.selection != b.selection {
        return Some("their count or their cases differ".to_owned());
    }
    if are_known_to_differ(a.suite.as_ref(), b.suite.as_ref()) {
        return Some("they are of different suites".to_owned());
    }
    match (&a.provenance, &b.provenance) {
        (Some(a), Some(b)) => provenance_difference(a, b),
        (None, None) => None,
        _ => Some("different releases of rendercheck wrote them".to_owned()),
    }
}

fn provenance_difference(a: &Provenance, b: &Provenance) -> Option<String> {
    if a.flags != b.flags {
        return Some(format!(
            "one was run with {} and the other with {}",
            quoted_flags(&a.flags),
            quoted_flags(&b.flags)
        ));
    }
    if are_known_to_differ(a.commit.as_ref(), b.commit.as_ref()) {
        return Some("they are of different commits".to_owned());
    }
    if a.sources != b.sources {
        return Some("a case, a golden or the configuration changed between them".to_owned());
    }
    for (name, digest) in &a.inputs {
        if are_known_to_differ(Some(digest), b.inputs.get(name)) {
            return Some(format!("{name} changed between them"));
        }
    }
    None
}

fn shard_count(results: &Results) -> Option<u32> {
    results.shard.map(|shard| shard.count)
}

/// What only one shard knows is no difference.
fn are_known_to_differ(a: Option<&String>, b: Option<&String>) -> bool {
    a.is_some() && b.is_some() && a != b
}

fn quoted_flags(flags: &str) -> String {
    if flags.is_empty() {
        "no flags".to_owned()
    } else {
        format!("`{flags}`")
    }
}
