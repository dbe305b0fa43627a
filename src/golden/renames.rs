//! Pairs orphans with new goldens, since each pair may be one case, renamed.
//!
//! The frame of a renamed case was compared with nothing, so a change in it would go unseen.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::orphans::Orphan;
use crate::base::paths;
use crate::base::words::plural;
use crate::picture::difference::Difference;
use crate::picture::{Frame, decode};

/// Of those that neither their names nor their pixels pair up, this many on each side are compared
/// each with each.
const MOST_UNPAIRED: usize = 16;

/// A golden that is new, and the file that holds its frame.
#[derive(Serialize, Deserialize)]
pub(crate) struct Newcomer {
    pub golden: String,
    pub picture: PathBuf,
}

/// One line for each orphan that may have a successor, on how the two differ.
pub(crate) fn compare(orphans: &[Orphan], newcomers: &[Newcomer]) -> Vec<String> {
    let with_pictures = orphans
        .iter()
        .filter_map(|orphan| Some((orphan.picture.as_deref()?, orphan)));
    let by_picture: HashMap<&Path, &Orphan> = with_pictures.clone().collect();
    let mut pairing = RenamePairing {
        orphans: with_pictures.map(|(picture, _)| picture).collect(),
        newcomers: newcomers.iter().collect(),
        renames: Vec::new(),
    };
    if !pairing.has_both_left() {
        return Vec::new();
    }

    // A case that moved to another folder keeps its name, whatever happened to its frame.
    // In a dry run, a newcomer's picture does not have the golden's name.
    pairing.pair_by(stem, |newcomer| stem(Path::new(&newcomer.golden)));
    pairing.pair_by(
        |picture| by_picture[picture].likely_digest(),
        |newcomer| digest(&newcomer.picture),
    );
    pairing.pair_nearest();

    let mut lines: Vec<String> = pairing.renames.par_iter().filter_map(describe).collect();
    if pairing.has_both_left() {
        lines.push(format!(
            "{} differ from every new golden, and were not compared further",
            plural(pairing.orphans.len(), "more orphan")
        ));
    }
    lines
}

/// An orphan's picture, and the golden that may have taken its place.
struct PossibleRename<'a> {
    orphan: &'a Path,
    newcomer: &'a Newcomer,
}

fn stem(path: &Path) -> Option<String> {
    let stem = path.file_stem()?;
    Some(stem.to_string_lossy().into_owned())
}

fn digest(picture: &Path) -> Option<String> {
    let frame = decode::read(picture).ok()?;
    Some(frame.digest())
}

/// Moves orphans and newcomers into `renames`, two at a time.
struct RenamePairing<'a> {
    orphans: Vec<&'a Path>,
    newcomers: Vec<&'a Newcomer>,
    renames: Vec<PossibleRename<'a>>,
}

impl<'a> RenamePairing<'a> {
    fn has_both_left(&self) -> bool {
        !self.orphans.is_empty() && !self.newcomers.is_empty()
    }

    /// Pairs those that have the same key. An orphan that has none is dropped.
    fn pair_by(
        &mut self,
        key_of_orphan: impl Fn(&Path) -> Option<String> + Sync,
        key_of_newcomer: impl Fn(&Newcomer) -> Option<String>,
    ) {
        if !self.has_both_left() {
            return;
        }
        let keys: Vec<_> = self
            .orphans
            .par_iter()
            .map(|orphan| key_of_orphan(orphan))
            .collect();
        // In reverse, so that `pop` gives the first of those that are alike.
        let mut waiting: HashMap<String, Vec<&Path>> = HashMap::new();
        for (orphan, key) in self.orphans.drain(..).zip(keys).rev() {
            if let Some(key) = key {
                waiting.entry(key).or_default().push(orphan);
            }
        }

        for newcomer in std::mem::take(&mut self.newcomers) {
            let key = key_of_newcomer(newcomer);
            let alike = key.and_then(|key| waiting.get_mut(&key));
            match alike.and_then(Vec::pop) {
                Some(orphan) => self.renames.push(PossibleRename { orphan, newcomer }),
                None => self.newcomers.push(newcomer),
            }
        }

        // The map has no order of its own.
        self.orphans.extend(waiting.into_values().flatten());
        self.orphans.sort();
    }

    fn pair_nearest(&mut self) {
        for rename in self.pairs_by_distance() {
            let mut orphans = self.orphans.iter();
            let Some(orphan_place) = orphans.position(|&orphan| orphan == rename.orphan) else {
                continue;
            };
            let golden = &rename.newcomer.golden;
            let mut newcomers = self.newcomers.iter();
            let Some(newcomer_place) = newcomers.position(|other| other.golden == *golden) else {
                continue;
            };

            self.renames.push(PossibleRename {
                orphan: self.orphans.remove(orphan_place),
                newcomer: self.newcomers.remove(newcomer_place),
            });
        }
    }

    /// Each orphan with each newcomer, the most alike first.
    fn pairs_by_distance(&self) -> Vec<PossibleRename<'a>> {
        let mut measured = Vec::new();
        for &orphan in self.orphans.iter().take(MOST_UNPAIRED) {
            let Ok(before) = decode::read(orphan) else {
                continue;
            };
            for &newcomer in self.newcomers.iter().take(MOST_UNPAIRED) {
                let Ok(after) = decode::read(&newcomer.picture) else {
                    continue;
                };
                let rename = PossibleRename { orphan, newcomer };
                measured.push((distance(&before, &after), rename));
            }
        }

        measured.sort_by_key(|(distance, _)| *distance);
        measured.into_iter().map(|(_, rename)| rename).collect()
    }
}

/// In pixels that differ. Frames of two sizes are further apart than any of one size.
fn distance(before: &Frame, after: &Frame) -> usize {
    if before.size() != after.size() {
        return usize::MAX;
    }
    Difference::between(before, after).differing()
}

/// `None` if either picture cannot be read.
fn describe(rename: &PossibleRename<'_>) -> Option<String> {
    let before = decode::read(rename.orphan).ok()?;
    let after = decode::read(&rename.newcomer.picture).ok()?;
    Some(format!(
        "the new {} {} the orphan {}",
        rename.newcomer.golden,
        relation(&before, &after),
        paths::shown(rename.orphan)
    ))
}

/// The words between "the new one" and "the orphan".
fn relation(before: &Frame, after: &Frame) -> String {
    if before == after {
        return "has the same pixels as".to_owned();
    }
    if before.size() != after.size() {
        return format!(
            "differs in size, {} against {}, from",
            after.size(),
            before.size()
        );
    }
    let difference = Difference::between(before, after);
    format!("differs in {} from", difference.summary())
}
