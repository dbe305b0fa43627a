//! Goldens that nothing uses any more, and removing them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::store;
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::GoldenId;
use crate::case::suite::{CONFIG_FILE, Suite, discover};
use crate::disk::{self, FileKind};
use crate::input::source::Source;
use crate::picture::decode;
use crate::results::Sidecar;

/// A picture, a sidecar, or both.
pub(crate) struct Orphan {
    pub picture: Option<PathBuf>,
    sidecar: Option<PathBuf>,
}

impl Orphan {
    /// The picture, then the sidecar.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.picture.iter().chain(&self.sidecar)
    }

    /// Whether a bless wrote it. Any other picture may be the user's own.
    pub(crate) fn was_blessed(&self) -> bool {
        let Some(picture) = &self.picture else {
            return true;
        };
        let sidecar = self
            .sidecar
            .as_ref()
            .and_then(|path| Sidecar::read(path).ok().flatten());
        sidecar.is_some_and(|sidecar| {
            decode::read(picture).is_ok_and(|frame| frame.digest() == sidecar.pixels)
        })
    }

    pub(crate) fn remove(&self, suite: &Suite) -> Result<()> {
        if let Some(picture) = &self.picture {
            disk::remove(picture, FileKind::Golden, &suite.golden)?;
        }
        if let Some(sidecar) = &self.sidecar {
            disk::remove(sidecar, FileKind::Sidecar, &suite.golden)?;
        }
        Ok(())
    }
}

/// `known` names cases that surely exist.
pub(crate) fn find(suite: &Suite, known: &HashSet<&str>) -> Vec<Orphan> {
    let mut candidates = BTreeSet::new();
    let mut owned = Vec::new();
    for path in store::files(suite) {
        let name = golden_name(&path, suite);
        if GoldenId::possible_cases(&name).any(|owner| known.contains(owner))
            || has_case(suite, &name)
        {
            owned.push(path);
        } else if paths::has_extension(&path, "png") {
            candidates.insert(path);
        } else if paths::has_extension(&path, "toml") && is_sidecar(&path) {
            candidates.insert(path.with_extension("png"));
        }
    }
    if candidates.is_empty() {
        return Vec::new();
    }
    let mut uses = Uses::around(suite);
    uses.pictures.extend(
        owned
            .iter()
            .filter(|path| path.is_symlink())
            .map(|link| paths::real(link)),
    );
    let orphan = |picture: PathBuf| Orphan {
        sidecar: Some(picture.with_extension("toml")).filter(|sidecar| is_sidecar(sidecar)),
        picture: Some(picture).filter(|picture| picture.symlink_metadata().is_ok()),
    };
    candidates
        .into_iter()
        .filter(|picture| !uses.holds(picture))
        .map(orphan)
        .collect()
}

/// The name of every case that some file in the golden folder could belong to.
pub(crate) fn names_with_goldens(suite: &Suite) -> HashSet<String> {
    let names: Vec<String> = store::files(suite)
        .map(|path| golden_name(&path, suite))
        .collect();
    names
        .iter()
        .flat_map(|name| GoldenId::possible_cases(name))
        .map(str::to_owned)
        .collect()
}

fn is_sidecar(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.len() > 0) && FileKind::Sidecar.recognises(path)
}

fn golden_name(path: &Path, suite: &Suite) -> String {
    paths::relative(&path.with_extension(""), &suite.golden)
}

fn has_case(suite: &Suite, name: &str) -> bool {
    GoldenId::possible_cases(name).any(|owner| suite.case_file(owner).is_some())
}

/// What else may have a claim on a picture in the golden folder.
#[derive(Default)]
struct Uses {
    /// Those that some case names, as its reference or a texture, say.
    pictures: HashSet<PathBuf>,
    /// Suites nearby, which may keep their goldens in the same folder.
    suites: Vec<Suite>,
    /// One of those has a configuration that cannot be read, so it could claim anything.
    is_unknown: bool,
}

impl Uses {
    fn around(suite: &Suite) -> Self {
        let mut uses = Self::default();
        // Suites that share a golden folder lie below the folder that holds both it and them.
        let shared = suite
            .root
            .ancestors()
            .find(|above| suite.golden.starts_with(above) && above.parent().is_some());
        let tops: BTreeSet<&Path> =
            [&suite.root, &suite.cases, shared.unwrap_or(&suite.root)].into();
        for top in tops.iter().filter(|top| {
            !tops
                .iter()
                .any(|other| other != *top && top.starts_with(other))
        }) {
            for path in discover::toml_files(top) {
                uses.add(&path, suite);
            }
        }
        uses
    }

    fn add(&mut self, path: &Path, suite: &Suite) {
        let folder = path.parent().unwrap_or(path);
        if path.ends_with(CONFIG_FILE) {
            match Suite::open(folder) {
                Ok(other) if other.root != suite.root => self.suites.push(other),
                Ok(_) => {}
                Err(_) => {
                    self.is_unknown |=
                        Source::read(path).is_ok_and(|source| source.text.contains("folders"))
                }
            }
        } else if let Ok(source) = Source::read(path)
            && !is_sidecar(path)
        {
            // Split at quotes rather than parsed, so that a broken case's text counts too.
            let strings = ['"', '\'']
                .into_iter()
                .flat_map(|quote| source.text.split(quote));
            for written in strings.filter(|text| paths::has_extension(Path::new(text), "png")) {
                let written = written.replace('\\', "/");
                for base in [folder, &Suite::root_of(folder)] {
                    self.pictures.insert(paths::real(&base.join(&written)));
                }
            }
        }
    }

    fn holds(&self, picture: &Path) -> bool {
        let real = paths::real(picture);
        let claims = |other: &Suite| {
            let golden = paths::real(&other.golden);
            real.starts_with(&golden)
                && has_case(other, &paths::relative(&real.with_extension(""), &golden))
        };
        self.is_unknown || self.pictures.contains(&real) || self.suites.iter().any(claims)
    }
}
