//! `merge`.

use super::args::Merge;
use super::output::Output;
use crate::outcome::Results;
use crate::problem::{Result, problem};
use crate::report::folder::{INDEX, ReportFolder};
use crate::report::terminal::{self, NOTE};
use crate::{limits, paths};

pub(super) fn merge(args: &Merge, output: Output) -> Result<u8> {
    let out = paths::absolute(&args.out);
    let mut shards = Vec::new();
    for given in &args.shards {
        let folder = paths::absolute(given.parent().filter(|_| given.is_file()).unwrap_or(given));
        if folder == out {
            return Err(problem!("{} is both a shard and the output", paths::shown(&out))
                .help("choose another folder with --out"));
        }
        let results = ReportFolder::new(&folder).read_results()?;
        let shard = results
            .shard
            .ok_or_else(|| problem!("{} is not a shard", paths::shown(&folder)).help("run it with --shard I/N"))?;
        shards.push((shard, folder, results));
    }
    shards.sort_by_key(|(shard, ..)| shard.index);
    let (first, _, earliest) = &shards[0];
    let mut merged = Results { filtered_out: earliest.filtered_out, ..Results::default() };
    if let Some((_, folder, _)) =
        shards.iter().find(|(shard, _, results)| shard.count != first.count || results.selection != earliest.selection)
    {
        return Err(problem!("{} is a shard of another run: its count or its cases differ", paths::shown(folder)));
    }
    if let Some(pair) = shards.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(problem!("shard {}/{} is given twice", pair[0].0.index, first.count));
    }
    let missing: Vec<u32> =
        (1..=first.count.min(10_000)).filter(|&index| shards.iter().all(|(shard, ..)| shard.index != index)).collect();
    if !missing.is_empty() {
        merged.errors.push(problem!(
            "shard {} of {} is missing, so its cases were not checked",
            crate::words::some_of(missing, 10),
            first.count
        ));
    }
    let adapters: std::collections::BTreeSet<&String> =
        shards.iter().map(|(.., results)| &results.adapter.name).filter(|name| *name != "none").collect();
    if adapters.len() > 1 {
        merged.errors.push(
            problem!("the shards ran on different adapters: {}", crate::words::some_of(adapters, 7))
                .help("pin one with --adapter"),
        );
    }

    let target = ReportFolder::new(&out);
    let _lock = target.lock(|| {});
    target.clean(|_| true);
    for (_, folder, mut results) in shards {
        for (name, evidence) in results.cases.iter_mut().filter_map(|case| Some((&case.name, case.evidence.as_mut()?)))
        {
            for file in &evidence.files {
                let from = paths::below(&folder, file).filter(|path| !path.is_symlink()).ok_or_else(|| {
                    problem!("{} names the file {file:?}, which is outside it", paths::shown(&folder))
                })?;
                paths::confine(&from, &folder)?;
                target.write(file, &paths::read(&from, limits::FILE_BYTES)?)?;
            }
            evidence.triptych = paths::shown(&target.path(&format!("{name}/triptych.png")));
        }
        merged.absorb(Results { filtered_out: 0, ..results });
    }
    merged.cases.sort_by(|a, b| a.name.cmp(&b.name));
    merged.orphans.sort();
    merged.orphans.dedup();
    if merged.cases.is_empty() {
        merged.errors.push(problem!("no case matched in any shard"));
    }
    target.write_results(&merged)?;
    super::run::for_ci(&merged, &args.ci, output)?;
    output.text(&(terminal::summary(&merged) + &terminal::status(NOTE, "Report", &paths::shown(&target.path(INDEX)))));
    output.json(&merged);
    Ok(merged.exit_code())
}
