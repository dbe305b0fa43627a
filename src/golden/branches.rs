//! Goldens that two branches have both blessed. Git cannot merge pictures, so one side's change is lost.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::git;

/// A merge further back than this many is no likely cause of today's failure.
const MOST_MERGES: &str = "--max-count=5";

/// What git calls the commit that is being brought in, by the kind of operation.
const INCOMING: [&str; 3] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];

/// The revisions of a file's three versions.
#[derive(Clone)]
pub(crate) struct Merge {
    pub base: String,
    pub sides: [Side; 2],
}

#[derive(Clone)]
pub(crate) struct Side {
    pub revision: String,
    /// The branch if there is one, or else the commit.
    pub name: String,
}

/// The files below `folder` that both sides changed: in a conflict that is open, or in a recent merge.
pub(crate) fn contested(folder: &Path) -> HashMap<PathBuf, Merge> {
    let mut contested = HashMap::new();
    // The later a merge, the more it has to say.
    for [ours, theirs] in recent_merges(folder).iter().rev() {
        if let Some(merge) = merge_of(folder, ours, theirs) {
            let [first, second] = merge
                .sides
                .each_ref()
                .map(|side| changed(folder, &merge.base, &side.revision));
            contested.extend(
                first
                    .intersection(&second)
                    .map(|file| (file.clone(), merge.clone())),
            );
        }
    }

    let unmerged = listed_files(folder, &["--diff-filter=U"]);
    if !unmerged.is_empty() {
        let merge = open_conflict(folder);
        contested.extend(unmerged.into_iter().map(|file| (file, merge.clone())));
    }
    contested
}

/// The parents of each, newest first. One that is not committed yet counts too.
fn recent_merges(folder: &Path) -> Vec<[String; 2]> {
    let mut merges = Vec::new();
    if let Some(incoming) = commit_of(folder, "MERGE_HEAD") {
        merges.push(["HEAD".to_owned(), incoming]);
    }
    let listed = git::text(
        folder,
        &["rev-list", "--merges", "--parents", MOST_MERGES, "HEAD"],
    );
    for line in listed.unwrap_or_default().lines() {
        if let [_, ours, theirs] = line.split(' ').collect::<Vec<_>>()[..] {
            merges.push([ours, theirs].map(str::to_owned));
        }
    }
    merges
}

fn merge_of(folder: &Path, ours: &str, theirs: &str) -> Option<Merge> {
    Some(Merge {
        base: git::text(folder, &["merge-base", ours, theirs]).ok()?,
        sides: [ours, theirs].map(|revision| Side {
            revision: revision.to_owned(),
            name: name_of(folder, revision),
        }),
    })
}

/// The index holds all three versions, whether it is a merge, a rebase or a stash that stopped.
fn open_conflict(folder: &Path) -> Merge {
    let incoming = INCOMING.iter().find_map(|name| commit_of(folder, name));
    let theirs = incoming.map_or("the incoming side".to_owned(), |commit| {
        name_of(folder, &commit)
    });
    Merge {
        base: ":1".to_owned(),
        sides: [
            Side {
                revision: ":2".to_owned(),
                name: name_of(folder, "HEAD"),
            },
            Side {
                revision: ":3".to_owned(),
                name: theirs,
            },
        ],
    }
}

fn commit_of(folder: &Path, name: &str) -> Option<String> {
    git::text(folder, &["rev-parse", "--quiet", "--verify", name]).ok()
}

fn name_of(folder: &Path, revision: &str) -> String {
    let branches = [
        "for-each-ref",
        "--count=1",
        "--format=%(refname:short)",
        "--points-at",
        revision,
        "refs/heads",
        "refs/remotes",
    ];
    match git::text(folder, &branches) {
        Ok(branch) if !branch.is_empty() => branch,
        _ => git::text(folder, &["rev-parse", "--short", revision]).unwrap_or_default(),
    }
}

fn changed(folder: &Path, from: &str, to: &str) -> HashSet<PathBuf> {
    listed_files(folder, &[from, to])
}

/// Those below `folder` that `git diff` lists with these arguments.
fn listed_files(folder: &Path, arguments: &[&str]) -> HashSet<PathBuf> {
    let command = [
        &["diff", "--name-only", "--no-renames", "--relative", "-z"],
        arguments,
        &["--", "."],
    ]
    .concat();
    let listed = git::text(folder, &command).unwrap_or_default();
    listed
        .split_terminator('\0')
        .map(|name| folder.join(name))
        .collect()
}
