//! From a case's file to its name, and back.

use std::path::{Path, PathBuf};

use super::Suite;
use super::discover::{self, CaseFile};
use crate::base::problem::{Result, problem};
use crate::base::{letter_case, paths};

impl Suite {
    /// The case's path below the cases folder, else below the root, without `.toml`.
    pub(crate) fn case_name(&self, path: &Path) -> String {
        let base = if path.starts_with(&self.cases) {
            &self.cases
        } else {
            &self.root
        };
        paths::relative(&path.with_extension(""), base)
    }

    /// The file of the case with this name, whether or not it can be read.
    pub(crate) fn case_file(&self, name: &str) -> Option<PathBuf> {
        let file_name = format!("{name}.toml");
        let places = [self.cases.join(&file_name), self.root.join(&file_name)];

        if let Some(exact) = places.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Some(exact.clone());
        }
        places
            .iter()
            .find_map(|path| letter_case::other_spelling(path))
    }

    /// The case of this name, which may be one of a file's permutations.
    pub(crate) fn find_case(&self, name: &str) -> Option<CaseFile> {
        if let Some(path) = self.case_file(name) {
            let case = CaseFile::written(name.to_owned(), path);
            // With permutations, the file's own name is that of no case.
            if discover::permutations_of(self, &case).is_ok_and(|all| !all.is_empty()) {
                return None;
            }
            return Some(case);
        }

        let (name_of_file, label) = name.rsplit_once('/')?;
        let file = CaseFile::written(name_of_file.to_owned(), self.case_file(name_of_file)?);
        let case = file.permutation(label);
        match discover::permutations_of(self, &file) {
            Ok(all) if !all.iter().any(|other| other.name == name) => None,
            // A file that does not load may well have it.
            _ if label.contains('=') => Some(case),
            _ => None,
        }
    }

    /// A case outside the cases folder must not take the golden of one inside it.
    pub(crate) fn check_own_name(&self, path: &Path) -> Result<()> {
        if path.starts_with(&self.cases) {
            return Ok(());
        }
        let Some(owner) = self.case_file(&self.case_name(path)) else {
            return Ok(());
        };
        if paths::is_same_file(&owner, path) {
            return Ok(());
        }

        let owner = paths::shown(&owner);
        Err(
            problem!("it has the same name as {owner}, so they would share one golden")
                .help("rename one of them"),
        )
    }
}
