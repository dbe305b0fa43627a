//! Where a golden is, and reading and writing it.

use std::path::PathBuf;

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::GoldenId;
use crate::case::suite::Suite;
use crate::disk::{self, FileKind};
use crate::input::source::Source;
use crate::picture::{Frame, decode, encode};
use crate::results::Sidecar;

/// One golden and its sidecar.
#[derive(Clone)]
pub(crate) struct Golden<'a> {
    suite: &'a Suite,
    pub id: GoldenId,
}

impl<'a> Golden<'a> {
    pub(crate) fn new(suite: &'a Suite, id: GoldenId) -> Self {
        Self { suite, id }
    }

    /// For a name from a report, which may be anyone's.
    pub(crate) fn named(suite: &'a Suite, case: &str, name: &str) -> Result<Self> {
        let stays_inside = paths::below(&suite.golden, name).is_some();
        match GoldenId::parse(case, name) {
            Some(id) if stays_inside => Ok(Self::new(suite, id)),
            _ => Err(problem!("`{name}` is not the name of a golden")),
        }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.id.picture_path(self.suite)
    }

    pub(crate) fn sidecar_path(&self) -> PathBuf {
        self.id.sidecar_path(self.suite)
    }

    pub(crate) fn read(&self) -> Result<Option<Frame>> {
        let path = self.path();
        let Ok(found) = path.symlink_metadata() else {
            return Ok(None);
        };
        let real = found
            .is_symlink()
            .then(|| dunce::canonicalize(&path))
            .transpose()
            .map_err(|error| Problem::io("follow the link", &path, &error))?;
        if real.is_some_and(|real| {
            !self
                .suite
                .readable_folders()
                .iter()
                .any(|folder| real.starts_with(folder))
        }) {
            return Err(problem!(
                "the golden {} is a link that leads outside the repository",
                paths::shown(&path)
            ));
        }
        decode::read(&path).map(Some).map_err(|problem| {
            let help = problem.help.clone().unwrap_or(
                "restore it from version control, or replace it with `rendercheck bless --force`"
                    .into(),
            );
            problem.context("cannot read the golden").help(help)
        })
    }

    /// For a quick look. Empty if there is no sidecar.
    pub(crate) fn sidecar_text(&self) -> String {
        std::fs::read_to_string(self.sidecar_path()).unwrap_or_default()
    }

    /// Parsing every sidecar would slow a run, so only one that may hold merge markers is read.
    pub(crate) fn sidecar_damage(&self, text: &str) -> Option<Problem> {
        let path = self.sidecar_path();
        let suspect = text.contains("<<<<<<<");
        suspect
            .then(|| Sidecar::read(&path).err())
            .flatten()
            .map(|problem| problem.help("`rendercheck bless` writes the sidecar again"))
    }

    /// The sidecar, if it is the record of this very picture.
    pub(crate) fn sidecar_of(&self, picture: &Frame) -> Result<Sidecar> {
        let sidecar = Sidecar::read(&self.sidecar_path())?
            .ok_or_else(|| problem!("the golden has no sidecar"))?;
        if sidecar.pixels != picture.digest() {
            return Err(problem!("the golden was replaced by hand"));
        }
        Ok(sidecar)
    }

    /// Refuses to go on if writing this golden would replace something else.
    pub(super) fn check_writable(&self) -> Result<()> {
        paths::confine(&self.path(), &self.suite.golden)?;
        disk::check(&self.path(), FileKind::Golden)?;
        disk::check(&self.sidecar_path(), FileKind::Sidecar)?;
        match Source::read(&self.sidecar_path()) {
            Ok(old) => Sidecar::check_version(&old),
            Err(_) => Ok(()),
        }
    }

    /// The old sidecar goes before the picture changes, so a kill leaves none rather than a wrong one.
    pub(super) fn write(&self, frame: &Frame, sidecar: &Sidecar) -> Result<()> {
        let picture = disk::stage(&self.path(), &encode::small_png(frame), FileKind::Golden)?;
        let record = disk::stage(
            &self.sidecar_path(),
            sidecar.to_toml()?.as_bytes(),
            FileKind::Sidecar,
        )?;
        disk::remove(&self.sidecar_path(), FileKind::Sidecar, &self.suite.golden)?;
        picture.commit()?;
        record.commit()
    }

    pub(super) fn write_sidecar(&self, sidecar: &Sidecar) -> Result<()> {
        disk::write(
            &self.sidecar_path(),
            sidecar.to_toml()?.as_bytes(),
            FileKind::Sidecar,
        )
    }
}

pub(crate) fn files(suite: &Suite) -> impl Iterator<Item = PathBuf> {
    walkdir::WalkDir::new(&suite.golden)
        .into_iter()
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(walkdir::DirEntry::into_path)
}

/// Removes what a killed `bless` left. Only call it while holding the suite's lock.
pub(crate) fn remove_leftovers(suite: &Suite) {
    for path in files(suite).filter(|path| FileKind::Temporary.recognises(path)) {
        drop(disk::remove(&path, FileKind::Temporary, &suite.golden));
    }
}
