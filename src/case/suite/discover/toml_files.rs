//! Lists the TOML files below a folder, whatever they are for.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::paths;

/// Leaves out hidden folders and those of build tools, and passes over what cannot be read.
pub(crate) fn toml_files(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    WalkDir::new(top)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| !is_folder_of_a_tool(entry))
        .flatten()
        .map(DirEntry::into_path)
        .filter(|path| paths::has_extension(path, "toml"))
}

fn is_folder_of_a_tool(entry: &DirEntry) -> bool {
    // The top folder was asked for, whatever its name.
    if entry.depth() == 0 || !entry.file_type().is_dir() {
        return false;
    }

    let name = entry.file_name().to_string_lossy();
    if name.starts_with('.') || name == "node_modules" {
        return true;
    }
    // Cargo marks its `target` folder so, as other tools do their caches.
    entry.path().join("CACHEDIR.TAG").exists()
}
