//! Explains a path that leads to nothing.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::problem::{Problem, nearest, problem};

pub(super) fn missing(path: &Path) -> Problem {
    let problem = match path.metadata() {
        Err(error) if error.kind() != ErrorKind::NotFound => Problem::io("read", path, &error),
        _ => problem!("{} does not exist", paths::shown(path)),
    };

    match likely_meant(path) {
        Some(meant) => problem.help(format!("did you mean {}?", paths::shown(&meant))),
        None => problem
            .help("name a case file or a folder of them; `rendercheck init` makes a first suite"),
    }
}

/// The path beside this one whose name is nearly the same, with `.toml` or without.
fn likely_meant(path: &Path) -> Option<PathBuf> {
    let siblings = names_in(path.parent()?);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let with_extension = format!("{name}.toml");

    let near = nearest(&name, &siblings).or_else(|| nearest(&with_extension, &siblings))?;
    // A broken link is listed in its folder, though it leads to nothing.
    if near == name {
        return None;
    }
    Some(path.with_file_name(near))
}

fn names_in(folder: &Path) -> Vec<String> {
    let Ok(entries) = folder.read_dir() else {
        return Vec::new();
    };
    entries
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect()
}
