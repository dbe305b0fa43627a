//! The pictures in a folder of frames, and in that of their goldens.

use std::path::{Path, PathBuf};

use super::{CaseFile, CaseForm, Vanished};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::GoldenId;
use crate::case::suite::listing::FolderListing;
use crate::case::suite::{FrameFolder, Suite};
use crate::disk::FileKind;
use crate::picture::decode;

/// A frame or a golden.
pub(super) struct Picture {
    /// Its path from its folder without the extension, after the folder's prefix.
    pub name: String,
    pub path: PathBuf,
}

pub(super) fn frame_case(frame: Picture) -> CaseFile {
    CaseFile {
        name: frame.name,
        path: frame.path,
        form: CaseForm::Frame,
    }
}

/// There is at least one golden.
pub(super) fn vanished_case(
    name: String,
    goldens: Vec<PathBuf>,
    stale_frame: Option<PathBuf>,
) -> CaseFile {
    CaseFile {
        name,
        path: goldens[0].clone(),
        form: CaseForm::Vanished(Vanished {
            goldens,
            stale_frame,
        }),
    }
}

/// None before the first bless. The goldens of TOML cases may be in the same folder, and are left out.
pub(super) fn goldens_of(suite: &Suite, frames: &FrameFolder) -> Result<Vec<Picture>> {
    if frames.goldens.symlink_metadata().is_err() {
        return Ok(Vec::new());
    }
    let mut goldens = pictures_in(&frames.goldens, suite, frames)?;
    let of_cases = suite.golden_folder_of_cases();
    // Nothing else there may ever be pruned.
    goldens.retain(|golden| paths::has_any_extension(&golden.path, decode::EXTENSIONS));
    goldens.retain(|golden| !is_golden_of_a_case(&golden.path, &of_cases, suite));
    Ok(goldens)
}

fn is_golden_of_a_case(picture: &Path, golden_folder: &Path, suite: &Suite) -> bool {
    if !picture.starts_with(golden_folder) {
        return false;
    }
    let name = GoldenId::name_of_file(picture, golden_folder);
    FileKind::Sidecar.recognises(&GoldenId::sidecar_beside(picture))
        || GoldenId::possible_cases(&name).any(|case| suite.find_case(case).is_some())
}

/// In the order of their names.
pub(super) fn pictures_in(
    folder: &Path,
    suite: &Suite,
    frames: &FrameFolder,
) -> Result<Vec<Picture>> {
    if !folder.is_dir() {
        return Err(not_a_folder(folder));
    }
    let declared = suite.declared_folders();
    let mut elsewhere = vec![suite.reports.as_path()];
    for other in declared.iter().chain([frames]) {
        elsewhere.extend([other.folder.as_path(), other.goldens.as_path()]);
    }

    let mut pictures = Vec::new();
    for file in FolderListing::read(folder, &elsewhere)?.pictures {
        let path = folder.join(&file);
        if frames.exclude.matches_file(&file) {
            continue;
        }
        if file.to_str().is_none() {
            let shown = paths::shown(&path);
            return Err(problem!("the path {shown} is not valid Unicode").help("rename it"));
        }
        let name = format!("{}{}", frames.prefix, GoldenId::name_of_file(&path, folder));
        pictures.push(Picture { name, path });
    }
    pictures.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(pictures)
}

fn not_a_folder(path: &Path) -> Problem {
    let shown = paths::shown(path);
    if path.exists() {
        return problem!("{shown} is not a folder").help("`compare` takes two single pictures");
    }
    problem!("the folder {shown} does not exist")
        .help("run the program that writes the frames first")
}
