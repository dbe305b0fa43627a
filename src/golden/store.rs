//! The only code that writes under `golden/`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::sidecar::Sidecar;
use crate::case::Case;
use crate::frame::{Frame, decode, encode};
use crate::input::source::Source;
use crate::paths::{self, Durability};
use crate::problem::{Problem, Result, problem};
use crate::suite::Suite;

/// One golden and its sidecar.
pub(crate) struct Golden<'a> {
    suite: &'a Suite,
    /// The path below the golden folder, without an extension.
    pub name: String,
}

impl<'a> Golden<'a> {
    /// `NAME`, with `@frame-N` for a frame that the case lists and `@ADAPTER` under `per_adapter`.
    pub(crate) fn of(case: &'a Case, frame: u32, adapter: Option<&str>) -> Self {
        let listed = (frame + 1 != case.frame_count()).then(|| format!("@frame-{frame}"));
        let adapter = adapter.filter(|_| case.about.per_adapter).map(|name| format!("@{name}"));
        Self { suite: case.suite(), name: [Some(case.name.clone()), listed, adapter].into_iter().flatten().collect() }
    }

    pub(crate) fn named(suite: &'a Suite, name: &str) -> Result<Self> {
        paths::below(&suite.golden, name)
            .map(|_| Self { suite, name: name.to_owned() })
            .ok_or_else(|| problem!("`{name}` is not the name of a golden"))
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.suite.golden.join(format!("{}.png", self.name))
    }

    pub(crate) fn sidecar_path(&self) -> PathBuf {
        self.suite.golden.join(format!("{}.toml", self.name))
    }

    pub(crate) fn read(&self) -> Result<Option<Frame>> {
        let path = self.path();
        let Ok(found) = path.symlink_metadata() else { return Ok(None) };
        let real = found
            .is_symlink()
            .then(|| dunce::canonicalize(&path))
            .transpose()
            .map_err(|error| Problem::io("follow the link", &path, &error))?;
        if real.is_some_and(|real| !self.suite.readable_folders().iter().any(|folder| real.starts_with(folder))) {
            return Err(problem!("the golden {} is a link that leads outside the repository", paths::shown(&path)));
        }
        decode::read(&path).map(Some).map_err(|problem| {
            let help = problem
                .help
                .clone()
                .unwrap_or("restore it from version control, or replace it with `rendercheck bless --force`".into());
            problem.context("cannot read the golden").help(help)
        })
    }

    /// Parsing every sidecar would slow a run, so only one that may hold merge markers is read.
    pub(crate) fn sidecar_damage(&self) -> Option<Problem> {
        let path = self.sidecar_path();
        let suspect = std::fs::read_to_string(&path).is_ok_and(|text| text.contains("<<<<<<<"));
        suspect
            .then(|| Sidecar::read(&path).err())
            .flatten()
            .map(|problem| problem.help("`rendercheck bless` writes the sidecar again"))
    }

    /// The picture goes first: a sidecar left behind by a kill is known by its digest.
    pub(crate) fn write(&self, frame: &Frame, sidecar: &Sidecar) -> Result<()> {
        paths::confine(&self.path(), &self.suite.golden)?;
        paths::write_atomically(&self.path(), &encode::small_png(frame), Durability::Synced)?;
        self.write_sidecar(sidecar)
    }

    pub(crate) fn write_sidecar(&self, sidecar: &Sidecar) -> Result<()> {
        paths::confine(&self.sidecar_path(), &self.suite.golden)?;
        paths::write_atomically(&self.sidecar_path(), sidecar.to_toml()?.as_bytes(), Durability::Cached)
    }
}

fn files(suite: &Suite) -> impl Iterator<Item = PathBuf> {
    walkdir::WalkDir::new(&suite.golden)
        .into_iter()
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(walkdir::DirEntry::into_path)
}

/// Goldens and sidecars whose case file is gone. `known` names cases that surely exist.
pub(crate) fn orphans(suite: &Suite, known: &HashSet<&str>) -> Vec<PathBuf> {
    let is_orphan = |path: &PathBuf| {
        let name = paths::relative(&path.with_extension(""), &suite.golden);
        let owners = || name.match_indices('@').map(|(at, _)| &name[..at]).chain([name.as_str()]);
        let ours = || {
            paths::has_extension(path, "png")
                || (paths::has_extension(path, "toml")
                    && Sidecar::read(path).is_ok_and(|read| read.is_some_and(|sidecar| !sidecar.pixels.is_empty())))
        };
        !owners().any(|owner| known.contains(owner))
            && ours()
            && !owners().any(|owner| suite.case_file(owner).is_some())
    };
    let mut orphans: Vec<PathBuf> = files(suite).filter(is_orphan).collect();
    if !orphans.is_empty() {
        keep_those_named(suite, &mut orphans);
    }
    orphans.sort();
    orphans
}

/// A picture that some case names, as its reference say, is in use. Even a broken case's text counts.
fn keep_those_named(suite: &Suite, orphans: &mut Vec<PathBuf>) {
    let folder = if suite.cases.is_dir() { &suite.cases } else { &suite.root };
    let files =
        walkdir::WalkDir::new(folder).follow_links(true).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let cases = files.filter(|path| paths::has_extension(path, "toml") && !path.starts_with(&suite.golden));
    for text in cases.filter_map(|path| Some(Source::read(&path).ok()?.text.replace("\\\\", "/").replace('\\', "/"))) {
        let named =
            |orphan: &PathBuf| text.contains(&paths::relative(orphan, suite.golden.parent().unwrap_or(&suite.golden)));
        if text.contains(".png") {
            orphans.retain(|orphan| !named(orphan));
        }
    }
}

/// Also removes the folders that this leaves empty.
pub(crate) fn remove(suite: &Suite, path: &Path) -> Result<()> {
    std::fs::remove_file(path).map_err(|error| Problem::io("remove", path, &error))?;
    drop(path.ancestors().skip(1).take_while(|folder| *folder != suite.golden).try_for_each(std::fs::remove_dir));
    Ok(())
}

/// Removes what a killed `bless` left. Only call it while holding the suite's lock.
pub(crate) fn remove_leftovers(suite: &Suite) {
    let is_leftover = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(paths::TEMPORARY_PREFIX))
    };
    files(suite).filter(is_leftover).for_each(|path| drop(std::fs::remove_file(path)));
}
