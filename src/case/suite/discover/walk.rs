//! Walks folders for case files, and gives each to the suite that it is in.

use std::collections::{BTreeMap, HashMap};
use std::fs::{DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::found::SuiteCases;
use super::missing::missing;
use super::{AskedFolder, CaseFile, asked_folders, misplaced, permuted};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::{CONFIG_FILE, Suite};

#[derive(Default)]
pub(super) struct CaseWalk {
    /// By root; `None` where the configuration is broken.
    pub suites: BTreeMap<PathBuf, Option<SuiteCases>>,
    pub folders: Vec<AskedFolder>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    /// How many case files and folders of frames have been met.
    pub case_count: usize,
    /// Finding a root asks the disk about every folder above, so it is done once a folder.
    roots_by_folder: HashMap<PathBuf, PathBuf>,
}

impl CaseWalk {
    /// Adds a path that the user gave.
    pub(super) fn add(&mut self, path: &Path) -> Result<()> {
        if let Some(suite) = asked_folders::suite_holding(path) {
            self.add_frames(suite, Some(path));
            return Ok(());
        }
        if path.is_dir() {
            return self.add_folder(path, &mut Vec::new());
        }
        if let Some((file, label)) = permuted::split_label(path) {
            return self.add_file(file, Some(label));
        }
        if !path.exists() {
            return Err(missing(path));
        }
        if !paths::has_extension(path, "toml") || path.ends_with(CONFIG_FILE) {
            return Err(problem!("{} is not a case", paths::shown(path)).help(
                "cases are .toml files; for a folder of frames, give --images and --goldens",
            ));
        }
        self.add_file(path.to_owned(), None)
    }

    /// `None` if the suite's configuration is broken, which is reported only once.
    fn suite_of(&mut self, folder: &Path) -> Option<&mut SuiteCases> {
        if !self.roots_by_folder.contains_key(folder) {
            let root = Suite::root_of(folder);
            self.roots_by_folder.insert(folder.to_owned(), root);
        }
        let root = &self.roots_by_folder[folder];

        if !self.suites.contains_key(root) {
            let opened = match Suite::open(root) {
                Ok(suite) => Some((suite, Vec::new())),
                Err(problem) => {
                    self.problems.push(problem);
                    None
                }
            };
            self.suites.insert(root.clone(), opened);
        }
        self.suites.get_mut(root)?.as_mut()
    }

    /// `part` is the frame or the folder of them that was named, unless all are meant.
    fn add_frames(&mut self, suite: Suite, part: Option<&Path>) {
        self.case_count += 1;
        asked_folders::add(&mut self.folders, suite, part);
    }

    /// `label` picks one of its permutations.
    fn add_file(&mut self, path: PathBuf, label: Option<&str>) -> Result<()> {
        if path.to_str().is_none() {
            let shown = paths::shown(&path);
            return Err(problem!("the path {shown} is not valid Unicode").help("rename it"));
        }

        let folder = path.parent().unwrap_or(&path);
        if let Some((suite, cases)) = self.suite_of(folder) {
            let file = CaseFile::written(suite.case_name(&path), path);
            cases.push(match label {
                Some(label) => file.permutation(label),
                None => file,
            });
            self.case_count += 1;
        }
        Ok(())
    }

    /// `above` holds the real paths of the folders being walked, to notice a link back into one.
    fn add_folder(&mut self, folder: &Path, above: &mut Vec<PathBuf>) -> Result<()> {
        let real = dunce::canonicalize(folder).map_err(|error| unreadable(folder, &error))?;
        if above.iter().any(|walked| walked.starts_with(&real)) {
            return Err(link_loop(folder, &real));
        }

        let Some((suite, _)) = self.suite_of(folder) else {
            return Ok(());
        };
        let suite = suite.clone();
        if suite.root == folder {
            for frames in suite.declared_folders() {
                self.add_frames(suite.of_folder(frames)?, None);
            }
        }
        if suite.root == folder && suite.cases != folder {
            // A suite that has a cases folder is searched there alone.
            if suite.cases.is_dir() {
                return self.add_folder(&suite.cases, above);
            }
            // One of frames lies at the top of a project, whose other TOML files are no cases.
            if !suite.config.images.is_empty() {
                misplaced::warn_of_case_outside(&suite, &mut self.warnings);
                return Ok(());
            }
        }
        let rules = FolderRules::of(folder, &suite);

        let entries = folder
            .read_dir()
            .map_err(|error| unreadable(folder, &error))?;
        above.push(real);
        for entry in entries {
            let entry = FolderEntry::read(entry).map_err(|error| unreadable(folder, &error))?;
            if let Err(problem) = self.add_entry(entry, &rules, above) {
                self.problems.push(problem);
            }
        }
        above.pop();
        Ok(())
    }

    fn add_entry(
        &mut self,
        entry: FolderEntry,
        rules: &FolderRules,
        above: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let path = &entry.path;
        if entry.is_hidden() {
            // Outside the cases folder, hidden folders belong to other tools and can be huge.
            if rules.is_within_cases || !entry.file_type.is_dir() {
                misplaced::warn_of_hidden_case(path, &mut self.warnings);
            }
            return Ok(());
        }
        if rules.written_folders.contains(path) {
            return misplaced::check_holds_no_case(path);
        }

        if entry.leads_to_folder() {
            return self.add_folder(path, above);
        }
        if entry.is_case() {
            return self.add_file(entry.path, None);
        }

        if entry.file_type.is_symlink() {
            // A broken link may have led to a folder of cases.
            path.metadata()
                .map_err(|error| Problem::io("follow the link", path, &error))?;
            return Ok(());
        }
        misplaced::check_misnamed_case(path, &mut self.warnings)
    }
}

/// What the suite says of the entries of one folder.
struct FolderRules {
    /// The folders that rendercheck writes to.
    written_folders: [PathBuf; 2],
    /// Whether the folder is in one that is for cases alone.
    is_within_cases: bool,
}

impl FolderRules {
    fn of(folder: &Path, suite: &Suite) -> Self {
        Self {
            written_folders: [suite.golden.clone(), suite.reports.clone()],
            is_within_cases: folder.starts_with(&suite.cases) && suite.cases != suite.root,
        }
    }
}

struct FolderEntry {
    path: PathBuf,
    /// Of a link itself, and not of what it leads to.
    file_type: FileType,
}

impl FolderEntry {
    fn read(entry: io::Result<DirEntry>) -> io::Result<Self> {
        let entry = entry?;
        Ok(Self {
            path: entry.path(),
            file_type: entry.file_type()?,
        })
    }

    fn is_hidden(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".")
    }

    fn leads_to_folder(&self) -> bool {
        self.file_type.is_dir() || (self.file_type.is_symlink() && self.path.is_dir())
    }

    fn is_case(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        paths::has_extension(&self.path, "toml") && name != CONFIG_FILE && name != "Cargo.toml"
    }
}

fn unreadable(folder: &Path, error: &io::Error) -> Problem {
    Problem::io("read", folder, error)
}

fn link_loop(link: &Path, real: &Path) -> Problem {
    let link = paths::shown(link);
    let real = paths::shown(real);
    problem!("{link} is a symbolic link loop: it leads back to {real}").help("remove the link")
}
