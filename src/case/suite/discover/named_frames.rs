//! The frames that a path on the command line names.

use std::path::Path;

use super::missing::missing;
use super::pictures::{frame_case, goldens_of, pictures_in, vanished_case};
use super::{AskedFolder, CaseFile};
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::GoldenId;
use crate::case::suite::{FrameFolder, Suite};

/// The case of one frame: by its name, its file or its golden's file.
pub(crate) fn one_frame(suite: Suite, given: &Path) -> Result<(Suite, CaseFile)> {
    let path = paths::absolute(given);
    let mut names = vec![given.to_string_lossy().replace('\\', "/")];
    let mut found = Vec::new();
    if let Some(frames) = &suite.frames {
        names.extend(name_in_either_folder(&path, frames));
        // Either folder may be missing, where only the other is of interest.
        let drawn = pictures_in(&frames.folder, &suite, frames).unwrap_or_default();
        found.extend(drawn.into_iter().map(frame_case));
        let goldens = goldens_of(&suite, frames).unwrap_or_default();
        found.extend(
            goldens
                .into_iter()
                .map(|golden| vanished_case(golden.name, vec![golden.path], None)),
        );
    }
    match found.into_iter().find(|case| names.contains(&case.name)) {
        Some(case) => Ok((suite, case)),
        None => Err(missing(&path)),
    }
}

/// Whether the case is among the parts of its folder that were named.
pub(crate) fn is_asked_for(asked: &AskedFolder, case: &CaseFile) -> bool {
    let Some(frames) = &asked.suite.frames else {
        return false;
    };
    asked.parts.is_empty()
        || asked
            .parts
            .iter()
            .any(|part| is_in_part(case, part, frames))
}

/// A part is a frame, a golden, or a folder of either.
pub(super) fn is_in_part(case: &CaseFile, part: &Path, frames: &FrameFolder) -> bool {
    if name_in_either_folder(part, frames).is_some_and(|name| name == case.name) {
        return true;
    }
    let name = case.name.strip_prefix(&frames.prefix).unwrap_or(&case.name);
    [&frames.folder, &frames.goldens]
        .iter()
        .any(|folder| folder.join(name).starts_with(part))
}

fn name_in_either_folder(file: &Path, frames: &FrameFolder) -> Option<String> {
    let holders = [&frames.folder, &frames.goldens]
        .into_iter()
        .filter(|folder| file.starts_with(folder));
    let innermost = holders.max_by_key(|folder| folder.components().count())?;
    Some(format!(
        "{}{}",
        frames.prefix,
        GoldenId::name_of_file(file, innermost)
    ))
}
