//! What may need a picture in the golden folder, besides the case that it is named after.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::sidecar::is_sidecar;
use crate::base::paths;
use crate::case::GoldenId;
use crate::case::suite::{CONFIG_FILE, Suite, discover};
use crate::input::source::Source;

#[derive(Default)]
pub(super) struct Claims {
    /// Those that some case names, as its reference or a texture, say, or that a golden links to.
    pictures: HashSet<PathBuf>,
    /// Suites nearby, which may keep their goldens in the same folder.
    suites: Vec<Suite>,
    /// One of those has a configuration that cannot be read, so it could claim anything.
    has_unreadable_suite: bool,
}

impl Claims {
    /// `owned_files` are the files in the golden folder that belong to the suite's cases.
    pub(super) fn gather(suite: &Suite, owned_files: &[PathBuf]) -> Self {
        let mut claims = Self::default();
        let files = folders_to_search(suite)
            .into_iter()
            .flat_map(discover::toml_files);
        let (configurations, others): (Vec<_>, Vec<_>) =
            files.partition(|path| path.ends_with(CONFIG_FILE));
        for path in &configurations {
            claims.add_suite(path, suite);
        }
        claims
            .pictures
            .par_extend(others.par_iter().flat_map_iter(|path| named_pictures(path)));

        for file in owned_files {
            if file.is_symlink() {
                claims.pictures.insert(paths::real(file));
            }
        }
        claims
    }

    pub(super) fn cover(&self, picture: &Path) -> bool {
        if self.has_unreadable_suite {
            return true;
        }
        // Resolving links takes a call for each folder on the way.
        if self.pictures.is_empty() && self.suites.is_empty() {
            return false;
        }
        let picture = paths::real(picture);
        if self.pictures.contains(&picture) {
            return true;
        }
        let mut suites = self.suites.iter();
        suites.any(|suite| is_golden_of(suite, &picture))
    }

    fn add_suite(&mut self, config_file: &Path, own_suite: &Suite) {
        let root = config_file.parent().unwrap_or(config_file);
        match Suite::open(root) {
            Ok(suite) if suite.root == own_suite.root => {}
            Ok(suite) => self.suites.push(suite),
            Err(_) => self.has_unreadable_suite |= may_move_folders(config_file),
        }
    }
}

fn named_pictures(toml_file: &Path) -> Vec<PathBuf> {
    let Ok(source) = Source::read(toml_file) else {
        return Vec::new();
    };
    // Split at quotes rather than parsed, so that a broken case's text counts too.
    let pieces = ['"', '\'']
        .into_iter()
        .flat_map(|quote| source.text.split(quote));
    let named: Vec<&str> = pieces
        .filter(|piece| GoldenId::is_picture_path(Path::new(piece)))
        .collect();
    // A sidecar holds a case's text, which may be that of a case that is gone.
    if named.is_empty() || is_sidecar(toml_file) {
        return Vec::new();
    }

    // A case's path may be from its own folder or from its suite's root.
    let folder = toml_file.parent().unwrap_or(toml_file);
    let root = Suite::root_of(folder);
    let mut pictures = Vec::new();
    for written in named {
        let written = written.replace('\\', "/");
        pictures.extend([folder, &root].map(|base| paths::real(&base.join(&written))));
    }
    pictures
}

/// Whether the suite has a case file that a golden of this name could belong to.
pub(super) fn has_case_for(suite: &Suite, golden_name: &str) -> bool {
    GoldenId::possible_cases(golden_name).any(|case| suite.find_case(case).is_some())
}

/// Whether it lies among the frames or the goldens of an `[[images]]`, and no bless of a case wrote it.
pub(super) fn is_of_a_folder(suite: &Suite, picture: &Path) -> bool {
    let mut folders = suite.declared_folders().into_iter();
    folders
        .any(|frames| picture.starts_with(&frames.goldens) || picture.starts_with(&frames.folder))
        && !is_sidecar(&GoldenId::sidecar_beside(picture))
}

/// `picture` has its links resolved.
fn is_golden_of(suite: &Suite, picture: &Path) -> bool {
    let golden_folder = paths::real(&suite.golden);
    if is_of_a_folder(suite, picture) {
        return true;
    }
    if !picture.starts_with(&golden_folder) {
        return false;
    }
    has_case_for(suite, &GoldenId::name_of_file(picture, &golden_folder))
}

/// Without the key `folders`, a suite keeps its goldens in a folder of its own.
fn may_move_folders(config_file: &Path) -> bool {
    Source::read(config_file).is_ok_and(|source| source.text.contains("folders"))
}

/// Where a case or another suite may lie. No folder is inside another.
fn folders_to_search(suite: &Suite) -> Vec<&Path> {
    let mut folders = BTreeSet::from([suite.root.as_path(), suite.cases.as_path()]);
    if let Some(shared) = folder_above_suite_and_goldens(suite) {
        folders.insert(shared);
    }

    // A folder sorts before all that is inside it.
    let mut outermost: Vec<&Path> = Vec::new();
    for folder in folders {
        if !outermost.iter().any(|outer| folder.starts_with(outer)) {
            outermost.push(folder);
        }
    }
    outermost
}

/// Suites that share a golden folder lie below this one. `None` if it is the file system's root.
fn folder_above_suite_and_goldens(suite: &Suite) -> Option<&Path> {
    let mut ancestors = suite.root.ancestors();
    ancestors.find(|above| suite.golden.starts_with(above) && above.parent().is_some())
}
