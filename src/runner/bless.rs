//! Offers a case's new and changed frames as its goldens.

use super::goldens::GoldenShot;
use super::stage::Stage;
use super::{judge, tasks};
use crate::case::Case;
use crate::frame::Frame;
use crate::golden::Mode;
use crate::golden::accept::{self, Change, Offer, Refusal, Terms};
use crate::golden::blessed_case::{self, Likeness};
use crate::golden::sidecar::Sidecar;
use crate::outcome::{Outcome, Status};
use crate::problem::{Problem, Result};

pub(super) fn bless(stage: &mut Stage<'_>, outcome: &mut Outcome, terms: &Terms) -> Result<()> {
    let case = stage.case;
    let judgement = judge::judge(stage, outcome)?;
    let adapter = stage.adapter_info();
    let mut offers = Vec::new();
    for shot in &judgement.written.goldens {
        let Some(change) = change(case, shot) else { continue };
        let mut sidecar = Sidecar::new(case, &shot.frame, shot.scene.as_ref(), adapter.as_ref(), &outcome.checks);
        if let (Change::Sidecar(_), Some(picture)) = (&change, shot.picture()) {
            sidecar.pixels = picture.digest();
            sidecar.reason = shot.golden.sidecar_of(picture).ok().and_then(|old| old.reason);
        }
        offers.push(Offer { golden: shot.golden.clone(), frame: shot.frame.clone(), sidecar, change });
    }
    match accept::accept(case.suite(), outcome, &offers, terms) {
        Ok(blessed) => {
            outcome.blessed = blessed;
            warn_of_doubtful(case, &offers, outcome);
            outcome.status = Status::Pass;
        }
        Err(Refusal::Error(problem)) => return Err(problem),
        Err(Refusal::Overridden) => {
            outcome.warnings.push(Problem::from(Refusal::Overridden).message);
            return tasks::report_failure(stage, &judgement, outcome);
        }
        Err(refusal) if !offers.is_empty() => {
            outcome.warnings.push(Problem::from(refusal).message);
            if !outcome.fails_assertions() {
                // The golden's check is all that there is to say why the case is red.
                return Ok(());
            }
        }
        Err(_) => {}
    }
    outcome.checks.retain(|check| check.kind != "golden");
    Ok(())
}

/// `None` if the golden and its sidecar are right as they are.
fn change(case: &Case, shot: &GoldenShot<'_>) -> Option<Change> {
    let verdict = &shot.check.verdict;
    match &shot.accepted {
        Err(problem) => Some(Change::Unreadable(problem.clone())),
        Ok(None) => Some(Change::New),
        Ok(Some(_)) if !verdict.pass => {
            Some(Change::Changed(verdict.message.replace("differs from the golden", "changed")))
        }
        Ok(Some(picture)) => outdated_record(case, shot, picture),
    }
}

/// The frame passes, but the sidecar may be of another picture or another scene.
fn outdated_record(case: &Case, shot: &GoldenShot<'_>, picture: &Frame) -> Option<Change> {
    let is_same_picture = *picture == *shot.frame;
    let portable = shot.scene.as_ref().filter(|scene| case.golden_mode() == Mode::Portable && !scene.has_own_shader());
    let sidecar = shot.golden.sidecar_of(picture);
    let is_same_scene = |sidecar: &Sidecar| {
        portable.is_none_or(|scene| {
            matches!(blessed_case::compare_scenes(sidecar, case, shot.number, scene), Ok(Likeness::Same))
        })
    };
    match sidecar {
        Ok(sidecar) if is_same_scene(&sidecar) => None,
        // A sidecar must not pair the old picture with the new scene.
        _ if portable.is_some() && !is_same_picture => Some(Change::Changed("changed, too little to fail".to_owned())),
        Ok(_) => Some(Change::Sidecar("the same frame, of a changed scene")),
        Err(_) if shot.golden.sidecar_damage(&shot.golden.sidecar_text()).is_some() => {
            Some(Change::Sidecar("repaired"))
        }
        Err(_) if is_same_picture => Some(Change::Sidecar("recorded")),
        Err(_) => None,
    }
}

fn warn_of_doubtful(case: &Case, offers: &[Offer<'_>], outcome: &mut Outcome) {
    let mut frames =
        offers.iter().filter(|offer| !matches!(offer.change, Change::Sidecar(_))).map(|offer| &offer.frame).peekable();
    if frames.peek().is_some() && outcome.fails_assertions() {
        outcome.warnings.push("blessed by force, although its checks fail".to_owned());
    }
    let has_draws = !case.root.tables("draw").unwrap_or_default().is_empty();
    if has_draws && frames.any(|frame| frame.is_blank()) {
        outcome.warnings.push("the blessed frame is all one colour".to_owned());
    }
}
