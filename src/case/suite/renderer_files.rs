//! The files that a renderer is made of, as far as its command shows.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::config::CommandKeys;
use super::resolve;
use crate::base::paths;

/// An argument that names any other file may be a log or an output, which changes with every run.
const SCRIPT_EXTENSIONS: [&str; 27] = [
    "bash", "bat", "cjs", "cmd", "dart", "gd", "go", "htm", "html", "java", "jl", "js", "jsx",
    "kts", "lua", "mjs", "mts", "php", "pl", "ps1", "py", "qml", "r", "rb", "sh", "ts", "tsx",
];

const TOOL_FOLDERS: [&str; 2] = ["__pycache__", "node_modules"];

const SHEBANG: &[u8] = b"#!";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RendererFile {
    /// A script, or one of `inputs`. It is the same in every checkout.
    Source(PathBuf),
    /// A script that is missing for now, or a compiled program, of which two builds of one commit may differ.
    Watched(PathBuf),
}

impl RendererFile {
    fn at(path: PathBuf) -> Self {
        if is_script(&path) {
            Self::Source(path)
        } else {
            Self::Watched(path)
        }
    }

    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Source(path) | Self::Watched(path) => path,
        }
    }
}

impl CommandKeys {
    /// The path of the program, unless it is one to be looked up by its name.
    pub(crate) fn program_path(&self, root: &Path) -> Option<PathBuf> {
        let program = &self.command[0].0;
        if program.contains(['/', '\\']) {
            Some(root.join(program.replace('\\', "/")))
        } else {
            None
        }
    }

    /// `arguments` are those after the program, filled in.
    pub(crate) fn files(&self, root: &Path, arguments: &[String]) -> Vec<RendererFile> {
        let mut files = Vec::new();
        if let Some(program) = self.program_path(root) {
            files.push(RendererFile::at(paths::absolute(&program)));
        }

        for argument in arguments {
            let value = argument.split_once('=').map(|(_, value)| value);
            for word in [argument.as_str()].into_iter().chain(value) {
                let path = resolve(root, word);
                if has_script_extension(&path) || is_script(&path) {
                    files.push(RendererFile::at(path));
                }
            }
        }
        for written in &self.inputs {
            files.extend(files_below(&resolve(root, &written.0)).map(RendererFile::Source));
        }
        files
    }
}

fn has_script_extension(path: &Path) -> bool {
    paths::has_any_extension(path, &SCRIPT_EXTENSIONS)
}

fn is_script(path: &Path) -> bool {
    let head = paths::read_head(path, SHEBANG.len() as u64);
    head.is_some_and(|head| head == SHEBANG || has_script_extension(path))
}

/// A file is the only one below itself. What tools keep in a folder of sources is left out.
fn files_below(top: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(top).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || TOOL_FOLDERS.contains(&&*name))
    });
    walk.flatten()
        .map(DirEntry::into_path)
        .filter(|path| path.is_file())
}
