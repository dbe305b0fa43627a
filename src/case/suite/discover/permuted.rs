//! Puts a file's permutations in the place of the file.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rayon::prelude::*;

use super::CaseFile;
use crate::base::problem::Result;
use crate::case::files::Files;
use crate::case::suite::Suite;
use crate::case::{bases, permutations};
use crate::input::source::Source;

/// Empty for a file that has none.
pub(crate) fn permutations_of(suite: &Suite, file: &CaseFile) -> Result<Vec<CaseFile>> {
    let source = Source::read(&file.path)?;
    // Parsing every case here would slow a large suite.
    if !source.text.contains(permutations::KEY) && !source.text.contains(bases::KEY) {
        return Ok(Vec::new());
    }

    let files = Files::new(Rc::new(suite.clone()));
    let (root, _) = bases::read(&source, &files)?;
    let combinations = permutations::combinations(&root)?;
    let cases = combinations.iter().map(|one| file.permutation(&one.label));
    Ok(cases.collect())
}

/// A file that does not load stays, and gives its error when it is run.
pub(super) fn expand(suite: &Suite, files: Vec<CaseFile>) -> Vec<CaseFile> {
    let expanded = files.into_par_iter().flat_map_iter(|file| {
        if file.label().is_some() {
            return vec![file];
        }
        match permutations_of(suite, &file) {
            Ok(cases) if !cases.is_empty() => cases,
            _ => vec![file],
        }
    });
    expanded.collect()
}

/// The file and the label that a path such as `cases/button/tint=red` names.
pub(super) fn split_label(path: &Path) -> Option<(PathBuf, &str)> {
    let label = path.file_name()?.to_str()?;
    let mut file = path.parent()?.as_os_str().to_owned();
    file.push(".toml");
    let file = PathBuf::from(file);
    if label.contains('=') && file.is_file() {
        Some((file, label))
    } else {
        None
    }
}
