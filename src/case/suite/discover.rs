//! From the paths on the command line to case files, suite by suite.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::misplaced::{case_within, check_holds_no_case, drop_clashes, drop_shared_goldens};
use super::{CONFIG_FILE, Suite};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseFile {
    pub name: String,
    pub path: PathBuf,
}

#[derive(Default)]
pub(crate) struct Discovered {
    /// Cases are in the order of their names.
    pub suites: Vec<(Suite, Vec<CaseFile>)>,
    /// What stood in the way of finding more.
    pub problems: Vec<Problem>,
    /// What was passed over, though it looks meant for a run.
    pub warnings: Vec<String>,
    /// The roots of suites that were asked for and could not be searched, or gave no case.
    pub idle_roots: Vec<PathBuf>,
}

/// With no path, the suite around the working folder is meant.
pub(crate) fn discover(given: &[PathBuf]) -> Discovered {
    let mut search = Search::default();
    let default = [Suite::root_of(&paths::absolute(Path::new(".")))];
    let mut idle_roots = Vec::new();
    let asked: Vec<PathBuf> = if given.is_empty() {
        &default[..]
    } else {
        given
    }
    .iter()
    .map(|path| paths::absolute(path))
    .collect();
    for path in &asked {
        let before = search.files;
        let added = search.add(path);
        if search.files == before {
            idle_roots.push(root_around(path));
            if added.is_ok() && given.len() > 1 {
                search
                    .warnings
                    .push(format!("no case was found in {}", paths::shown(path)));
            }
        }
        search.problems.extend(added.err());
    }
    for (root, _) in search.suites.iter().filter(|(_, suite)| suite.is_none()) {
        // Its cases were not searched, so nor were the suites among them.
        let inner = toml_files(&root.join("cases")).filter(|path| path.ends_with(CONFIG_FILE));
        idle_roots.extend(
            inner
                .filter_map(|path| path.parent().map(Path::to_owned))
                .chain([root.clone()]),
        );
    }
    let mut problems = search.problems;
    let mut suites: Vec<_> = search.suites.into_values().flatten().collect();
    for (_, cases) in &mut suites {
        cases.sort_by(|a, b| (&a.name, &a.path).cmp(&(&b.name, &b.path)));
        cases.dedup_by(|a, b| a.path == b.path);
        drop_clashes(cases, &mut problems);
    }
    if suites.len() > 1 {
        drop_shared_goldens(&mut suites, &mut problems);
    }
    let is_asked_for = |root: &PathBuf| asked.iter().any(|path| root.starts_with(path));
    idle_roots.extend(
        suites
            .iter()
            .filter(|(_, cases)| cases.is_empty())
            .map(|(suite, _)| suite.root.clone())
            .filter(is_asked_for),
    );
    suites.retain(|(_, cases)| !cases.is_empty());
    Discovered {
        suites,
        problems,
        warnings: search.warnings,
        idle_roots,
    }
}

/// The root of the suite that a path is in, or would be in if it existed.
fn root_around(path: &Path) -> PathBuf {
    Suite::root_of(
        path.ancestors()
            .find(|folder| folder.is_dir())
            .unwrap_or(path),
    )
}

/// Exactly one case, by its file or by its name in the suite around the working folder.
pub(crate) fn one_case(given: &Path) -> Result<(Suite, CaseFile)> {
    let mut path = paths::absolute(given);
    if !path.is_file() {
        let suite = Suite::open(&Suite::root_of(&paths::absolute(Path::new("."))))?;
        path = suite
            .case_file(&given.to_string_lossy())
            .ok_or_else(|| match path.is_dir() {
                true => problem!("{} is a folder", paths::shown(&path)).help("name one case file"),
                false => missing(&path),
            })?;
        path = paths::absolute(&path);
    }
    let suite = Suite::open(&Suite::root_of(path.parent().unwrap_or(&path)))?;
    let name = suite.case_name(&path);
    Ok((suite, CaseFile { name, path }))
}

fn missing(path: &Path) -> Problem {
    let siblings = path
        .parent()
        .and_then(|folder| folder.read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    let siblings: Vec<String> = siblings
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let problem = match path.metadata() {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => {
            Problem::io("read", path, &error)
        }
        _ => problem!("{} does not exist", paths::shown(path)),
    };
    match crate::base::problem::nearest(&name, &siblings).or(crate::base::problem::nearest(
        &format!("{name}.toml"),
        &siblings,
    )) {
        Some(near) if near != name => problem.help(format!(
            "did you mean {}?",
            paths::shown(&path.with_file_name(near))
        )),
        _ => problem
            .help("name a case file or a folder of them; `rendercheck init` makes a first suite"),
    }
}

#[derive(Default)]
struct Search {
    /// By root; `None` where the configuration is broken.
    suites: BTreeMap<PathBuf, Option<(Suite, Vec<CaseFile>)>>,
    roots: HashMap<PathBuf, PathBuf>,
    problems: Vec<Problem>,
    warnings: Vec<String>,
    /// How many case files have been met.
    files: usize,
}

impl Search {
    fn suite_of(&mut self, folder: &Path) -> Option<&mut (Suite, Vec<CaseFile>)> {
        if !self.roots.contains_key(folder) {
            self.roots.insert(folder.to_owned(), Suite::root_of(folder));
        }
        let root = &self.roots[folder];
        let open = || {
            Suite::open(root)
                .map(|suite| (suite, Vec::new()))
                .map_err(|problem| self.problems.push(problem))
                .ok()
        };
        self.suites
            .entry(root.clone())
            .or_insert_with(open)
            .as_mut()
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() {
            self.add_folder(path, &mut Vec::new())
        } else if !path.exists() {
            Err(missing(path))
        } else if !paths::has_extension(path, "toml") || path.ends_with(CONFIG_FILE) {
            Err(problem!("{} is not a case", paths::shown(path))
                .help("cases are .toml files; `compare` and `triage` take images"))
        } else {
            self.add_file(path.to_owned())
        }
    }

    fn add_file(&mut self, path: PathBuf) -> Result<()> {
        if path.to_str().is_none() {
            return Err(
                problem!("the path {} is not valid Unicode", paths::shown(&path)).help("rename it"),
            );
        }
        if let Some((suite, cases)) = self.suite_of(path.parent().unwrap_or(&path)) {
            cases.push(CaseFile {
                name: suite.case_name(&path),
                path,
            });
            self.files += 1;
        }
        Ok(())
    }

    /// An editor on Windows adds `.txt` to a name and then hides it. Any other ending may be meant.
    fn note_near_miss(&mut self, path: &Path) -> Result<()> {
        let meant = path.with_extension("");
        if !paths::has_extension(&meant, "toml") {
            return Ok(());
        }
        let message = format!(
            "{} is not read, since its name does not end in .toml",
            paths::shown(path)
        );
        match (paths::has_extension(path, "txt"), meant.exists()) {
            (true, false) => {
                return Err(
                    Problem::new(message).help(format!("rename it to {}", paths::shown(&meant)))
                );
            }
            // A backup, or what a merge left.
            (false, true) => {}
            _ => self.warnings.push(message),
        }
        Ok(())
    }

    /// `above` holds the real paths of the folders being walked, to notice a link back into one.
    fn add_folder(&mut self, folder: &Path, above: &mut Vec<PathBuf>) -> Result<()> {
        let failed = |error| Problem::io("read", folder, &error);
        let real = dunce::canonicalize(folder).map_err(failed)?;
        if above.iter().any(|walked| walked.starts_with(&real)) {
            return Err(problem!(
                "{} is a symbolic link loop: it leads back to {}",
                paths::shown(folder),
                paths::shown(&real)
            )
            .help("remove the link"));
        }
        let Some((suite, _)) = self.suite_of(folder) else {
            return Ok(());
        };
        if suite.root == folder && suite.cases != folder && suite.cases.is_dir() {
            let cases = suite.cases.clone();
            return self.add_folder(&cases, above);
        }
        let generated = [suite.golden.clone(), suite.reports.clone()];
        let is_cases_folder = folder.starts_with(&suite.cases) && suite.cases != suite.root;
        above.push(real);
        for entry in folder.read_dir().into_iter().flatten() {
            let entry = entry.map_err(failed)?;
            let (path, name, kind) = (
                entry.path(),
                entry.file_name(),
                entry.file_type().map_err(failed)?,
            );
            let is_case =
                paths::has_extension(&path, "toml") && name != CONFIG_FILE && name != "Cargo.toml";
            let added = if name.as_encoded_bytes().starts_with(b".") {
                // Outside the cases folder, hidden folders belong to other tools and can be huge.
                let hidden = if is_cases_folder || !kind.is_dir() {
                    case_within(&path)
                } else {
                    None
                };
                self.warnings.extend(hidden.map(|case| {
                    format!("{} is not read, since it is hidden", paths::shown(&case))
                }));
                Ok(())
            } else if generated.contains(&path) {
                check_holds_no_case(&path)
            } else if kind.is_dir() || (kind.is_symlink() && path.is_dir()) {
                self.add_folder(&path, above)
            } else if is_case {
                self.add_file(path)
            } else if kind.is_symlink() {
                path.metadata()
                    .map(drop)
                    .map_err(|error| Problem::io("follow the link", &path, &error))
            } else {
                self.note_near_miss(&path)
            };
            self.problems.extend(added.err());
        }
        above.pop();
        folder.read_dir().map(drop).map_err(failed)
    }
}

/// Leaves out hidden folders and those of build tools.
pub(crate) fn toml_files(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_generated = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (name.starts_with('.')
                || name == "node_modules"
                || entry.path().join("CACHEDIR.TAG").exists())
    };
    let entries = walkdir::WalkDir::new(top)
        .follow_links(true)
        .into_iter()
        .filter_entry(move |entry| !is_generated(entry));
    entries
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(|path| paths::has_extension(path, "toml"))
}
