//! Tells another process how to open a suite.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{FrameFolder, Suite, SuiteFlags};
use crate::base::problem::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum SuiteLocator {
    Folder {
        root: PathBuf,
        flags: SuiteFlags,
        frames: Option<Box<FrameFolder>>,
    },
    Bundle {
        folder: PathBuf,
        root: PathBuf,
        shaders: ShaderFolders,
    },
}

/// All of a suite's configuration that a bundle keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ShaderFolders {
    pub shader_paths: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub shader_packages: BTreeMap<String, String>,
}

impl SuiteLocator {
    pub(crate) fn of(suite: &Suite) -> Self {
        let root = suite.root.clone();
        match &suite.sealed {
            None => Self::Folder {
                root,
                flags: suite.flags.clone(),
                frames: suite.frames.clone().map(Box::new),
            },
            Some(folder) => Self::Bundle {
                folder: folder.clone(),
                root,
                shaders: ShaderFolders {
                    shader_paths: suite.config.shader_paths.clone(),
                    shader_packages: suite.config.shader_packages.clone(),
                },
            },
        }
    }

    pub(crate) fn open(&self) -> Result<Suite> {
        match self {
            Self::Folder {
                root,
                flags,
                frames,
            } => {
                let suite = Suite::open(root)?.with_flags(flags.clone())?;
                match frames {
                    Some(frames) => suite.of_folder(FrameFolder::clone(frames)),
                    None => Ok(suite),
                }
            }
            Self::Bundle {
                folder,
                root,
                shaders,
            } => Suite::in_bundle(folder, root, shaders.clone()),
        }
    }
}
