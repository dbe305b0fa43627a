//! The files that a renderer is made of, as far as its command shows.

use std::path::{Path, PathBuf};

use super::config::CommandKeys;
use super::resolve;
use crate::base::paths;

/// An argument that names any other file may be a log or an output, which changes with every run.
const SCRIPT_EXTENSIONS: [&str; 27] = [
    "bash", "bat", "cjs", "cmd", "dart", "gd", "go", "htm", "html", "java", "jl", "js", "jsx",
    "kts", "lua", "mjs", "mts", "php", "pl", "ps1", "py", "qml", "r", "rb", "sh", "ts", "tsx",
];

const SHEBANG: &[u8] = b"#!";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum RendererFile {
    /// A script, or one of `inputs`. It is the same in every checkout.
    Source(PathBuf),
    /// A compiled program. Two builds of one commit may differ, so it is only watched.
    Built(PathBuf),
}

impl RendererFile {
    pub(crate) fn path(&self) -> &Path {
        match self {
            Self::Source(path) | Self::Built(path) => path,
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
            let program = paths::absolute(&program);
            files.push(if is_script(&program) {
                RendererFile::Source(program)
            } else {
                RendererFile::Built(program)
            });
        }

        for argument in arguments {
            let value = argument.split_once('=').map(|(_, value)| value);
            let named = [argument.as_str()]
                .into_iter()
                .chain(value)
                .map(|word| resolve(root, word));
            files.extend(
                named
                    .filter(|path| is_script(path))
                    .map(RendererFile::Source),
            );
        }
        for written in &self.inputs {
            files.push(RendererFile::Source(resolve(root, &written.0)));
        }
        files
    }
}

fn is_script(path: &Path) -> bool {
    let Some(head) = paths::read_head(path, SHEBANG.len() as u64) else {
        return false;
    };
    head == SHEBANG || paths::has_any_extension(path, &SCRIPT_EXTENSIONS)
}
