//! Notices cases that would never run where they are, or as they are named.

use std::path::{Path, PathBuf};

use super::toml_files;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::disk::FileKind;
use crate::input::node::Node;
use crate::input::source::Source;

/// A TOML file with one of these at its top level is taken for a case.
const CASE_KEYS: [&str; 5] = ["size", "image", "renderer", "expect", "extends"];

/// The golden and reports folders are not searched, so a case in one would never run.
pub(super) fn check_holds_no_case(folder: &Path) -> Result<()> {
    let Some(case) = case_within(folder) else {
        return Ok(());
    };

    let case = paths::shown(&case);
    Err(
        problem!("{case} is in a folder that rendercheck writes to, where no case is run")
            .help("move it, or choose other `folders` in rendercheck.toml"),
    )
}

pub(super) fn warn_of_hidden_case(hidden: &Path, warnings: &mut Vec<String>) {
    if let Some(case) = case_within(hidden) {
        let case = paths::shown(&case);
        warnings.push(format!("{case} is not read, since it is hidden"));
    }
}

/// A suite that has `[[images]]` is searched for cases in its cases folder alone, even if it has none.
pub(super) fn warn_of_case_outside(suite: &Suite, warnings: &mut Vec<String>) {
    let mut cases = toml_files(&suite.root)
        .filter(|path| !path.ends_with(CONFIG_FILE) && looks_like_case(path));
    if let Some(case) = cases.find(|case| Suite::root_of(case) == suite.root) {
        let case = paths::shown(&case);
        let folder = paths::shown(&suite.cases);
        warnings.push(format!(
            "{case} is not read: beside [[images]], cases are looked for in {folder} alone"
        ));
    }
}

/// Looks at a file with a name such as `a.toml.txt`.
pub(super) fn check_misnamed_case(path: &Path, warnings: &mut Vec<String>) -> Result<()> {
    let meant = path.with_extension("");
    if !paths::has_extension(&meant, "toml") {
        return Ok(());
    }

    let is_text_file = paths::has_extension(path, "txt");
    let meant_exists = meant.exists();
    // A backup, or what a merge left.
    if meant_exists && !is_text_file {
        return Ok(());
    }

    let shown = paths::shown(path);
    let message = format!("{shown} is not read, since its name does not end in .toml");
    // An editor on Windows adds `.txt` to a name and then hides it. Any other ending may be meant.
    if is_text_file && !meant_exists {
        return Err(Problem::new(message).help(format!("rename it to {}", paths::shown(&meant))));
    }
    warnings.push(message);
    Ok(())
}

/// The first case at or below a path that is not searched.
fn case_within(top: &Path) -> Option<PathBuf> {
    toml_files(top).find(|path| looks_like_case(path))
}

fn looks_like_case(path: &Path) -> bool {
    if FileKind::Sidecar.recognises(path) {
        return false;
    }
    // A starter lies beside its ticket until someone moves it into the suite.
    if path.with_file_name("report.md").exists() {
        return false;
    }

    let Ok(root) = Source::read(path).and_then(|source| Node::parse(&source)) else {
        return false;
    };
    CASE_KEYS.iter().any(|key| root.get(key).is_some())
}
