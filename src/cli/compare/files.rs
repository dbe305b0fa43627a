//! Compares two image files, in the cheapest way that suits them.

use std::path::Path;
use std::sync::Arc;

use super::report::{self, PairReport};
use super::request::PairRequest;
use super::{animations, frames};
use crate::base::problem::Result;
use crate::base::{limits, paths};
use crate::diagnose::Hints;
use crate::judge::panels::Panel;
use crate::picture::decode;
use crate::picture::metadata::Metadata;
use crate::picture::stream::{self, OnDifference};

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

pub(super) fn compare(
    reference: &Path,
    image: &Path,
    request: PairRequest<'_>,
) -> Result<PairReport> {
    let leeway = request.leeway;
    // The pictures of a difference, and a tolerance, need both frames whole.
    if request.out.is_none()
        && leeway.is_none()
        && let Some(report) = compare_streamed(reference, image, request)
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
        return animations::compare(&reference, &image, &hints, request);
    }

    let (reference, image) = rayon::join(|| reference.decode(), || image.decode());
    frames::compare(reference?, image?, &hints, request)
}

/// Row by row. `None` if the files cannot be read so, or if they differ and that is to be diagnosed.
fn compare_streamed(
    reference: &Path,
    image: &Path,
    request: PairRequest<'_>,
) -> Option<PairReport> {
    let on_difference = if request.diagnoses {
        OnDifference::GiveUp
    } else {
        OnDifference::Count
    };
    let streamed = stream::compare(reference, image, on_difference)?;
    let mut report = report::describe(&paths::shown(image), &streamed.difference, None);
    report.suggest(streamed.difference.tightest_tolerance(streamed.size.area()));
    Some(report)
}
