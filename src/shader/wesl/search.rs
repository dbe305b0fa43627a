//! Finds the file that a module path means.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::packages::{self, Package};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;
use crate::case::suite;
use crate::input::source::Source;
use crate::shader::text;

const EXTENSIONS: [&str; 2] = ["wgsl", "wesl"];

/// No shader is looked for in these.
const SKIPPED_FOLDERS: [&str; 3] = ["target", "node_modules", ".git"];

pub(super) struct Search<'a> {
    files: &'a Files,
    /// The file that the draw names.
    shader: &'a Path,
    packages: Vec<Package>,
    /// By their `#define_import_path`. They are looked for when first needed.
    declared: Option<BTreeMap<String, PathBuf>>,
}

/// A module's file.
pub(super) struct Found {
    pub path: PathBuf,
    /// Why another may have been meant.
    pub doubt: Option<String>,
}

impl From<PathBuf> for Found {
    fn from(path: PathBuf) -> Self {
        Self { path, doubt: None }
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(shader: &'a Path, files: &'a Files) -> Self {
        Self {
            files,
            shader,
            packages: packages::all(files),
            declared: None,
        }
    }

    /// `module` is as the file `importer` writes it.
    pub(super) fn find(&mut self, module: &[String], importer: &Path) -> Result<Found> {
        let Some(first) = module.first() else {
            return Err(problem!("an import names a module, and an item in it"));
        };
        if first.starts_with('"') {
            let roots = self.roots(importer);
            return self
                .files
                .find(first.trim_matches('"'), importer, &roots)
                .map(Found::from);
        }

        if let Some(found) = self.in_named_package(module, importer) {
            return found.map(Found::from);
        }
        if let Some(path) = self.declared(importer).get(&module.join("::")) {
            return Ok(path.clone().into());
        }
        self.in_any_folder(module, importer)
    }

    /// `None` unless the path leads into one.
    fn in_named_package(&self, module: &[String], importer: &Path) -> Option<Result<PathBuf>> {
        if let Some(package) = self
            .packages
            .iter()
            .find(|package| package.name == module[0])
        {
            return Some(package.file(&module[1..], self.files));
        }

        // One package may lie inside the folder of another.
        let holders = self
            .packages
            .iter()
            .filter_map(|package| Some((package, package.module_of(importer)?)));
        let (package, own_module) = holders.min_by_key(|(_, own_module)| own_module.len())?;

        if module[0] == "package" {
            return Some(package.file(&module[1..], self.files));
        }
        let steps_up = module.iter().take_while(|part| *part == "super").count();
        if steps_up == 0 {
            return None;
        }
        let Some(kept) = own_module.len().checked_sub(steps_up) else {
            return Some(Err(problem!(
                "`super` leads out of the package `{}`",
                package.name
            )));
        };
        Some(package.file(
            &[&own_module[..kept], &module[steps_up..]].concat(),
            self.files,
        ))
    }

    /// With no package named, any folder of shaders may be one. Those that hold the importer come first.
    fn in_any_folder(&self, module: &[String], importer: &Path) -> Result<Found> {
        let is_own = matches!(module[0].as_str(), "package" | "super");
        // The first `super` leaves the file for its folder, where the search starts anyway.
        let parts = module.iter().skip(usize::from(is_own));
        let parts: Vec<&str> = parts
            .map(|part| if part == "super" { ".." } else { part })
            .collect();

        let mut roots = self.roots(importer);
        roots.insert(1, self.files.suite.root.clone());
        if is_own {
            roots.sort_by_key(|root| !importer.starts_with(root));
        }

        let mut candidates = Vec::new();
        for root in &roots {
            let named = EXTENSIONS
                .map(|extension| suite::resolve(root, &format!("{}.{extension}", parts.join("/"))));
            if let Some(path) = named.into_iter().find(|path| self.files.exists(path))
                && !candidates.iter().any(|(_, known)| *known == path)
            {
                candidates.push((root, path));
            }
        }

        let name = module.join("::");
        let Some((root, path)) = candidates.first() else {
            return Err(problem!("cannot find the module `{name}`").help(
                "name its package in `shader_packages`, or add its folder to `shader_paths`, in rendercheck.toml",
            ));
        };

        let is_foreign = !importer.starts_with(root) && self.is_in_shader_paths(importer);
        let own_count = candidates
            .iter()
            .filter(|(root, _)| importer.starts_with(root))
            .count();
        let is_one_of_several = module[0] == "package" && candidates.len() > 1 && own_count != 1;
        let mut doubt = None;
        if is_own && (is_foreign || is_one_of_several) {
            doubt = Some(format!(
                "`{name}` in {} was taken to be {}; name its package in `shader_packages` to be sure",
                paths::shown(importer),
                paths::shown(path)
            ));
        }
        Ok(Found {
            path: path.clone(),
            doubt,
        })
    }

    /// `shaders/` is the last of the folders, and its files may well take the others for their own package.
    fn is_in_shader_paths(&self, file: &Path) -> bool {
        let folders = self.files.suite.shader_folders();
        folders
            .iter()
            .rev()
            .skip(1)
            .any(|folder| file.starts_with(folder))
    }

    /// The folders in which modules are looked for.
    fn roots(&self, importer: &Path) -> Vec<PathBuf> {
        let mut roots = Vec::new();
        for file in [importer, self.shader] {
            roots.push(file.parent().unwrap_or(file).to_owned());
        }
        roots.extend(self.files.suite.shader_folders());

        let mut above = self.shader.ancestors();
        roots.extend(
            above
                .find(|folder| folder.ends_with("assets"))
                .map(Path::to_owned),
        );
        roots
    }

    fn declared(&mut self, importer: &Path) -> &BTreeMap<String, PathBuf> {
        let roots = self.roots(importer);
        self.declared
            .get_or_insert_with(|| declared_below(&roots, self.files))
    }
}

fn declared_below(roots: &[PathBuf], files: &Files) -> BTreeMap<String, PathBuf> {
    let mut declared = BTreeMap::new();
    for root in roots
        .iter()
        .filter(|root| files.check_readable(root).is_ok())
    {
        let entries = WalkDir::new(root).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(is_searched).flatten() {
            if let Some(name) = import_path_in(entry.path()) {
                declared.entry(name).or_insert_with(|| entry.into_path());
            }
        }
    }
    declared
}

fn is_searched(entry: &DirEntry) -> bool {
    entry.depth() == 0
        || !SKIPPED_FOLDERS
            .iter()
            .any(|name| entry.file_name() == *name)
}

fn import_path_in(file: &Path) -> Option<String> {
    if !paths::has_extension(file, "wgsl") {
        return None;
    }
    let source = Source::read(file).ok()?;
    let mut directives = source.text.lines().map(text::directive);
    let (_, rest) = directives.find(|(word, _)| *word == "define_import_path")?;
    rest.split_whitespace().next().map(str::to_owned)
}
