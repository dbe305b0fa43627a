//! Goldens that nothing uses any more, and removing them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rayon::prelude::*;

use super::claims::{self, Claims};
use super::sidecar::is_sidecar;
use super::store;
use crate::base::problem::Result;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::case::{Case, GoldenId, GoldenMode};
use crate::disk::{self, FileKind};
use crate::picture::decode;
use crate::results::Sidecar;

/// A picture, a sidecar, or both.
pub(crate) struct Orphan {
    pub picture: Option<PathBuf>,
    sidecar: Option<PathBuf>,
}

impl Orphan {
    /// Whichever files exist of the golden with this picture.
    fn at(picture: PathBuf) -> Self {
        let mut orphan = Self {
            picture: None,
            sidecar: None,
        };
        let sidecar = GoldenId::sidecar_beside(&picture);
        if is_sidecar(&sidecar) {
            orphan.sidecar = Some(sidecar);
        }
        // `exists` would miss a broken link.
        if picture.symlink_metadata().is_ok() {
            orphan.picture = Some(picture);
        }
        orphan
    }

    /// The picture, then the sidecar.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.picture, &self.sidecar].into_iter().flatten()
    }

    /// Whether a bless wrote it. Any other picture may be the user's own.
    pub(crate) fn was_blessed(&self) -> bool {
        let Some(picture_path) = &self.picture else {
            return true;
        };
        let Some(sidecar_path) = &self.sidecar else {
            return false;
        };
        let Ok(Some(sidecar)) = Sidecar::read(sidecar_path) else {
            return false;
        };
        decode::read(picture_path).is_ok_and(|picture| picture.digest() == sidecar.pixels)
    }

    /// Of its picture. A sidecar's word is taken for it, since there may be thousands to decode.
    pub(super) fn likely_digest(&self) -> Option<String> {
        if let Some(path) = &self.sidecar
            && let Ok(Some(sidecar)) = Sidecar::read(path)
        {
            return Some(sidecar.pixels);
        }
        Some(decode::read(self.picture.as_ref()?).ok()?.digest())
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
    // There, a golden with no frame is a case of its own.
    if suite.frames.is_some() {
        return Vec::new();
    }

    let mut sequences = SequenceGoldens::new(suite);
    let mut owned_files = Vec::new();
    let mut unowned_pictures = BTreeSet::new();
    let mut files: Vec<PathBuf> = store::files(suite).collect();
    files.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    for file in files {
        if is_owned(&file, suite, known) && !sequences.is_dropped(&file) {
            owned_files.push(file);
        } else if GoldenId::is_picture_path(&file) {
            unowned_pictures.insert(file);
        } else if GoldenId::is_sidecar_path(&file) {
            let picture = GoldenId::picture_beside(&file);
            if !unowned_pictures.contains(&picture) && is_sidecar(&file) {
                unowned_pictures.insert(picture);
            }
        }
    }
    // Gathering the claims reads every TOML file around.
    if unowned_pictures.is_empty() {
        return Vec::new();
    }

    let claims = Claims::gather(suite, &owned_files);
    unowned_pictures
        .into_par_iter()
        .filter(|picture| !claims.cover(picture))
        .map(Orphan::at)
        .collect()
}

/// The goldens of the frames that have vanished from a folder.
pub(crate) fn of_vanished<'a>(cases: impl IntoIterator<Item = &'a CaseFile>) -> Vec<Orphan> {
    let vanished = cases.into_iter().filter_map(CaseFile::vanished);
    let goldens = vanished.flat_map(|vanished| &vanished.goldens);
    goldens
        .map(|picture| Orphan {
            picture: Some(picture.clone()),
            sidecar: None,
        })
        .collect()
}

/// Whether a file in the golden folder belongs to a case of this suite.
fn is_owned(file: &Path, suite: &Suite, known: &HashSet<&str>) -> bool {
    let name = GoldenId::name_of_file(file, &suite.golden);
    // The known names spare a look at the disk.
    let is_known = GoldenId::possible_cases(&name).any(|case| known.contains(case));
    is_known || claims::has_case_for(suite, &name) || claims::is_of_a_folder(suite, file)
}

/// Knows which frames of a case have goldens.
struct SequenceGoldens {
    suite: Rc<Suite>,
    /// The one that was asked about last, if it loads. In the order of their names, its goldens come together.
    case: Option<Case>,
}

impl SequenceGoldens {
    fn new(suite: &Suite) -> Self {
        Self {
            suite: Rc::new(suite.clone()),
            case: None,
        }
    }

    /// Whether it is `NAME@frame-N`, and that frame of the case has no such golden any more.
    fn is_dropped(&mut self, file: &Path) -> bool {
        let name = GoldenId::name_of_file(file, &self.suite.golden);
        let mut ids =
            GoldenId::possible_cases(&name).filter_map(|case| GoldenId::parse(case, &name));
        let Some((frame, case)) = ids.find_map(|id| Some((id.frame?, id.case))) else {
            return false;
        };
        let Some(case) = self
            .load(&case)
            .filter(|case| case.golden_mode() != GoldenMode::Off)
        else {
            return false;
        };
        // The last frame's golden has no number.
        let is_kept = case.has_golden(frame) && frame != case.last_frame();
        !is_kept && self.suite.find_case(&name).is_none()
    }

    fn load(&mut self, name: &str) -> Option<&Case> {
        if self.case.as_ref().is_none_or(|case| case.name != name) {
            let file = self.suite.find_case(name)?;
            self.case = Case::load(self.suite.clone(), &file, &[]).ok();
        }
        self.case.as_ref()
    }
}

/// The name of every case that some file in the golden folder could belong to.
pub(crate) fn names_with_goldens(suite: &Suite) -> HashSet<String> {
    let mut cases = HashSet::new();
    for file in store::files(suite) {
        let name = GoldenId::name_of_file(&file, &suite.golden);
        cases.extend(GoldenId::possible_cases(&name).map(str::to_owned));
    }
    cases
}
