//! A folder of frames as a suite: each picture is a case, and its golden has the same name elsewhere.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::config::ImagesKeys;
use super::{Patterns, Suite, resolve};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem, require};
use crate::picture::decode;
use crate::results::FolderRecord;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FrameFolder {
    pub folder: PathBuf,
    pub goldens: PathBuf,
    /// Empty, or it ends in `/`.
    pub prefix: String,
    /// What fills the folder.
    pub renderer: Option<String>,
    /// Only whoever lists the folders needs it.
    #[serde(skip)]
    pub exclude: Patterns,
}

impl FrameFolder {
    fn declared(keys: &ImagesKeys, root: &Path) -> Self {
        let prefix = match &keys.prefix {
            Some(prefix) => format!("{}/", prefix.0.trim_end_matches('/')),
            None => String::new(),
        };
        Self {
            folder: resolve(root, &keys.folder.0),
            goldens: resolve(root, &keys.goldens.0),
            prefix,
            renderer: keys.renderer.as_ref().map(|name| name.0.clone()),
            exclude: keys.exclude.clone(),
        }
    }
}

impl Suite {
    /// Those of `[[images]]`.
    pub(crate) fn declared_folders(&self) -> Vec<FrameFolder> {
        let entries = self.config.images.iter();
        entries
            .map(|keys| FrameFolder::declared(keys, &self.root))
            .collect()
    }

    /// The suite of a folder of frames, with this one's configuration and report.
    pub(crate) fn of_folder(&self, frames: FrameFolder) -> Result<Self> {
        self.check_folder(&frames)?;
        Ok(Self {
            golden: frames.goldens.clone(),
            frames: Some(frames),
            ..self.clone()
        })
    }

    /// Every picture among the goldens counts as one, and may be pruned as one.
    fn check_folder(&self, frames: &FrameFolder) -> Result<()> {
        let goldens = paths::real(&frames.goldens);
        let shown = paths::shown(&frames.goldens);
        require!(
            paths::real(&frames.folder) != goldens,
            "goldens",
            "{shown} is the folder of both the frames and their goldens, so every frame would pass"
        );

        let reports = paths::real(&self.reports);
        let holds_more =
            paths::real(&self.root).starts_with(&goldens) || reports.starts_with(&goldens);
        if holds_more || goldens.starts_with(&reports) {
            let problem =
                problem!("the goldens need a folder of their own, and {shown} is not one");
            let help =
                "it must neither hold the suite's root or its reports, nor lie among the reports";
            return Err(problem.key("goldens").help(help));
        }
        require!(
            paths::real(&frames.folder) != reports,
            "folder",
            "the frames are in the reports folder; move them, or set `folders.reports` in rendercheck.toml"
        );
        Ok(())
    }

    /// `place` is that of the entry in `[[images]]`.
    pub(super) fn check_images_entry(&self, place: usize) -> Result<()> {
        let folders = self.declared_folders();
        let frames = &folders[place];
        self.check_folder(frames)?;

        let is_prefix_a_name = paths::below(&self.root, &frames.prefix).is_some();
        require!(
            frames.prefix.is_empty() || is_prefix_a_name,
            "prefix",
            "`prefix` must be a name, such as \"webgl\""
        );
        if folders[..place]
            .iter()
            .any(|earlier| earlier.goldens == frames.goldens)
        {
            let problem = problem!("an earlier [[images]] has the same `goldens`");
            let help = "give each its own folder; back ends that share goldens take `--variant`";
            return Err(problem.key("goldens").help(help));
        }
        match &frames.renderer {
            Some(name) => self
                .check_filler(name)
                .map_err(|problem| problem.key("renderer")),
            None => Ok(()),
        }
    }

    fn check_filler(&self, name: &str) -> Result<()> {
        let declared = &self.config.renderer;
        let Some(keys) = declared.get(name) else {
            return Err(Problem::unknown("renderer", name, declared.keys()));
        };
        if keys.serve || keys.raw.is_some() || keys.output.is_some() {
            let problem = problem!("the renderer `{name}` draws one frame at a time");
            return Err(problem.help("one that fills a folder has no `serve`, `raw` or `output`"));
        }
        Ok(())
    }

    /// The name of the renderer that fills its folder of frames.
    pub(crate) fn filler(&self) -> Option<&str> {
        self.frames.as_ref()?.renderer.as_deref()
    }

    /// The scripts and the program of that renderer.
    pub(crate) fn files_of_filler(&self) -> Vec<PathBuf> {
        let Some(keys) = self
            .filler()
            .and_then(|name| self.config.renderer.get(name))
        else {
            return Vec::new();
        };
        let arguments: Vec<String> = keys.command[1..]
            .iter()
            .map(|word| word.0.clone())
            .collect();
        let files = keys.files(&self.root, &arguments);
        files.iter().map(|file| file.path().to_owned()).collect()
    }

    /// The picture that its folder has for a case now.
    pub(crate) fn frame_file(&self, case: &str) -> Option<PathBuf> {
        let frames = self.frames.as_ref()?;
        let name = case.strip_prefix(&frames.prefix)?;
        let mut files = decode::EXTENSIONS
            .iter()
            .map(|extension| frames.folder.join(format!("{name}.{extension}")));
        files.find(|file| file.is_file())
    }

    /// What a case's name has before the name of its golden.
    pub(crate) fn prefix(&self) -> &str {
        self.frames.as_ref().map_or("", |frames| &frames.prefix)
    }

    /// For a report, from which frames can be accepted without the command line that made it.
    pub(crate) fn folder_record(&self) -> Option<FolderRecord> {
        let frames = self.frames.as_ref()?;
        Some(FolderRecord {
            images: paths::relative(&frames.folder, &self.root),
            goldens: paths::relative(&frames.goldens, &self.root),
            prefix: frames.prefix.clone(),
        })
    }

    /// The suite of a folder that a report names.
    pub(crate) fn of_record(&self, record: &FolderRecord) -> Result<Self> {
        let frames = FrameFolder {
            folder: resolve(&self.root, &record.images),
            goldens: resolve(&self.root, &record.goldens),
            prefix: record.prefix.clone(),
            ..FrameFolder::default()
        };

        // A report may be anyone's, so by itself it cannot lead a bless out of the suite.
        let declared = self.declared_folders();
        let is_declared = declared.iter().any(|other| other.goldens == frames.goldens);
        if !is_declared && !self.holds_in_plain_sight(&frames.goldens) {
            let shown = paths::shown(&frames.goldens);
            let problem = problem!("only the report says that its goldens are in {shown}");
            return Err(problem.help("name the folders with --images and --goldens"));
        }
        self.of_folder(frames)
    }

    /// Whether the folders of `--images` and `--goldens` are those of a report. A run elsewhere may have had
    /// them in another place, unless the suite declares them.
    pub(crate) fn stands_for(&self, named: &FrameFolder, record: &FolderRecord) -> bool {
        self.config.images.is_empty() || named.goldens == resolve(&self.root, &record.goldens)
    }

    /// Whether a folder is below the root, and neither hidden nor behind a link.
    pub(crate) fn holds_in_plain_sight(&self, folder: &Path) -> bool {
        let Ok(below) = folder.strip_prefix(&self.root) else {
            return false;
        };
        let is_hidden = below
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."));
        !is_hidden && !folder.is_symlink() && paths::confine(folder, &self.root).is_ok()
    }
}
