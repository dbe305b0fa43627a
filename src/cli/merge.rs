//! `merge`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::args::MergeArgs;
use super::output::Output;
use super::{provenance, publish};
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::some_of;
use crate::base::{limits, paths};
use crate::report::folder::{INDEX, ReportFolder};
use crate::report::terminal::{self, NOTE};
use crate::results::{Results, Shard};

/// No run has more shards, whatever a damaged file says.
const MOST_SHARDS: u32 = 10_000;

struct ShardReport {
    shard: Shard,
    folder: PathBuf,
    results: Results,
}

pub(super) fn merge(args: &MergeArgs, output: Output) -> Result<u8> {
    let out = paths::absolute(&args.out);
    let unfinished = Results::unfinished(None);
    publish::withdraw_ci(&args.ci, &unfinished)?;
    let folders: Vec<PathBuf> = args.shards.iter().map(|given| folder_of(given)).collect();
    let target = ReportFolder::new(&out);
    if folders
        .iter()
        .any(|folder| paths::is_same_file(folder, &out))
    {
        // A pattern that takes in the last merge's report, which is no shard and must not stay.
        if folders.len() > 1
            && target
                .read_results()
                .is_ok_and(|results| results.shard.is_none())
        {
            target.withdraw(&unfinished);
        }
        return Err(
            problem!("{} is both a shard and the output", paths::shown(&out))
                .help("choose another folder with --out"),
        );
    }
    let _lock = target.lock(|| {});
    target.withdraw(&unfinished);
    target.check()?;

    let mut shards = folders
        .into_iter()
        .map(read_shard)
        .collect::<Result<Vec<_>>>()?;
    shards.sort_by_key(|report| report.shard.index);
    check_one_run(&shards)?;
    let mut merged = Results {
        filtered_out: shards[0].results.filtered_out,
        errors: gaps(&shards),
        ..Results::default()
    };
    target.clean(|_| true);
    for ShardReport {
        folder,
        mut results,
        ..
    } in shards
    {
        copy_evidence(&mut results, &folder, &target)?;
        merged.suite = results.suite.take().or(merged.suite);
        merged.absorb(Results {
            filtered_out: 0,
            ..results
        });
    }
    merged.cases.sort_by(|a, b| a.name.cmp(&b.name));
    for list in [&mut merged.orphans, &mut merged.warnings] {
        list.sort();
        list.dedup();
    }
    merged.warn_if_all_skipped();
    if merged.cases.is_empty() {
        merged.errors.push(problem!("no case matched in any shard"));
    }
    target.write_results(&merged)?;
    publish::for_ci(&mut merged, &args.ci, output);
    output.text(
        &(terminal::summary(&merged)
            + &terminal::status(NOTE, "Report", &paths::shown(&target.path(INDEX)))),
    );
    output.json(&merged);
    Ok(merged.exit_code())
}

/// A shard may be named by its folder or by a file in it.
fn folder_of(given: &Path) -> PathBuf {
    match given.parent() {
        Some(folder) if given.is_file() => paths::absolute(folder),
        _ => paths::absolute(given),
    }
}

fn read_shard(folder: PathBuf) -> Result<ShardReport> {
    let mut results = ReportFolder::new(&folder).read_results()?;
    let shown = paths::shown(&folder);
    let Some(shard) = results.shard else {
        return Err(match results.why_unchecked() {
            Some(why) => why.clone().context(shown),
            None => problem!("{shown} is not a shard").help("run it with --shard I/N"),
        });
    };
    results.errors = results
        .errors
        .into_iter()
        .map(|error| error.context(&shown))
        .collect();
    Ok(ShardReport {
        shard,
        folder,
        results,
    })
}

fn check_one_run(shards: &[ShardReport]) -> Result<()> {
    // One that checked nothing cannot say which run it is of, and fails the merge by its own error.
    let finished: Vec<&ShardReport> = shards
        .iter()
        .filter(|report| report.results.why_unchecked().is_none())
        .collect();
    for (place, later) in finished.iter().enumerate() {
        for earlier in &finished[..place] {
            if let Some(why) = provenance::difference(&earlier.results, &later.results) {
                let [earlier, later] = [earlier, later].map(|report| paths::shown(&report.folder));
                return Err(
                    problem!("{later} is a shard of another run than {earlier}: {why}")
                        .help("run every shard on the same files, with the same flags"),
                );
            }
        }
    }
    match shards
        .windows(2)
        .find(|pair| pair[0].shard == pair[1].shard)
    {
        Some([twice, _]) => Err(problem!(
            "shard {}/{} is given twice",
            twice.shard.index,
            twice.shard.count
        )),
        _ => Ok(()),
    }
}

/// What keeps the shards from adding up to one whole run.
fn gaps(shards: &[ShardReport]) -> Vec<Problem> {
    let mut problems = Vec::new();
    let count = shards[0].shard.count;
    let is_missing = |&index: &u32| shards.iter().all(|report| report.shard.index != index);
    let missing: Vec<u32> = (1..=count.min(MOST_SHARDS)).filter(is_missing).collect();
    if !missing.is_empty() {
        problems.push(problem!(
            "shard {} of {count} is missing, so its cases were not checked",
            some_of(missing, 10)
        ));
    }
    let adapters: BTreeSet<&String> = shards
        .iter()
        .map(|report| &report.results.adapter)
        .filter(|adapter| !adapter.is_none())
        .map(|adapter| &adapter.name)
        .collect();
    if adapters.len() > 1 {
        problems.push(
            problem!(
                "the shards ran on different adapters: {}",
                some_of(adapters, 7)
            )
            .help("pin one with --adapter"),
        );
    }
    problems
}

fn copy_evidence(results: &mut Results, folder: &Path, target: &ReportFolder) -> Result<()> {
    for case in &mut results.cases {
        let Some(evidence) = &mut case.evidence else {
            continue;
        };
        for file in &evidence.files {
            let outside = || {
                problem!(
                    "{} names the file {file:?}, which is outside it",
                    paths::shown(folder)
                )
            };
            let from = paths::below(folder, file)
                .filter(|path| !path.is_symlink())
                .ok_or_else(outside)?;
            paths::confine(&from, folder)?;
            target.write(file, &paths::read(&from, limits::FILE_BYTES)?)?;
        }
        evidence.triptych = paths::shown(&target.path(&format!("{}/triptych.png", case.name)));
    }
    Ok(())
}
