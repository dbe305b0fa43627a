//! An orphan beside a new golden may be one case, renamed. Its new frame was compared with nothing.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::orphans::Orphan;
use crate::base::paths;
use crate::base::words::plural;
use crate::picture::difference::Difference;
use crate::picture::{Frame, decode};

/// Of those that neither their pixels nor their names pair up, each is compared with each.
const MOST_UNPAIRED: usize = 16;

/// A golden that is new, and the file that holds its frame.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Newcomer {
    pub golden: String,
    pub picture: PathBuf,
}

/// One line for each orphan that may have a successor, on how the two differ.
pub(crate) fn compare(orphans: &[Orphan], newcomers: &[Newcomer]) -> Vec<String> {
    let mut old: Vec<&Path> = orphans
        .iter()
        .filter_map(|orphan| orphan.picture.as_deref())
        .collect();
    let mut new: Vec<&Newcomer> = newcomers.iter().collect();
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let digest = |path: &Path| decode::read(path).ok().map(|frame| frame.digest());
    let stem = |path: &Path| {
        path.file_stem()
            .map(|stem| stem.to_string_lossy().into_owned())
    };
    // A case that moved to another folder keeps its name, whatever happened to its frame.
    let mut pairs = take_pairs(&mut old, &mut new, stem, |newcomer| {
        stem(Path::new(&newcomer.golden))
    });
    pairs.extend(take_pairs(&mut old, &mut new, digest, |newcomer| {
        digest(&newcomer.picture)
    }));
    pairs.extend(take_nearest(&mut old, &mut new));

    let mut lines: Vec<String> = pairs
        .into_iter()
        .filter_map(|(old, new)| describe(old, new))
        .collect();
    if !old.is_empty() && !new.is_empty() {
        lines.push(format!(
            "{} differ from every new golden, and were not compared further",
            plural(old.len(), "more orphan")
        ));
    }
    lines
}

type Pair<'a> = (&'a Path, &'a Newcomer);

fn take_pairs<'a>(
    old: &mut Vec<&'a Path>,
    new: &mut Vec<&'a Newcomer>,
    old_key: impl Fn(&Path) -> Option<String>,
    new_key: impl Fn(&Newcomer) -> Option<String>,
) -> Vec<Pair<'a>> {
    let mut waiting: HashMap<String, Vec<&Path>> = HashMap::new();
    for path in old.drain(..).rev() {
        if let Some(key) = old_key(path) {
            waiting.entry(key).or_default().push(path);
        }
    }
    let mut pairs = Vec::new();
    new.retain(|&newcomer| {
        let partner = new_key(newcomer).and_then(|key| waiting.get_mut(&key)?.pop());
        pairs.extend(partner.map(|partner| (partner, newcomer)));
        partner.is_none()
    });
    old.extend(waiting.into_values().flatten());
    old.sort();
    pairs
}

fn take_nearest<'a>(old: &mut Vec<&'a Path>, new: &mut Vec<&'a Newcomer>) -> Vec<Pair<'a>> {
    let mut distances = Vec::new();
    for &path in old.iter().take(MOST_UNPAIRED) {
        let Ok(before) = decode::read(path) else {
            continue;
        };
        for &newcomer in new.iter().take(MOST_UNPAIRED) {
            if let Ok(after) = decode::read(&newcomer.picture) {
                distances.push((distance(&before, &after), path, newcomer));
            }
        }
    }
    distances.sort_by_key(|(distance, ..)| *distance);
    let mut pairs = Vec::new();
    for (_, path, newcomer) in distances {
        let old_place = old.iter().position(|other| *other == path);
        let new_place = new.iter().position(|other| other.golden == newcomer.golden);
        if let Some((old_place, new_place)) = old_place.zip(new_place) {
            pairs.push((old.remove(old_place), new.remove(new_place)));
        }
    }
    pairs
}

fn distance(a: &Frame, b: &Frame) -> usize {
    if a.size() == b.size() {
        Difference::between(a, b).differing()
    } else {
        usize::MAX
    }
}

fn describe(old: &Path, new: &Newcomer) -> Option<String> {
    let before = decode::read(old).ok()?;
    let after = decode::read(&new.picture).ok()?;
    let how = if before == after {
        "has the same pixels as".to_owned()
    } else if before.size() == after.size() {
        format!(
            "differs in {} from",
            Difference::between(&before, &after).summary()
        )
    } else {
        format!(
            "differs in size, {} against {}, from",
            after.size(),
            before.size()
        )
    };
    Some(format!(
        "the new {} {how} the orphan {}",
        new.golden,
        paths::shown(old)
    ))
}
