//! Tells another process how to open a suite.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Suite;
use crate::base::problem::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum SuiteLocator {
    Folder {
        root: PathBuf,
    },
    Bundle {
        folder: PathBuf,
        root: PathBuf,
        shader_paths: Vec<String>,
    },
}

impl SuiteLocator {
    pub(crate) fn of(suite: &Suite) -> Self {
        let root = suite.root.clone();
        match &suite.sealed {
            None => Self::Folder { root },
            Some(folder) => Self::Bundle {
                folder: folder.clone(),
                root,
                shader_paths: suite.config.shader_paths.clone(),
            },
        }
    }

    pub(crate) fn open(&self) -> Result<Suite> {
        match self {
            Self::Folder { root } => Suite::open(root),
            Self::Bundle {
                folder,
                root,
                shader_paths,
            } => Suite::in_bundle(folder, root, shader_paths.clone()),
        }
    }
}
