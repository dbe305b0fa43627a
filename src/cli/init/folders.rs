//! Looks through a project for a folder of goldens, and for the folder with the same pictures in it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use crate::base::paths;
use crate::base::words::{plural, shell_path, shell_word};
use crate::case::suite::{Patterns, Suite};
use crate::picture::decode;

/// A folder with a word that starts so in its name holds goldens,
const GOLDEN_WORDS: [&str; 7] = [
    "approved",
    "baseline",
    "expect",
    "gold",
    "reference",
    "refs",
    "snaps",
];
/// unless it also has one of these.
const FRAME_WORDS: [&str; 7] = [
    "actual", "current", "diff", "new", "out", "received", "result",
];

/// What other tools leave among their goldens after a failure.
const LEFTOVERS: [&str; 5] = [
    "*.diff.png",
    "*.new.png",
    "*.old.png",
    "__diff_output__",
    "__received_output__",
];

/// `init` may be run at the top of a disk, so the search ends after this many files.
const MOST_FILES: usize = 100_000;
const MOST_OFFERED: usize = 3;

/// Stands for the frames' folder where the program has not written it yet.
const UNKNOWN_FOLDER: &str = "FRAMES";

/// Its paths are from the suite's root.
#[derive(Serialize)]
pub(super) struct FolderPair {
    images: Option<String>,
    goldens: String,
    #[serde(skip)]
    golden_count: usize,
    #[serde(skip)]
    exclude: Vec<String>,
}

impl FolderPair {
    /// `suite` is that of the folder.
    pub(super) fn named(suite: &Suite, exclude: &[String]) -> Self {
        Self {
            images: suite.folder_record().map(|record| record.images),
            goldens: paths::relative(&suite.golden, &suite.root),
            golden_count: 0,
            exclude: exclude.to_vec(),
        }
    }

    fn images(&self) -> &str {
        match self.images.as_deref() {
            Some("") => ".",
            Some(folder) => folder,
            None => UNKNOWN_FOLDER,
        }
    }

    pub(super) fn as_toml(&self) -> String {
        let folder = toml::Value::from(self.images());
        let goldens = toml::Value::from(self.goldens.as_str());
        let mut text = format!("[[images]]\nfolder = {folder}\ngoldens = {goldens}\n");
        if !self.exclude.is_empty() {
            text += &format!("exclude = {}\n", toml::Value::from(self.exclude.clone()));
        }
        text
    }

    pub(super) fn in_words(&self) -> String {
        let goldens = format!(
            "{} in {}",
            plural(self.golden_count, "golden"),
            self.goldens
        );
        match &self.images {
            Some(images) => format!("{goldens}, and frames of the same names in {images}"),
            None => format!(
                "{goldens}; {UNKNOWN_FOLDER} below is where your program writes their frames"
            ),
        }
    }

    pub(super) fn command(&self, root: &Path) -> String {
        let [images, goldens] = [self.images(), &self.goldens]
            .map(|folder| shell_path(&paths::shown(&root.join(folder))));
        let mut command = format!("rendercheck run --images {images} --goldens {goldens}");
        for pattern in &self.exclude {
            command += &format!(" --exclude {}", shell_word(pattern));
        }
        command
    }
}

/// The largest first.
pub(super) fn find(suite: &Suite) -> Vec<FolderPair> {
    let mut goldens_by_folder: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    let mut others = Vec::new();
    let mut pictures = pictures_below(suite);
    let leftovers = take_leftovers(&mut pictures);
    for picture in pictures {
        let picture = picture.with_extension("");
        match golden_folder_of(&picture) {
            Some(folder) => goldens_by_folder.entry(folder).or_default().push(picture),
            None => others.push(picture),
        }
    }

    let mut pairs = Vec::new();
    for (folder, goldens) in goldens_by_folder {
        let images = folder_with_same_names(&folder, &goldens, &others);
        pairs.push(FolderPair {
            images: images.map(|images| paths::relative(&images, Path::new(""))),
            goldens: paths::relative(&folder, Path::new("")),
            golden_count: goldens.len(),
            exclude: patterns_needed_in(&folder, &leftovers),
        });
    }
    pairs.sort_by_key(|pair| Reverse((pair.images.is_some(), pair.golden_count)));
    pairs.truncate(MOST_OFFERED);
    pairs
}

/// Each with the pattern that it answers to.
fn take_leftovers(pictures: &mut Vec<PathBuf>) -> Vec<(&'static str, PathBuf)> {
    let mut leftovers = Vec::new();
    for written in LEFTOVERS {
        let pattern = Patterns::new(vec![written.to_owned()]).unwrap_or_default();
        let matching = pictures.extract_if(.., |picture| pattern.matches_file(picture));
        leftovers.extend(matching.map(|picture| (written, picture)));
    }
    leftovers
}

fn patterns_needed_in(folder: &Path, leftovers: &[(&str, PathBuf)]) -> Vec<String> {
    let inside = leftovers
        .iter()
        .filter(|(_, picture)| picture.starts_with(folder));
    let mut patterns: Vec<String> = inside.map(|(pattern, _)| pattern.to_string()).collect();
    patterns.dedup();
    patterns
}

/// By their paths from the root. The goldens of TOML cases are left out.
fn pictures_below(suite: &Suite) -> Vec<PathBuf> {
    let walk = WalkDir::new(&suite.root).into_iter();
    let entries = walk
        .filter_entry(|entry| is_worth_entering(entry, suite))
        .flatten();

    let mut pictures = Vec::new();
    for entry in entries.take(MOST_FILES) {
        let path = entry.path();
        if paths::has_any_extension(path, decode::EXTENSIONS)
            && !path.with_extension("toml").exists()
            && let Ok(below) = path.strip_prefix(&suite.root)
        {
            pictures.push(below.to_owned());
        }
    }
    pictures
}

fn is_worth_entering(entry: &DirEntry, suite: &Suite) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_of_a_tool = [".git", "node_modules", "site-packages"].contains(&&*name);
    !is_of_a_tool && entry.path() != suite.reports
}

/// The innermost folder above the picture whose name says either, if it says that it holds goldens.
fn golden_folder_of(picture: &Path) -> Option<PathBuf> {
    let mut folders = picture.ancestors().skip(1);
    let telling =
        folders.find(|folder| has_word(folder, &GOLDEN_WORDS) || has_word(folder, &FRAME_WORDS))?;
    if has_word(telling, &FRAME_WORDS) {
        None
    } else {
        Some(telling.to_owned())
    }
}

fn has_word(folder: &Path, starts: &[&str]) -> bool {
    let name = folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let mut words = name.split(|character: char| !character.is_alphanumeric());
    words.any(|word| starts.iter().any(|start| word.starts_with(start)))
}

/// The folder that has most of the goldens' names, if that is at least half of them.
fn folder_with_same_names(
    folder: &Path,
    goldens: &[PathBuf],
    others: &[PathBuf],
) -> Option<PathBuf> {
    let mut by_file_name: HashMap<_, Vec<&Path>> = HashMap::new();
    for other in others {
        by_file_name
            .entry(other.file_name())
            .or_default()
            .push(other);
    }

    let mut counts: BTreeMap<&Path, usize> = BTreeMap::new();
    for golden in goldens {
        let name = golden.strip_prefix(folder).ok()?;
        let namesakes = by_file_name.get(&golden.file_name()).into_iter().flatten();
        for other in namesakes.filter(|other| other.ends_with(name)) {
            let base = other.ancestors().nth(name.components().count())?;
            *counts.entry(base).or_default() += 1;
        }
    }

    // Other tools leave their pictures of differences under the same names.
    counts.retain(|base, count| 2 * *count >= goldens.len() && !has_word(base, &["diff"]));
    let (best, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(best.to_owned())
}
