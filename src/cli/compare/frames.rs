//! Compares two decoded frames, and keeps the pictures of their difference up to date.

use std::path::{Path, PathBuf};

use super::report::{self, PairReport, SizeMismatch};
use super::request::PairRequest;
use crate::base::paths;
use crate::base::problem::Result;
use crate::diagnose::{self, Diagnosis, Hints};
use crate::disk::{self, FileKind};
use crate::judge::panels::{Panel, Panels};
use crate::picture::difference::Difference;
use crate::picture::{Frame, encode};
use crate::report::folder::{DIFFERENCE, TRIPTYCH};
use crate::report::marks::Marks;
use crate::report::terminal::{self, NOTE};
use crate::report::triptych;
use crate::results::Measured;

pub(super) fn compare(
    reference: Panel,
    image: Panel,
    hints: &Hints,
    request: PairRequest<'_>,
) -> Result<PairReport> {
    let PairRequest { leeway, out, .. } = request;
    let name = &image.origin;
    // Even of identical pictures, so that a tolerance which cannot be right is refused.
    let comparison = leeway
        .compare(&reference.frame, &image.frame)
        .map_err(|problem| problem.context(name))?;
    let mismatch = size_mismatch(&reference.frame, &image.frame);
    let difference = match mismatch {
        Some(mismatch) => difference_where_shared(mismatch),
        // Nothing was ignored or forgiven, so that is the whole difference.
        None if leeway.is_none() => comparison.difference,
        None => Difference::between(&image.frame, &reference.frame),
    };

    let mut report = report::describe(name, &difference, mismatch);
    if let Some(Measured::Golden(figures)) = &comparison.verdict.measured {
        report.figures.forgiven.clone_from(&figures.forgiven);
    }

    let mut diagnosis = Diagnosis::default();
    if comparison.verdict.pass {
        if let Some(out) = out {
            remove_pictures(out);
        }
        report.explain(diagnosis);
        if mismatch.is_some() || difference.tally.is_some() {
            report.excuse(name);
        }
        return Ok(report);
    }

    if let Some(printer) = request.printer {
        printer.text(&std::mem::take(&mut report.text));
    }
    if request.diagnoses {
        diagnosis =
            diagnose::pair_within(&image.frame, &reference.frame, leeway.tolerance.size, hints);
    }
    let mut triptych = None;
    if let Some(out) = out {
        triptych = Some(write_pictures(&reference, &image, &diagnosis, out)?);
    }
    report.explain(diagnosis);
    match (&comparison.verdict.measured, &comparison.verdict.detail) {
        (Some(Measured::Golden(figures)), _) => report.suggest(figures.tightest),
        // Pictures of two sizes have no figures.
        (_, Some(advice)) => report.text += &terminal::labelled(NOTE, "note", advice),
        _ => {}
    }
    if let Some(triptych) = triptych {
        report.text += &terminal::labelled(NOTE, "triptych", &paths::shown(&triptych));
    }
    Ok(report)
}

fn size_mismatch<'a>(reference: &'a Frame, image: &'a Frame) -> Option<SizeMismatch<'a>> {
    if reference.size() == image.size() {
        return None;
    }
    Some(SizeMismatch { reference, image })
}

fn difference_where_shared(mismatch: SizeMismatch<'_>) -> Difference {
    let shared = mismatch.shared();
    let reference = mismatch.reference.crop(shared);
    let image = mismatch.image.crop(shared);
    Difference::between(&image, &reference)
}

/// An earlier comparison's pictures would show a difference that is gone.
fn remove_pictures(out: &Path) {
    for name in [TRIPTYCH, DIFFERENCE] {
        drop(disk::remove(&out.join(name), FileKind::Picture, out));
    }
}

/// Returns the path of the triptych.
fn write_pictures(
    reference: &Panel,
    image: &Panel,
    diagnosis: &Diagnosis,
    out: &Path,
) -> Result<PathBuf> {
    let causes = triptych::causes("Cause", diagnosis);
    let panels = Panels {
        before: None,
        after: image.clone(),
        reference: Some(reference.clone()),
        focus: diagnosis.focus(),
        regions: diagnosis.regions(),
    };
    let triptych = triptych::draw(&panels, &image.origin, &causes);
    let difference = Marks::of(&image.frame, Some(&reference.frame), None).picture();

    let triptych_path = out.join(TRIPTYCH);
    write_picture(&triptych_path, &triptych)?;
    write_picture(&out.join(DIFFERENCE), &difference)?;
    Ok(triptych_path)
}

fn write_picture(path: &Path, picture: &Frame) -> Result<()> {
    disk::write(path, &encode::drawing_png(picture), FileKind::Picture)
}
