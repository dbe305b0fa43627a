//! A picture from a bug report, as a viewer would show it.

use std::path::Path;
use std::sync::Arc;

use crate::base::problem::Result;
use crate::base::{limits, paths};
use crate::judge::panels::{Panel, PictureSource};
use crate::picture::metadata::Metadata;
use crate::picture::{Frame, decode};

pub(super) struct GivenPicture {
    source: PictureSource,
    pub metadata: Metadata,
}

impl GivenPicture {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(PictureSource {
            origin: paths::shown(path),
            path: path.to_owned(),
            bytes: paths::read(path, limits::FILE_BYTES)?,
        }))
    }

    /// `given` is a file, or a git revision of `subject`.
    pub(super) fn read_before(given: &str, subject: &Path) -> Result<Self> {
        PictureSource::file_or_revision(given, subject).map(Self::new)
    }

    fn new(source: PictureSource) -> Self {
        Self {
            metadata: Metadata::of(&source.bytes),
            source,
        }
    }

    /// Each is decoded when it is asked for, since a recording can be long.
    pub(super) fn frames(&self) -> Result<impl Iterator<Item = Result<Arc<Frame>>>> {
        let frames = decode::frames(&self.source.bytes, &self.source.path)?;
        Ok(frames.map(|frame| Ok(Arc::new(self.metadata.upright(frame?)))))
    }

    pub(super) fn panel(&self, frame: Arc<Frame>) -> Panel {
        Panel::new(self.source.origin.clone(), frame)
    }

    pub(super) fn turning_note(&self) -> Option<String> {
        if !self.metadata.is_turned() {
            return None;
        }
        Some(format!(
            "{} was turned upright, as its EXIF orientation says",
            self.source.origin
        ))
    }
}
