//! What git knows: the present commit, and earlier versions of an image.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use crate::frame::decode;
use crate::paths;
use crate::problem::{Result, problem};
use crate::report::panels::Panel;

pub(crate) fn head(folder: &Path) -> Option<String> {
    let output = Command::new("git").current_dir(folder).args(["rev-parse", "HEAD"]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// `given` is an image file, or else a revision at which `tracked` is read.
pub(crate) fn file_or_revision(given: &str, tracked: &Path) -> Result<Panel> {
    if Path::new(given).exists() {
        return Ok(Panel::new(given.to_owned(), Arc::new(decode::read(Path::new(given))?)));
    }
    let tracked = paths::absolute(tracked);
    let folder = tracked.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&tracked);
    let neither = |why: &str| {
        problem!("`{given}` is neither a file nor a git revision that has {}: {}", paths::shown(&tracked), why.trim())
    };
    // With `--filters`, Git LFS gives the image instead of its pointer.
    let object = format!("{given}:./{}", paths::relative(&tracked, folder));
    let output =
        Command::new("git").current_dir(folder).args(["cat-file", "--filters", "--end-of-options", &object]).output();
    let output = output.map_err(|error| neither(&format!("cannot run git: {error}")))?;
    if !output.status.success() {
        return Err(neither(&String::from_utf8_lossy(&output.stderr)));
    }
    let name = tracked.file_name().unwrap_or_default().to_string_lossy();
    Ok(Panel::new(format!("{name} at {given}"), Arc::new(decode::decode(&output.stdout, &tracked)?)))
}
