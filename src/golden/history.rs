//! What git knows: the present commit, and earlier versions of a file.

use std::path::{Path, PathBuf};

use super::git;
use crate::base::paths;
use crate::base::problem::Result;

/// The fields of a [`Commit`], parted by NUL.
const LOG_FORMAT: &str = "--format=%H%x00%h%x00%as%x00%an%x00%s";

pub(crate) fn head(folder: &Path) -> Option<String> {
    git::text(folder, &["rev-parse", "HEAD"]).ok()
}

/// The contents that a file had at a revision. The error is git's own.
pub(crate) fn bytes_at(revision: &str, tracked: &Path) -> Result<Vec<u8>> {
    let tracked = paths::absolute(tracked);
    let (folder, name) = git::place_of(&tracked);
    let object = format!("{revision}:./{name}");
    // With `--filters`, Git LFS gives the image instead of its pointer.
    git::bytes(
        folder,
        &["cat-file", "--filters", "--end-of-options", &object],
    )
}

/// One that changed a file.
pub(crate) struct Commit {
    pub id: String,
    pub short_id: String,
    pub date: String,
    pub author: String,
    pub subject: String,
    /// Where the file was then.
    pub path: PathBuf,
    /// Where it was before, which is elsewhere if this commit renamed it.
    pub earlier_path: PathBuf,
}

impl Commit {
    pub(crate) fn first_parent(&self) -> String {
        format!("{}^", self.id)
    }
}

/// The last `most`, newest first, through renames. `git log --follow` would leave out the merges.
pub(crate) fn commits_of(file: &Path, most: usize) -> Result<Vec<Commit>> {
    let mut commits = log(file, "HEAD", most)?;
    while let Some(oldest) = commits.last_mut()
        && let Some(old_path) = renamed_from(oldest)
    {
        oldest.earlier_path.clone_from(&old_path);
        let start = oldest.first_parent();
        let earlier = log(&old_path, &start, most - commits.len())?;
        if earlier.is_empty() {
            break;
        }
        commits.extend(earlier);
    }
    Ok(commits)
}

/// Whether the clone lacks its older commits.
pub(crate) fn is_shallow(file: &Path) -> bool {
    let (folder, _) = git::place_of(file);
    git::text(folder, &["rev-parse", "--is-shallow-repository"])
        .is_ok_and(|answer| answer == "true")
}

fn log(file: &Path, start: &str, most: usize) -> Result<Vec<Commit>> {
    let (folder, name) = git::place_of(file);
    let count = format!("--max-count={most}");
    // The user's configuration may turn either of the first two on.
    let arguments = [
        "log",
        "--no-follow",
        "--no-show-signature",
        "--date-order",
        // A merge that kept one side would else hide that the other had changed the file too.
        "--simplify-merges",
        LOG_FORMAT,
        &count,
        start,
        "--",
        &name,
    ];

    let mut commits = Vec::new();
    for line in git::text(folder, &arguments)?.lines() {
        let fields: Vec<&str> = line.split('\0').collect();
        if let [id, short_id, date, author, subject] = fields[..] {
            commits.push(Commit {
                id: id.to_owned(),
                short_id: short_id.to_owned(),
                date: date.to_owned(),
                author: author.to_owned(),
                subject: subject.to_owned(),
                path: file.to_owned(),
                earlier_path: file.to_owned(),
            });
        }
    }
    Ok(commits)
}

fn renamed_from(commit: &Commit) -> Option<PathBuf> {
    let (folder, _) = git::place_of(&commit.path);
    let top = paths::absolute(&folder.join(git::text(folder, &["rev-parse", "--show-cdup"]).ok()?));
    let arguments = [
        "diff-tree",
        "-r",
        "-z",
        "-M",
        "--diff-filter=R",
        "--name-status",
        &commit.first_parent(),
        &commit.id,
    ];
    let listed = git::text(&top, &arguments).ok()?;

    let fields: Vec<&str> = listed.split('\0').collect();
    let (renames, _) = fields.as_chunks();
    let [_, old, _] = renames
        .iter()
        .find(|[_, _, new]| top.join(new) == commit.path)?;
    Some(top.join(old))
}
