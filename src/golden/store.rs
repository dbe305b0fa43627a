//! Reads and writes a golden and its sidecar.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::case::GoldenId;
use crate::case::suite::Suite;
use crate::disk::{self, FileKind};
use crate::input::source::Source;
use crate::picture::{Frame, decode, encode};
use crate::results::Sidecar;

const MERGE_MARKER: &str = "<<<<<<<";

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
        let in_folder = name.strip_prefix(suite.prefix());
        let stays_inside =
            in_folder.is_some_and(|name| paths::below(&suite.golden, name).is_some());
        match GoldenId::parse(case, name) {
            Some(id) if stays_inside => Ok(Self::new(suite, id)),
            _ => Err(problem!("`{name}` is not the name of a golden")),
        }
    }

    pub(crate) fn path(&self) -> PathBuf {
        let png = self.id.picture_path(self.suite);
        if self.has_sidecar() || is_there(&png) {
            return png;
        }

        for extension in decode::EXTENSIONS {
            for spelt in [extension.to_lowercase(), extension.to_uppercase()] {
                let path = self.id.path_with(self.suite, &spelt);
                if is_there(&path) {
                    return path;
                }
            }
        }
        png
    }

    pub(crate) fn exists(&self) -> bool {
        is_there(&self.path())
    }

    /// What a panel calls it.
    pub(crate) fn title(&self) -> String {
        paths::relative(&self.path(), &self.suite.root)
    }

    /// The goldens of a folder of frames have none. They are the user's pictures, in the user's format.
    pub(crate) fn has_sidecar(&self) -> bool {
        self.suite.frames.is_none()
    }

    /// The same golden for `--variant`, whether or not it exists.
    pub(crate) fn of_variant(&self) -> Option<Self> {
        let variant = self.suite.flags.variant.as_ref()?;
        Some(Self::new(self.suite, self.id.for_variant(variant.as_str())))
    }

    /// The variant's own, if there is one.
    pub(crate) fn or_of_variant(self) -> Self {
        self.of_variant().filter(Self::exists).unwrap_or(self)
    }

    pub(crate) fn sidecar_path(&self) -> PathBuf {
        self.id.sidecar_path(self.suite)
    }

    /// `None` if nothing is at its path. A broken link is an error, not a missing golden.
    pub(crate) fn read(&self) -> Result<Option<Frame>> {
        let path = self.path();
        let Ok(metadata) = path.symlink_metadata() else {
            return Ok(None);
        };
        if metadata.is_symlink() {
            self.check_link(&path)?;
        }

        let picture = decode::read(&path).map_err(unreadable)?;
        Ok(Some(picture))
    }

    fn check_link(&self, link: &Path) -> Result<()> {
        let target = dunce::canonicalize(link)
            .map_err(|error| Problem::io("follow the link", link, &error))?;
        let readable = self.suite.readable_folders();
        if readable.iter().any(|folder| target.starts_with(folder)) {
            return Ok(());
        }
        Err(problem!(
            "the golden {} is a link that leads outside the repository",
            paths::shown(link)
        ))
    }

    /// For a quick look. Empty if there is no sidecar.
    pub(crate) fn sidecar_text(&self) -> String {
        if !self.has_sidecar() {
            return String::new();
        }
        std::fs::read_to_string(self.sidecar_path()).unwrap_or_default()
    }

    /// Parsing every sidecar would slow a run, so only one that may hold merge markers is read.
    pub(crate) fn sidecar_damage(&self, text: &str) -> Option<Problem> {
        if !text.contains(MERGE_MARKER) {
            return None;
        }
        let damage = Sidecar::read(&self.sidecar_path()).err()?;
        Some(damage.help("`rendercheck bless` writes the sidecar again"))
    }

    /// The sidecar, if it is the record of this very picture.
    pub(crate) fn sidecar_of(&self, picture: &Frame) -> Result<Sidecar> {
        let Some(sidecar) = Sidecar::read(&self.sidecar_path())? else {
            return Err(problem!("the golden has no sidecar"));
        };
        if sidecar.pixels != picture.digest() {
            return Err(problem!("the golden was replaced by hand"));
        }
        Ok(sidecar)
    }

    /// Refuses to go on if writing this golden would replace something else.
    pub(super) fn check_writable(&self) -> Result<()> {
        let picture_path = self.path();
        let sidecar_path = self.sidecar_path();
        paths::confine(&picture_path, &self.suite.golden)?;
        disk::check(&picture_path, FileKind::Golden)?;
        if !self.has_sidecar() {
            return Ok(());
        }
        disk::check(&sidecar_path, FileKind::Sidecar)?;

        // The error of a missing file looks through its folder for a hint, which a first bless would do for each golden.
        if sidecar_path.exists()
            && let Ok(old_sidecar) = Source::read(&sidecar_path)
        {
            Sidecar::check_version(&old_sidecar)?;
        }
        Ok(())
    }

    pub(super) fn write(&self, frame: &Frame, sidecar: &Sidecar) -> Result<()> {
        if !self.has_sidecar() {
            return self.write_copy(frame, sidecar);
        }
        let png = encode::small_png(frame);
        let staged_picture = disk::stage(&self.path(), &png, FileKind::Golden)?;

        let sidecar_path = self.sidecar_path();
        let text = sidecar.to_toml()?;
        let staged_sidecar = disk::stage(&sidecar_path, text.as_bytes(), FileKind::Sidecar)?;

        // The old sidecar goes before the picture changes, so a kill leaves none rather than a
        // wrong one.
        disk::remove(&sidecar_path, FileKind::Sidecar, &self.suite.golden)?;
        staged_picture.commit()?;
        staged_sidecar.commit()
    }

    /// Copies the frame's own file, if that is still here. So its format and its colour tags stay.
    fn write_copy(&self, frame: &Frame, record: &Sidecar) -> Result<()> {
        let old = self.path();
        let mut inputs = record.inputs.keys();
        let copy = inputs.find_map(|input| self.copy_of(&self.suite.root.join(input), frame));
        let (path, bytes) =
            copy.unwrap_or_else(|| (self.id.picture_path(self.suite), encode::small_png(frame)));

        let staged = disk::stage(&path, &bytes, FileKind::Golden)?;
        // Where letter case is ignored, `a.PNG` is `a.png`, and must not be removed once it is written.
        let is_old_elsewhere = !paths::is_same_file(&old, &path);
        staged.commit()?;
        if is_old_elsewhere {
            disk::remove(&old, FileKind::Golden, &self.suite.golden)?;
        }
        Ok(())
    }

    /// Where a copy of the file would go, and its contents. `None` unless it holds this frame.
    fn copy_of(&self, file: &Path, frame: &Frame) -> Option<(PathBuf, Vec<u8>)> {
        let extension = decode::EXTENSIONS
            .iter()
            .find(|known| paths::has_extension(file, known))?;
        let bytes = paths::read(file, limits::FILE_BYTES).ok()?;
        if decode::decode(&bytes, file).ok()? != *frame {
            return None;
        }
        Some((self.id.path_with(self.suite, extension), bytes))
    }

    pub(super) fn remove(&self) -> Result<()> {
        if self.has_sidecar() {
            disk::remove(&self.sidecar_path(), FileKind::Sidecar, &self.suite.golden)?;
        }
        disk::remove(&self.path(), FileKind::Golden, &self.suite.golden)
    }

    pub(super) fn write_sidecar(&self, sidecar: &Sidecar) -> Result<()> {
        let text = sidecar.to_toml()?;
        disk::write(&self.sidecar_path(), text.as_bytes(), FileKind::Sidecar)
    }
}

/// Unlike `exists`, this sees a link that leads nowhere.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn unreadable(problem: Problem) -> Problem {
    let problem = problem.context("cannot read the golden");
    if problem.help.is_some() {
        return problem;
    }
    problem.help("restore it from version control, or replace it with `rendercheck bless --force`")
}

/// Everything in the golden folder but its folders.
pub(crate) fn files(suite: &Suite) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(&suite.golden)
        .into_iter()
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(DirEntry::into_path)
}

/// Removes what a killed `bless` left. Only call it while holding the suite's lock.
pub(crate) fn remove_leftovers(suite: &Suite) {
    for path in files(suite) {
        if FileKind::Temporary.recognises(&path) {
            drop(disk::remove(&path, FileKind::Temporary, &suite.golden));
        }
    }
}
