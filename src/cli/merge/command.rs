//! A merge from start to end.

use std::path::{Path, PathBuf};

use super::shard::ShardReport;
use super::{MergeArgs, one_run};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::cli::ci_files;
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::report::folder::{INDEX, ReportFolder};
use crate::report::terminal::{self, NOTE};
use crate::results::Results;

pub(crate) fn merge(args: &MergeArgs, printer: Printer) -> Result<Exit> {
    let out = paths::absolute(&args.out);
    let unfinished = Results::unfinished(None);
    ci_files::withdraw(&args.ci, &unfinished)?;

    let folders: Vec<PathBuf> = args.shards.iter().map(|given| folder_of(given)).collect();
    refuse_output_among(&folders, &out, &unfinished)?;

    let target = ReportFolder::new(&out);
    let _lock = target.lock(|| {});
    target.withdraw(&unfinished);
    target.check()?;

    let mut shards = Vec::new();
    for folder in folders {
        shards.push(ShardReport::read(folder)?);
    }
    shards.sort_by_key(|report| report.shard.index);
    one_run::refuse_strangers(&shards)?;
    one_run::refuse_repeats(&shards)?;

    target.clean(|_| true);
    for report in &mut shards {
        report.copy_evidence_to(&target)?;
    }
    let mut merged = join(shards);
    target.write_results(&merged)?;
    ci_files::write(&mut merged, &args.ci, printer);

    printer.text(&terminal::summary(&merged));
    printer.status(NOTE, "Report", &paths::shown(&target.path(INDEX)));
    printer.json(&merged);
    Ok(Exit::of_run(&merged))
}

/// A shard may be named by its folder or by a file in it.
fn folder_of(given: &Path) -> PathBuf {
    match given.parent() {
        Some(folder) if given.is_file() => paths::absolute(folder),
        _ => paths::absolute(given),
    }
}

fn refuse_output_among(shards: &[PathBuf], out: &Path, unfinished: &Results) -> Result<()> {
    if !shards.iter().any(|shard| paths::is_same_file(shard, out)) {
        return Ok(());
    }

    // A pattern may take in the last merge's report, which is no shard and must not stay.
    let target = ReportFolder::new(out);
    if shards.len() > 1
        && let Ok(results) = target.read_results()
        && results.shard.is_none()
    {
        target.withdraw(unfinished);
    }

    let shown = paths::shown(out);
    Err(problem!("{shown} is both a shard and the output").help("choose another folder with --out"))
}

/// There is at least one shard.
fn join(shards: Vec<ShardReport>) -> Results {
    // Every shard counts what was filtered out of the whole run, so it is taken from one.
    let filtered_out = shards[0].results.filtered_out;

    let mut merged = Results {
        errors: one_run::gaps(&shards),
        ..Results::default()
    };
    for ShardReport { mut results, .. } in shards {
        if results.suite.is_some() {
            merged.suite = results.suite.take();
        }
        results.filtered_out = 0;
        merged.absorb(results);
    }
    merged.filtered_out = filtered_out;

    merged.cases.sort_by(|a, b| a.name.cmp(&b.name));
    // Each shard sees the whole suite, so they find the same things to say of it.
    for list in [&mut merged.orphans, &mut merged.warnings] {
        list.sort();
        list.dedup();
    }

    merged.warn_if_all_skipped();
    if merged.cases.is_empty() {
        merged.errors.push(problem!("no case matched in any shard"));
    }
    merged
}
