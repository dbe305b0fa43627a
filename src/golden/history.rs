//! What git knows: the present commit, and earlier versions of a file.

use std::path::Path;
use std::process::Command;

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};

pub(crate) fn head(folder: &Path) -> Option<String> {
    let output = Command::new("git")
        .current_dir(folder)
        .args(["rev-parse", "HEAD"])
        .output()
        .ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The contents that a file had at a revision. The error is git's own.
pub(crate) fn bytes_at(revision: &str, tracked: &Path) -> Result<Vec<u8>> {
    let tracked = paths::absolute(tracked);
    // The file's own folder may be gone by now.
    let folder = tracked
        .ancestors()
        .skip(1)
        .find(|folder| folder.is_dir())
        .unwrap_or(&tracked);
    let object = format!("{revision}:./{}", paths::relative(&tracked, folder));
    // With `--filters`, Git LFS gives the image instead of its pointer.
    let output = Command::new("git")
        .current_dir(folder)
        .args(["cat-file", "--filters", "--end-of-options", &object])
        .output()
        .map_err(|error| problem!("cannot run git: {error}"))?;
    if !output.status.success() {
        return Err(Problem::new(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(output.stdout)
}
