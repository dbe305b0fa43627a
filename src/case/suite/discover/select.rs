//! Says which cases the paths on a command line mean.

use std::path::{Path, PathBuf};

use super::clashes::{drop_name_clashes, drop_shared_goldens};
use super::missing::missing;
use super::walk::CaseWalk;
use super::{CaseFile, Discovered, asked_folders, one_frame, permuted, toml_files};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::suite::layout::DEFAULT_CASES;
use crate::case::suite::{CONFIG_FILE, Suite};

/// With no path, the suite around the working folder is meant.
pub(crate) fn discover(given: &[PathBuf]) -> Discovered {
    let mut asked: Vec<PathBuf> = given.iter().map(|path| paths::absolute(path)).collect();
    if asked.is_empty() {
        asked.push(paths::absolute(&working_root()));
    }

    let mut found = walk_all(&asked);
    for (suite, cases) in &mut found.suites {
        *cases = permuted::expand(suite, std::mem::take(cases));
        sort_without_repeats(cases);
        drop_name_clashes(cases, &mut found.problems);
    }
    if found.suites.len() > 1 {
        drop_shared_goldens(&mut found.suites, &mut found.problems);
    }

    drop_empty_suites(&mut found, &asked);
    found
}

/// Every case file at or below the paths, in the order met.
fn walk_all(asked: &[PathBuf]) -> Discovered {
    let mut walk = CaseWalk::default();
    let mut idle_roots = Vec::new();

    for path in asked {
        let count_before = walk.case_count;
        let added = walk.add(path);
        let gave_no_case = walk.case_count == count_before;
        if gave_no_case {
            idle_roots.push(root_around(path));
        }

        if let Err(problem) = added {
            walk.problems.push(problem);
        } else if gave_no_case && asked.len() > 1 {
            // The cases of the other paths would hide that this one has none.
            let warning = format!("no case was found in {}", paths::shown(path));
            walk.warnings.push(warning);
        }
    }

    let mut suites = Vec::new();
    for (root, suite) in walk.suites {
        match suite {
            Some(suite) => suites.push(suite),
            None => {
                // Its cases were not searched, so nor were the suites among them.
                idle_roots.extend(roots_within(&root.join(DEFAULT_CASES)));
                idle_roots.push(root);
            }
        }
    }

    Discovered {
        suites,
        folders: walk.folders,
        problems: walk.problems,
        warnings: walk.warnings,
        idle_roots,
    }
}

/// A case is met twice if both it and its folder were given.
fn sort_without_repeats(cases: &mut Vec<CaseFile>) {
    cases.sort_by(|one, other| {
        let by_name = one.name.cmp(&other.name);
        by_name.then_with(|| one.path.cmp(&other.path))
    });
    cases.dedup_by(|one, other| one.path == other.path && one.name == other.name);
}

fn drop_empty_suites(found: &mut Discovered, asked: &[PathBuf]) {
    for (suite, cases) in &found.suites {
        if cases.is_empty() && asked.iter().any(|path| suite.root.starts_with(path)) {
            found.idle_roots.push(suite.root.clone());
        }
    }
    found.suites.retain(|(_, cases)| !cases.is_empty());
}

/// The root of the suite around the working folder.
pub(crate) fn working_root() -> PathBuf {
    Suite::root_of(&paths::absolute(Path::new(".")))
}

/// The root of the suite that a path is in, or would be in if it existed.
pub(super) fn root_around(path: &Path) -> PathBuf {
    let nearest_folder = path.ancestors().find(|above| above.is_dir());
    Suite::root_of(nearest_folder.unwrap_or(path))
}

/// The folders at or below `top` that have a configuration.
fn roots_within(top: &Path) -> Vec<PathBuf> {
    toml_files(top)
        .filter(|path| path.ends_with(CONFIG_FILE))
        .filter_map(|path| path.parent().map(Path::to_owned))
        .collect()
}

/// Exactly one case, by its file or by its name in the suite around the working folder.
pub(crate) fn one_case(given: &Path) -> Result<(Suite, CaseFile)> {
    let path = paths::absolute(given);
    if path.is_file()
        && !paths::has_extension(&path, "toml")
        && let Some(suite) = asked_folders::suite_holding(&path)
    {
        return one_frame(suite, given);
    }
    if path.is_file() {
        return written_case(path);
    }
    if let Some((file, label)) = permuted::split_label(&path) {
        let (suite, file) = written_case(file)?;
        return Ok((suite, file.permutation(label)));
    }

    if let Some(found) = case_by_name(given)? {
        return Ok(found);
    }
    if path.is_dir() {
        return Err(problem!("{} is a folder", paths::shown(&path)).help("name one case file"));
    }
    Err(missing(&path))
}

fn written_case(path: PathBuf) -> Result<(Suite, CaseFile)> {
    let folder = path.parent().unwrap_or(&path);
    let suite = Suite::open(&Suite::root_of(folder))?;
    let file = CaseFile::written(suite.case_name(&path), path);
    Ok((suite, file))
}

fn case_by_name(given: &Path) -> Result<Option<(Suite, CaseFile)>> {
    let name = given.to_string_lossy();
    let suite = Suite::open(&working_root())?;
    if let Some(path) = suite.case_file(&name) {
        return written_case(paths::absolute(&path)).map(Some);
    }
    if let Some(permutation) = suite.find_case(&name) {
        return Ok(Some((suite, permutation)));
    }

    for folder in suite.declared_folders() {
        if let Ok(found) = one_frame(suite.of_folder(folder)?, given) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
