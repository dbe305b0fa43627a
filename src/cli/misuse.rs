//! Withdraws the last results when the command line of a `run` or `merge` is wrong.
//!
//! Such a command cannot start, and must leave nothing green either.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use super::ci_files;
use super::commands::Cli;
use super::lock::lock_reports;
use crate::base::paths;
use crate::case::suite::{Suite, discover};
use crate::disk::FileKind;
use crate::report::folder::ReportFolder;
use crate::results::Results;

/// The parser gives up at the first mistake, so the words are looked through here.
pub(super) fn withdraw_results() {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let Some(place) = place_of_command(&words) else {
        return;
    };
    let arguments = &words[place + 1..];
    let folders = match words[place].to_str() {
        Some("run") => reports_of_run(arguments),
        Some("merge") => reports_of_merge(arguments),
        _ => return,
    };

    let unfinished = Results::unfinished(None);
    if let Some(junit) = value_of(arguments, "--junit")
        && FileKind::Junit.recognises(&junit)
    {
        drop(ci_files::withdraw_junit(&junit, &unfinished));
    }

    for path in &folders {
        let folder = ReportFolder::new(path);
        if folder.has_results() {
            let _lock = lock_reports(path);
            folder.withdraw(&unfinished);
        }
    }
}

fn place_of_command(words: &[OsString]) -> Option<usize> {
    let commands = Cli::command();
    words
        .iter()
        .position(|word| commands.find_subcommand(word).is_some())
}

/// Of the suites that its paths lead to, or else of the one around the working folder.
fn reports_of_run(arguments: &[OsString]) -> Vec<PathBuf> {
    if value_of(arguments, "--images")
        .or_else(|| value_of(arguments, "--goldens"))
        .is_some()
    {
        return vec![Suite::reports_of(&discover::root_of_named_folder())];
    }

    let mut given = Vec::new();
    for argument in arguments {
        let path = Path::new(argument);
        if path.is_dir() || paths::has_extension(path, "toml") {
            given.push(path.to_owned());
        }
    }

    let found = discover::discover(&given);
    let mut folders = Vec::new();
    for (suite, _) in found.suites {
        folders.push(suite.reports);
    }
    for asked in found.folders {
        folders.push(asked.suite.reports);
    }
    for root in &found.idle_roots {
        folders.push(Suite::reports_of(root));
    }
    folders
}

fn reports_of_merge(arguments: &[OsString]) -> Vec<PathBuf> {
    match value_of(arguments, "--out").or_else(|| value_of(arguments, "-o")) {
        Some(out) => vec![out],
        None => Vec::new(),
    }
}

/// The value in `--flag value`, or else in `--flag=value`.
fn value_of(arguments: &[OsString], flag: &str) -> Option<PathBuf> {
    for pair in arguments.windows(2) {
        if let [name, value] = pair
            && name == flag
        {
            return Some(PathBuf::from(value));
        }
    }
    arguments
        .iter()
        .find_map(|argument| joined_value(argument, flag))
}

fn joined_value(argument: &OsStr, flag: &str) -> Option<PathBuf> {
    let after_flag = argument.to_str()?.strip_prefix(flag)?;
    let value = after_flag.strip_prefix('=')?;
    Some(PathBuf::from(value))
}
