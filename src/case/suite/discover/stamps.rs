//! Tells the frames that a renderer has just written from those of an earlier run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::pictures::pictures_in;
use crate::base::stamp::FileStamp;
use crate::case::suite::Suite;

/// The frames as they were before a renderer ran. One that is still so is left from an earlier run.
#[derive(Clone, Default)]
pub(crate) struct FrameStamps(HashMap<PathBuf, FileStamp>);

impl FrameStamps {
    pub(crate) fn take(suite: &Suite) -> Self {
        let mut stamps = HashMap::new();
        let listed = suite
            .frames
            .as_ref()
            .and_then(|frames| pictures_in(&frames.folder, suite, frames).ok());
        for picture in listed.into_iter().flatten() {
            if let Some(stamp) = FileStamp::of(&picture.path) {
                stamps.insert(picture.path, stamp);
            }
        }
        Self(stamps)
    }

    pub(super) fn is_unchanged(&self, frame: &Path) -> bool {
        let before = self.0.get(frame);
        before.is_some() && before == FileStamp::of(frame).as_ref()
    }
}
