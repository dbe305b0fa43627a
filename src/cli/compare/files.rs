//! Compares two image files, in the cheapest way that suits them.

use std::path::Path;
use std::sync::Arc;

use super::leeway::Leeway;
use super::report::{self, PairReport};
use super::{animations, frames};
use crate::base::problem::Result;
use crate::base::{limits, paths};
use crate::diagnose::{self, Diagnosis, Hints};
use crate::judge::panels::Panel;
use crate::picture::metadata::Metadata;
use crate::picture::{decode, stream};

/// A file that is read, and not yet decoded.
pub(super) struct EncodedImage<'a> {
    pub path: &'a Path,
    pub bytes: Vec<u8>,
}

impl<'a> EncodedImage<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        let bytes = paths::read(path, limits::FILE_BYTES)?;
        Ok(Self { path, bytes })
    }

    fn may_be_animated(&self) -> bool {
        decode::may_be_animated(&self.bytes, self.path)
    }

    fn decode(&self) -> Result<Panel> {
        let frame = decode::decode(&self.bytes, self.path)?;
        Ok(Panel::new(paths::shown(self.path), Arc::new(frame)))
    }
}

/// `out` is the folder for the pictures of a difference.
pub(super) fn compare(
    reference: &Path,
    image: &Path,
    leeway: &Leeway,
    out: Option<&Path>,
) -> Result<PairReport> {
    // Those pictures, and a tolerance, need both frames whole.
    if out.is_none()
        && leeway.is_none()
        && let Some(report) = compare_streamed(reference, image)
    {
        return Ok(report);
    }

    let reference = EncodedImage::read(reference)?;
    let image = EncodedImage::read(image)?;
    let mut hints = Hints {
        ignored: leeway
            .tolerance
            .ignore
            .iter()
            .map(|&area| area.into())
            .collect(),
        structural: leeway.is_structural(),
        ..Hints::default()
    };
    hints.add_metadata([&reference, &image].map(|file| Metadata::of(&file.bytes)));
    if reference.may_be_animated() || image.may_be_animated() {
        return animations::compare(&reference, &image, &hints, leeway, out);
    }

    let (reference, image) = rayon::join(|| reference.decode(), || image.decode());
    frames::compare(reference?, image?, &hints, leeway, out)
}

/// Row by row. `None` if the files cannot be read so, or if explaining takes the whole frames.
fn compare_streamed(reference: &Path, image: &Path) -> Option<PairReport> {
    let streamed = stream::compare(reference, image)?;
    let diagnosis = match &streamed.excerpt {
        Some(excerpt) => diagnose::excerpt(excerpt)?,
        None => Diagnosis::default(),
    };
    let name = paths::shown(image);
    let mut report = report::describe(&name, &streamed.difference, None, diagnosis);
    report.suggest(streamed.difference.tightest_tolerance(streamed.size.area()));
    Some(report)
}
