//! Sorts a folder's files into pictures and others.
//! None is left out, but for hidden ones and sidecars.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::disk::FileKind;
use crate::picture::decode;

/// Frames that are not read, whatever their first bytes look like.
const UNREAD_FRAMES: [&str; 7] = ["avif", "dds", "exr", "hdr", "heic", "jxl", "ktx2"];

/// Files that are not read, and are as often something else as they are frames.
const UNREAD_PICTURES: [&str; 10] = [
    "bin", "dat", "eps", "pdf", "ps", "raw", "rgb", "svg", "xbm", "xpm",
];

/// Enough of a file's start to tell text from anything else.
const HEAD_BYTES: u64 = 4096;

/// Logs have it, for their colours.
const ESCAPE: char = '\u{1b}';

/// A folder's files, by their paths from it.
#[derive(Default)]
pub(crate) struct FolderListing {
    pub pictures: BTreeSet<PathBuf>,
    pub others: BTreeSet<PathBuf>,
}

impl FolderListing {
    /// `elsewhere` are folders that are for something else, and may lie inside it.
    pub(crate) fn read(folder: &Path, elsewhere: &[&Path]) -> Result<Self> {
        let walk = WalkDir::new(folder).follow_links(true).into_iter();

        let mut listing = Self::default();
        for entry in walk.filter_entry(|entry| should_enter(entry, elsewhere)) {
            let entry =
                entry.map_err(|error| problem!("cannot read {}: {error}", paths::shown(folder)))?;
            let path = entry.path();
            let Ok(name) = path.strip_prefix(folder) else {
                continue;
            };
            if is_passed_over(&entry, name) {
                continue;
            }

            if may_be_picture(path) {
                listing.pictures.insert(name.to_owned());
            } else if !is_sidecar(path) {
                listing.others.insert(name.to_owned());
            }
        }
        Ok(listing)
    }
}

fn should_enter(entry: &DirEntry, elsewhere: &[&Path]) -> bool {
    if entry.depth() == 0 {
        return true;
    }
    let path = paths::absolute(entry.path());
    let is_elsewhere = elsewhere.iter().any(|other| path == paths::absolute(other));
    !is_elsewhere && entry.file_name() != ".git"
}

/// `name` is its path from the folder.
fn is_passed_over(entry: &DirEntry, name: &Path) -> bool {
    // macOS keeps a file's attributes in `._NAME`, whatever it is.
    if entry.file_type().is_dir() || starts_with(entry.file_name(), "._") {
        return true;
    }
    let is_hidden = name.iter().any(|part| starts_with(part, "."));
    is_hidden && !paths::has_any_extension(entry.path(), decode::EXTENSIONS)
}

fn starts_with(name: &OsStr, prefix: &str) -> bool {
    name.as_encoded_bytes().starts_with(prefix.as_bytes())
}

fn is_sidecar(path: &Path) -> bool {
    paths::has_extension(path, "toml") && FileKind::Sidecar.recognises(path)
}

pub(crate) fn is_surely_picture(path: &Path) -> bool {
    has_frames_extension(path)
        || paths::read_head(path, HEAD_BYTES).is_some_and(|head| decode::size(&head, path).is_ok())
}

fn has_frames_extension(path: &Path) -> bool {
    paths::has_any_extension(path, decode::EXTENSIONS)
        || paths::has_any_extension(path, &UNREAD_FRAMES)
}

/// Whatever is not surely something else may be a picture in a format that is not read.
pub(crate) fn may_be_picture(path: &Path) -> bool {
    if has_frames_extension(path) || paths::has_any_extension(path, &UNREAD_PICTURES) {
        return true;
    }
    let Some(head) = paths::read_head(path, HEAD_BYTES) else {
        return true;
    };
    // Windows leaves it beside pictures.
    if path.ends_with("Thumbs.db") {
        return false;
    }

    let (text, ..) = encoding_rs::UTF_8.decode(&head);
    if text.contains(is_never_in_text) {
        return true;
    }
    // Some formats are text, and so is what Git LFS leaves in a picture's place.
    decode::size(&head, path).is_ok() || text.starts_with(decode::LFS_POINTER)
}

fn is_never_in_text(character: char) -> bool {
    character.is_ascii_control() && !character.is_ascii_whitespace() && character != ESCAPE
}
