//! Adds to a diagnosis which pass went wrong, and whether it was by a NaN.

use super::candidates::Against;
use crate::base::problem::Result;
use crate::diagnose::Diagnosis;
use crate::judge::not_finite::NotFinite;
use crate::judge::{CaseFrame, FrameSource, goldens, target_changes, targets};
use crate::picture::Frame;
use crate::picture::difference::{Difference, exceeds};
use crate::results::TargetRecord;
use crate::scene::{Scene, TargetId};

/// The case has failed already, so a probe that cannot be drawn only costs its note.
pub(super) fn explain(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    against: Option<&Against>,
    diagnosis: &mut Diagnosis,
) {
    let Some(scene) = shown.drawn_scene() else {
        return;
    };
    if let Some(against) = against
        && let Err(problem) =
            blame_not_finite(frames, scene, &shown.frame, &against.panel.frame, diagnosis)
    {
        diagnosis
            .notes
            .push(format!("not searched for NaN: {}", problem.message));
    }
    if let Err(problem) = name_first_target(frames, shown, scene, against, diagnosis) {
        diagnosis.notes.push(format!(
            "the targets were not compared: {}",
            problem.message
        ));
    }
}

/// Only where the frame is wrong, since the other picture may have had them too.
fn blame_not_finite(
    frames: &mut FrameSource<'_>,
    scene: &Scene,
    frame: &Frame,
    other: &Frame,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    // With built-in shading of 8-bit pictures, nothing can make one.
    if !scene.is_beyond_reference() || frame.size() != other.size() {
        return Ok(());
    }
    let Some(differing) = Difference::between(frame, other).tally else {
        return Ok(());
    };
    let read = &mut |scene: &Scene, stored| frames.read_one(scene, stored);
    let Some(found) = NotFinite::find(scene, TargetId::Frame.into(), differing.bounds, read)?
    else {
        return Ok(());
    };

    let wrong = found
        .pixels
        .iter()
        .filter(|&&pixel| exceeds(frame, other, pixel, 0));
    let share = wrong.count() as f64 / differing.count as f64;
    let mut finding = found.finding();
    finding.explained = share;
    if share == 1.0 {
        diagnosis.findings = vec![finding];
    } else if share > 0.0 {
        diagnosis.add_measured([finding].into_iter());
    }
    Ok(())
}

fn name_first_target(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    scene: &Scene,
    against: Option<&Against>,
    diagnosis: &mut Diagnosis,
) -> Result<()> {
    if scene.written().is_empty() {
        return Ok(());
    }
    let (earlier, then) = match against.and_then(|against| against.drawn_from.as_ref()) {
        Some((other, called)) => (targets::records(frames, other)?, *called),
        None => match blessed_records(frames, shown, diagnosis) {
            Some(records) => (records, "at the bless"),
            None => return Ok(()),
        },
    };

    let changes = target_changes::between(scene, &targets::records(frames, scene)?, &earlier, then);
    for finding in &mut diagnosis.findings {
        finding.target.clone_from(&changes.first);
    }
    diagnosis.notes.push(changes.note);
    Ok(())
}

/// Where a golden exists but has none that can be used, a note says why.
fn blessed_records(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    diagnosis: &mut Diagnosis,
) -> Option<Vec<TargetRecord>> {
    // A sweep's point was never blessed.
    if shown.is_sweep_point(frames.case) {
        return None;
    }
    let golden = goldens::golden_of(frames, shown);
    let sidecar = golden.sidecar_of(&golden.read().ok()??).ok()?;

    let why = if sidecar.targets.is_empty() {
        "the golden has no record of the targets".to_owned()
    } else if !sidecar.is_of(&frames.adapter_info()?) {
        format!(
            "the targets were recorded on {} ({})",
            sidecar.adapter, sidecar.driver
        )
    } else {
        return Some(sidecar.targets);
    };
    diagnosis.notes.push(format!(
        "{why}, so it is not known which of them differs first"
    ));
    None
}
