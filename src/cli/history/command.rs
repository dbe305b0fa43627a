//! Prints a golden's versions, and writes their strip.

use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::HistoryArgs;
use super::golden::{self, AskedGolden};
use super::versions::Version;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::disk::{self, FileKind};
use crate::golden::history;
use crate::picture::encode;
use crate::report::strip::{self, StripCell};
use crate::report::terminal::{GOOD, NOTE, WARN};
use crate::results::VERSION;

pub(crate) fn history(args: &HistoryArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let golden = golden::find(args, global)?;
    let shown = paths::shown(&golden.path);
    let limit = usize::from(args.limit.get());

    // One more, to know whether there are more.
    let mut commits = history::commits_of(&golden.path, limit + 1)
        .map_err(|problem| problem.context(format!("cannot read the history of {shown}")))?;
    if commits.is_empty() {
        return Err(problem!("no commit has {shown}")
            .help("name a case whose golden is committed, or the golden itself"));
    }

    let mut notes = Vec::new();
    if commits.len() > limit {
        commits.truncate(limit);
        notes.push(format!(
            "these are the last {limit} commits; --limit shows more"
        ));
    } else if history::is_shallow(&golden.path) {
        notes.push(
            "the clone is shallow, so older commits are missing; `git fetch --unshallow` gets them"
                .to_owned(),
        );
    }

    let mut versions = Vec::from_iter(Version::uncommitted(&golden.path));
    versions.par_extend(commits.into_par_iter().map(Version::of_commit));
    let strip = write_strip(&golden, &versions, args)?.map(|path| paths::shown(&path));

    printer.status(GOOD, "History", &format!("of {shown}, newest first"));
    for version in &versions {
        print_version(version, printer);
    }
    for note in &notes {
        printer.status(WARN, "Note", note);
    }
    if let Some(strip) = &strip {
        printer.status(GOOD, "Strip", strip);
    }

    printer.json(&json!({
        "version": VERSION,
        "golden": shown,
        "commits": versions.iter().map(as_json).collect::<Vec<_>>(),
        "notes": notes,
        "strip": strip,
    }));
    Ok(Exit::SUCCESS)
}

fn print_version(version: &Version, printer: Printer) {
    let mut lines = vec![version.heading(), version.change.summary.clone()];
    if let Some(reason) = &version.reason {
        lines.push(format!("reason: {reason}"));
    }
    printer.labelled(NOTE, "version", &lines.join("\n"));
}

fn as_json(version: &Version) -> Value {
    let commit = version.commit.as_ref();
    json!({
        "commit": commit.map(|commit| &commit.id),
        "date": commit.map(|commit| &commit.date),
        "author": commit.map(|commit| &commit.author),
        "subject": commit.map(|commit| &commit.subject),
        "reason": version.reason,
        "summary": version.change.summary,
        "findings": version.change.findings,
    })
}

/// `None` if no version can be read.
fn write_strip(
    golden: &AskedGolden,
    versions: &[Version],
    args: &HistoryArgs,
) -> Result<Option<PathBuf>> {
    let cells: Vec<StripCell> = versions.iter().rev().filter_map(cell_of).collect();
    if cells.is_empty() {
        return Ok(None);
    }

    let path = match &args.output {
        Some(path) => paths::absolute(path),
        None => golden.reports.join(format!("history/{}.png", golden.name)),
    };
    let picture = strip::draw(&format!("{}, oldest first", golden.name), &cells);
    // A blessed golden is a picture that rendercheck made, too.
    let kind = if paths::is_same_file(&path, &golden.path) {
        FileKind::Gift
    } else {
        FileKind::Picture
    };
    disk::write(&path, &encode::quick_png(&picture), kind)?;
    Ok(Some(path))
}

fn cell_of(version: &Version) -> Option<StripCell> {
    Some(StripCell {
        heading: version.heading(),
        caption: version.change.summary.clone(),
        frame: version.picture.clone()?,
        regions: version.change.regions.clone(),
    })
}
