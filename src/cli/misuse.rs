//! A `run` or `merge` whose command line is wrong cannot start, and must leave nothing green either.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::args::ForCi;
use super::{publish, select};
use crate::base::paths;
use crate::case::suite::{Suite, discover};
use crate::disk::FileKind;
use crate::report::folder::ReportFolder;
use crate::results::Results;

/// The parser gives up at the first mistake, so the words are looked through here.
pub(super) fn withdraw_results() {
    let words: Vec<OsString> = std::env::args_os().skip(1).collect();
    let commands = <super::args::Cli as clap::CommandFactory>::command();
    let Some(place) = words
        .iter()
        .position(|word| commands.find_subcommand(word).is_some())
    else {
        return;
    };
    let rest = &words[place + 1..];
    let folders = match words[place].to_str() {
        Some("run") => reports_of_run(rest),
        Some("merge") => value_of(rest, "--out")
            .or(value_of(rest, "-o"))
            .into_iter()
            .collect(),
        _ => return,
    };
    let unfinished = Results::unfinished(None);
    let junit = value_of(rest, "--junit").filter(|path| FileKind::Junit.recognises(path));
    drop(publish::withdraw_ci(
        &ForCi {
            junit,
            summary: None,
            github: false,
        },
        &unfinished,
    ));
    for folder in folders
        .iter()
        .filter(|folder| ReportFolder::new(folder).has_results())
    {
        let _lock = select::lock(folder);
        ReportFolder::new(folder).withdraw(&unfinished);
    }
}

/// Of the suites that its paths lead to, or else of the one around the working folder.
fn reports_of_run(words: &[OsString]) -> Vec<PathBuf> {
    let is_cases = |path: &&Path| path.is_dir() || paths::has_extension(path, "toml");
    let given: Vec<PathBuf> = words
        .iter()
        .map(Path::new)
        .filter(is_cases)
        .map(Path::to_owned)
        .collect();
    let found = discover::discover(&given);
    let idle = found.idle_roots.iter().map(|root| Suite::reports_of(root));
    found
        .suites
        .into_iter()
        .map(|(suite, _)| suite.reports)
        .chain(idle)
        .collect()
}

fn value_of(words: &[OsString], flag: &str) -> Option<PathBuf> {
    let apart = words
        .windows(2)
        .find(|pair| pair[0] == flag)
        .map(|pair| PathBuf::from(&pair[1]));
    let joined = |word: &OsString| {
        word.to_str()?
            .strip_prefix(flag)?
            .strip_prefix('=')
            .map(PathBuf::from)
    };
    apart.or_else(|| words.iter().find_map(joined))
}
