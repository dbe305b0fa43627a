//! The flags that name a folder of frames and that of its goldens.

use std::path::PathBuf;

use clap::Args;

use crate::base::paths;
use crate::base::problem::{Problem, problem};
use crate::base::words::{shell_path, shell_word};
use crate::case::suite::{FrameFolder, Patterns};

#[derive(Args)]
pub(crate) struct FolderArgs {
    /// A folder of frames; each picture below it is a case
    #[arg(long, value_name = "DIR", requires = "goldens")]
    pub images: Option<PathBuf>,
    /// The folder of their goldens
    #[arg(long, value_name = "DIR", requires = "images")]
    pub goldens: Option<PathBuf>,
    /// Files in either that are no frames, such as '*.diff.png'; may be repeated
    #[arg(long, value_name = "PATTERN", requires = "images")]
    pub exclude: Vec<String>,
}

impl FolderArgs {
    pub(crate) fn frames(&self) -> Result<Option<FrameFolder>, Problem> {
        let Some((images, goldens)) = self.images.as_ref().zip(self.goldens.as_ref()) else {
            return Ok(None);
        };
        Ok(Some(FrameFolder {
            folder: paths::absolute(images),
            goldens: paths::absolute(goldens),
            exclude: Patterns::new(self.exclude.clone())
                .map_err(|why| problem!("--exclude: {why}"))?,
            ..FrameFolder::default()
        }))
    }

    /// As they would be typed again, each after a space.
    pub(crate) fn spelt(&self) -> String {
        let mut words = String::new();
        for (flag, folder) in [("--images", &self.images), ("--goldens", &self.goldens)] {
            if let Some(folder) = folder {
                words += &format!(" {flag} {}", shell_path(&folder.to_string_lossy()));
            }
        }
        for pattern in &self.exclude {
            words += &format!(" --exclude={}", shell_word(pattern));
        }
        words
    }
}
