//! Asks git, if it is installed and the folder is in a repository.

use std::path::Path;
use std::process::Command;

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};

/// What it prints. The error is git's own.
pub(super) fn bytes(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let output = Command::new("git")
        .current_dir(folder)
        // A golden's name may hold `*` or `[`.
        .arg("--literal-pathspecs")
        .args(arguments)
        .output()
        .map_err(|error| problem!("cannot run git: {error}"))?;
    if !output.status.success() {
        return Err(Problem::new(String::from_utf8_lossy(&output.stderr).trim()));
    }
    Ok(output.stdout)
}

pub(super) fn text(folder: &Path, arguments: &[&str]) -> Result<String> {
    let printed = bytes(folder, arguments)?;
    Ok(String::from_utf8_lossy(&printed).trim_end().to_owned())
}

/// A folder to ask in, and the file's path from there. The file's own folder may be gone by now.
pub(super) fn place_of(file: &Path) -> (&Path, String) {
    let mut above = file.ancestors().skip(1);
    let folder = above.find(|folder| folder.is_dir()).unwrap_or(file);
    (folder, paths::relative(file, folder))
}
