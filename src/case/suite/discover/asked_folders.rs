//! Which folders of frames a command line means, and which parts of them.

use std::path::{Path, PathBuf};

use super::AskedFolder;
use super::select::{root_around, working_root};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::{CONFIG_FILE, FrameFolder, Suite};

/// The folder of `--images`, in the suite around the working folder. `given` narrows it to some of its frames.
pub(crate) fn named_folder(mut frames: FrameFolder, given: &[PathBuf]) -> Result<AskedFolder> {
    let suite = Suite::open(&root_of_named_folder())?;

    // Naming a folder that has a renderer must not let its old frames count.
    let declared = suite.declared_folders();
    if let Some(same) = declared
        .into_iter()
        .find(|same| same.folder == frames.folder)
    {
        frames.renderer = same.renderer;
        frames.prefix = same.prefix;
        frames.exclude = frames.exclude.with(&same.exclude).map_err(Problem::new)?;
    }

    let mut parts = Vec::new();
    for path in given {
        let path = paths::absolute(path);
        if !holds(&frames, &path) {
            let shown = paths::shown(&path);
            let problem = problem!("{shown} is not in the folder of --images");
            return Err(problem.help("with --images, a PATH picks some of its frames"));
        }
        parts.push(path);
    }
    Ok(AskedFolder {
        suite: suite.of_folder(frames)?,
        parts,
    })
}

/// That of the configuration around the working folder, or else the working folder.
pub(crate) fn root_of_named_folder() -> PathBuf {
    let root = working_root();
    if root.join(CONFIG_FILE).is_file() {
        root
    } else {
        paths::absolute(Path::new("."))
    }
}

fn holds(frames: &FrameFolder, path: &Path) -> bool {
    path.starts_with(&frames.folder) || path.starts_with(&frames.goldens)
}

/// The suite of the `[[images]]` that has this path among its frames or its goldens.
pub(super) fn suite_holding(path: &Path) -> Option<Suite> {
    // The folders may lie outside their suite.
    for root in [root_around(path), working_root()] {
        // The walk reports a configuration that is broken.
        let Ok(suite) = Suite::open(&root) else {
            continue;
        };
        // The frames may be in the root itself, and the cases among them.
        if root.starts_with(path)
            || (path.starts_with(&suite.cases) && !holds_only_frames(&suite, path))
        {
            continue;
        }
        let holders = suite
            .declared_folders()
            .into_iter()
            .filter(|frames| holds(frames, path));
        if let Some(innermost) = holders.max_by_key(|frames| frames.folder.components().count()) {
            return suite.of_folder(innermost).ok();
        }
    }
    None
}

/// Whether a path among the cases is in a folder of frames that lies there too.
fn holds_only_frames(suite: &Suite, path: &Path) -> bool {
    let mut folders = suite.declared_folders().into_iter();
    !paths::has_extension(path, "toml")
        && folders.any(|frames| holds(&frames, path) && !suite.cases.starts_with(&frames.folder))
}

/// A folder is listed once, however often it is named. With no `part`, all of it is meant.
pub(super) fn add(folders: &mut Vec<AskedFolder>, suite: Suite, part: Option<&Path>) {
    let mut known = folders.iter_mut();
    let Some(asked) =
        known.find(|asked| asked.suite.golden == suite.golden && asked.suite.root == suite.root)
    else {
        let parts = part.into_iter().map(Path::to_owned).collect();
        folders.push(AskedFolder { suite, parts });
        return;
    };
    match part {
        Some(part) if !asked.parts.is_empty() => asked.parts.push(part.to_owned()),
        _ => asked.parts.clear(),
    }
}
