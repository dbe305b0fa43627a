//! Writes what CI services read: JUnit XML, a summary in Markdown, and GitHub's annotations.

use std::path::{Path, PathBuf};

use super::options::ForCi;
use super::printer::Printer;
use crate::base::problem::{Problem, Result};
use crate::disk::{self, FileKind};
use crate::report::ci;
use crate::results::Results;

/// Takes back the last run's verdict, and refuses a path that holds a file of the user's.
pub(crate) fn withdraw(args: &ForCi, unfinished: &Results) -> Result<()> {
    if let Some(path) = &args.junit {
        withdraw_junit(path, unfinished)?;
    }
    if let Some(path) = &args.summary {
        disk::check(path, FileKind::Summary)?;
    }
    Ok(())
}

pub(super) fn withdraw_junit(path: &Path, unfinished: &Results) -> Result<()> {
    // A stream keeps nothing of an earlier run, and must get one document only.
    if disk::is_stream(path) {
        return Ok(());
    }

    disk::check(path, FileKind::Junit)?;
    if write_junit(path, unfinished).is_err() {
        // No file at all is better than the last run's.
        let folder = path.parent().unwrap_or(path);
        drop(disk::remove(path, FileKind::Junit, folder));
    }
    Ok(())
}

/// What cannot be written becomes an error of the run.
pub(crate) fn write(results: &mut Results, args: &ForCi, printer: Printer) {
    let mut summaries = Vec::new();
    if let Some(path) = &args.summary {
        summaries.push(path.clone());
    }
    if args.github || is_in_github_actions() {
        print_annotations(results, printer);
        if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY") {
            summaries.push(PathBuf::from(path));
        }
    }

    let problems = append_summaries(&summaries, results);
    results.errors.extend(problems);

    // Last, so that it tells of those problems too.
    if let Some(path) = &args.junit
        && let Err(problem) = write_junit(path, results)
    {
        results.errors.push(problem);
    }
}

fn is_in_github_actions() -> bool {
    std::env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true")
}

fn print_annotations(results: &Results, printer: Printer) {
    let annotations = ci::annotations(results);
    if printer.prints_json() {
        // Standard output holds the one document and nothing else.
        Printer::error(&annotations);
    } else {
        Printer::raw(annotations.as_bytes());
    }
}

fn append_summaries(files: &[PathBuf], results: &Results) -> Vec<Problem> {
    let mut problems = Vec::new();
    for path in files {
        let summary = ci::summary(results);
        if let Err(problem) = disk::append(path, summary.as_bytes(), FileKind::Summary) {
            problems.push(problem);
        }
    }
    problems
}

fn write_junit(path: &Path, results: &Results) -> Result<()> {
    let xml = ci::junit(results)?;
    disk::write(path, xml.as_bytes(), FileKind::Junit)
}
