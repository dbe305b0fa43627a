//! The repository around a suite, which bounds what its cases may read.

use std::path::{Path, PathBuf};

use super::{Suite, resolve};
use crate::base::paths;

/// The top folder of a repository holds one of these.
const REPOSITORY_MARKERS: [&str; 4] = [".git", ".hg", ".svn", ".jj"];

impl Suite {
    fn repository(&self) -> Option<&Path> {
        self.root.ancestors().find(|above| is_repository(above))
    }

    /// Tells it from the other suites of its repository, in any checkout.
    pub(crate) fn place_in_repository(&self) -> Option<String> {
        let place = paths::relative(&self.root, self.repository()?);
        Some(format!("./{place}"))
    }

    /// The repository and the configured paths, or else the bundle, with links resolved.
    pub(crate) fn readable_folders(&self) -> Vec<PathBuf> {
        let folders = match &self.sealed {
            Some(bundle) => vec![bundle.clone()],
            None => self.own_and_configured_folders(),
        };
        folders
            .iter()
            .filter_map(|folder| dunce::canonicalize(folder).ok())
            .collect()
    }

    fn own_and_configured_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.root.clone()];
        if let Some(repository) = self.repository() {
            folders.push(repository.to_owned());
        }

        let config = &self.config;
        let shaders = config
            .shader_paths
            .iter()
            .chain(config.shader_packages.values());
        for written in config.read_paths.iter().chain(shaders) {
            folders.push(resolve(&self.root, written));
        }
        if let Some(written) = &config.folders.cases {
            folders.push(resolve(&self.root, written));
        }
        if let Some(frames) = &self.frames {
            folders.extend([frames.folder.clone(), frames.goldens.clone()]);
        }
        folders
    }
}

fn is_repository(folder: &Path) -> bool {
    REPOSITORY_MARKERS
        .iter()
        .any(|marker| folder.join(marker).exists())
}
