//! WESL's named packages, each of which is a folder.

use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;

/// In the order that WESL tries them.
const EXTENSIONS: [&str; 2] = ["wesl", "wgsl"];

/// The files that may stand for a package itself.
const TOP_MODULES: [&str; 2] = ["package", "lib"];

pub(super) struct Package {
    pub name: String,
    pub folder: PathBuf,
}

pub(super) fn all(files: &Files) -> Vec<Package> {
    let named = files.suite.shader_packages();
    named
        .map(|(name, folder)| Package { name, folder })
        .collect()
}

/// The file of a module that a case names, such as `bevy_pbr::render::pbr`.
pub(crate) fn module_file(written: &str, files: &Files) -> Result<PathBuf> {
    let parts: Vec<String> = written.split("::").map(str::to_owned).collect();
    let packages = all(files);
    match packages.iter().find(|package| package.name == parts[0]) {
        Some(package) => package.file(&parts[1..], files),
        None => Err(unknown(&parts[0], &packages)),
    }
}

fn unknown(name: &str, packages: &[Package]) -> Problem {
    if packages.is_empty() {
        return problem!("unknown package `{name}`").help(format!(
            "add `shader_packages.{name} = \"FOLDER\"` to rendercheck.toml"
        ));
    }
    Problem::unknown(
        "package",
        name,
        packages.iter().map(|package| &package.name),
    )
}

impl Package {
    /// `parts` name a module, from the top of the package.
    pub(super) fn file(&self, parts: &[String], files: &Files) -> Result<PathBuf> {
        let stems = if parts.is_empty() {
            TOP_MODULES.map(|name| self.folder.join(name)).to_vec()
        } else {
            vec![self.folder.join(parts.join("/"))]
        };

        for stem in &stems {
            for extension in EXTENSIONS {
                let path = stem.with_added_extension(extension);
                if files.exists(&path) {
                    return Ok(path);
                }
            }
        }

        let name = &self.name;
        let wanted = paths::shown(&stems[0].with_added_extension(EXTENSIONS[0]));
        let problem = problem!("the package `{name}` has no module `{}`", parts.join("::"));
        Err(problem.help(format!("looked for {wanted}")))
    }

    /// The module that a file is, from the top of the package. `None` if it is not in the package.
    pub(super) fn module_of(&self, file: &Path) -> Option<Vec<String>> {
        let inside = file.strip_prefix(&self.folder).ok()?.with_extension("");
        Some(
            inside
                .iter()
                .map(|part| part.to_string_lossy().into_owned())
                .collect(),
        )
    }
}
