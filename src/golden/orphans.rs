//! Goldens that nothing uses any more, and removing them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::claims::{self, Claims};
use super::sidecar::is_sidecar;
use super::store;
use crate::base::problem::Result;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::case::{Case, GoldenId};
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

    let mut lengths = CaseLengths::new(suite);
    let mut owned_files = Vec::new();
    let mut unowned_pictures = BTreeSet::new();
    for file in store::files(suite) {
        if is_owned(&file, suite, known) && !lengths.is_past_the_end(&file) {
            owned_files.push(file);
        } else if GoldenId::is_picture_path(&file) {
            unowned_pictures.insert(file);
        } else if GoldenId::is_sidecar_path(&file) && is_sidecar(&file) {
            unowned_pictures.insert(GoldenId::picture_beside(&file));
        }
    }
    // Gathering the claims reads every TOML file around.
    if unowned_pictures.is_empty() {
        return Vec::new();
    }

    let claims = Claims::gather(suite, &owned_files);
    unowned_pictures
        .into_iter()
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

/// The last frame of each case that has goldens of earlier frames. `None` if it does not load.
struct CaseLengths {
    suite: Rc<Suite>,
    last_frames: HashMap<String, Option<u32>>,
}

impl CaseLengths {
    fn new(suite: &Suite) -> Self {
        Self {
            suite: Rc::new(suite.clone()),
            last_frames: HashMap::new(),
        }
    }

    /// Whether it is `NAME@frame-N`, left from when the case had more frames.
    fn is_past_the_end(&mut self, file: &Path) -> bool {
        let name = GoldenId::name_of_file(file, &self.suite.golden);
        let mut ids =
            GoldenId::possible_cases(&name).filter_map(|case| GoldenId::parse(case, &name));
        let Some(GoldenId {
            case,
            frame: Some(frame),
            ..
        }) = ids.find(|id| id.frame.is_some())
        else {
            return false;
        };
        // The last frame's golden has no number.
        let is_past = self.last_frame(case).is_some_and(|last| frame >= last);
        is_past && self.suite.find_case(&name).is_none()
    }

    fn last_frame(&mut self, name: String) -> Option<u32> {
        let suite = &self.suite;
        *self.last_frames.entry(name).or_insert_with_key(|name| {
            let case = Case::load(suite.clone(), &suite.find_case(name)?, &[]);
            Some(case.ok()?.last_frame())
        })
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
