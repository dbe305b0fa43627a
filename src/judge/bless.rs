//! Offers a case's new and changed frames as its goldens.

use super::not_finite::NotFinite;
use super::{Destination, GoldenCheck, Judge, Judgement, goldens};
use crate::base::problem::{Problem, Result};
use crate::case::Case;
use crate::golden::accept::{self, GoldenChange, Offer, Refusal, SidecarReason, Terms};
use crate::golden::blessed_case::{self, Likeness};
use crate::golden::renames::Newcomer;
use crate::picture::Frame;
use crate::results::{AdapterInfo, CaseResult, Check, Status};

pub(crate) enum Blessing {
    /// With the goldens that are new.
    Accepted(Vec<Newcomer>),
    /// The result says why.
    Refused,
    /// It was not the case as written, so the judgement stands as that of a run.
    Overridden,
}

pub(crate) fn bless(
    judge: &mut Judge<'_>,
    judgement: &Judgement<'_>,
    terms: &Terms,
    result: &mut CaseResult,
) -> Result<Blessing> {
    let case = judge.case;
    let adapter = judge.frames.adapter_info();
    let mut offers = Vec::new();
    for golden in &judgement.written.goldens {
        offers.extend(offer(case, golden, adapter.as_ref(), &result.checks));
    }
    match accept::accept(case.suite(), result, &offers, terms) {
        Ok(accepted) => {
            result.blessed = accepted.blessed;
            warn_of_doubtful(case, &offers, result);
            if !offers.is_empty() {
                warn_of_not_finite(judge, judgement, result);
            }
            result.status = Status::Pass;
            result.drop_golden_checks();
            Ok(Blessing::Accepted(accepted.newcomers))
        }
        Err(Refusal::Error(problem)) => Err(problem),
        Err(Refusal::Overridden) => {
            result
                .warnings
                .push(Problem::from(Refusal::Overridden).message);
            Ok(Blessing::Overridden)
        }
        Err(refusal) => {
            if !offers.is_empty() {
                result.warnings.push(Problem::from(refusal).message);
            }
            // Otherwise the golden's check is all that there is to say why the case is red.
            if offers.is_empty() || result.fails_assertions() {
                result.drop_golden_checks();
            }
            Ok(Blessing::Refused)
        }
    }
}

/// `None` if the golden and its sidecar are right as they are.
fn offer<'a>(
    case: &Case,
    checked: &GoldenCheck<'a>,
    adapter: Option<&AdapterInfo>,
    checks: &[Check],
) -> Option<Offer<'a>> {
    let (golden, change) = match &checked.destination {
        Destination::Same => (&checked.golden, change_of(case, checked, adapter)?),
        Destination::Plain => (&checked.golden, GoldenChange::Removed),
        Destination::NewVariant(variant) if checked.check.failed() => (variant, GoldenChange::New),
        Destination::NewVariant(_) => return None,
    };
    let mut sidecar = checked.sidecar(case, adapter, checks);
    // The old picture stays, so the sidecar must still be of that one.
    if let GoldenChange::Sidecar(_) = change
        && let Some(picture) = checked.picture()
    {
        sidecar.pixels = picture.digest();
        sidecar.reason = checked
            .golden
            .sidecar_of(&picture)
            .ok()
            .and_then(|old| old.reason);
    }
    Some(Offer {
        golden: golden.clone(),
        frame: checked.frame.clone(),
        sidecar,
        change,
    })
}

fn change_of(
    case: &Case,
    checked: &GoldenCheck<'_>,
    adapter: Option<&AdapterInfo>,
) -> Option<GoldenChange> {
    match (&checked.accepted, &checked.change) {
        (Err(problem), _) => Some(GoldenChange::Unreadable(problem.clone())),
        (Ok(None), _) => Some(GoldenChange::New),
        (Ok(Some(_)), Some(words)) => Some(GoldenChange::Changed(words.clone())),
        (Ok(Some(picture)), None) if checked.golden.has_sidecar() => {
            let picture = picture.get();
            outdated_record(case, checked, &picture)
                .or_else(|| outdated_targets(checked, &picture, adapter?))
        }
        (Ok(Some(_)), None) => None,
    }
}

/// The frame passes, but the sidecar may be of another picture or another scene.
fn outdated_record(
    case: &Case,
    checked: &GoldenCheck<'_>,
    picture: &Frame,
) -> Option<GoldenChange> {
    let golden = &checked.golden;
    let is_same_picture = *picture == *checked.frame.get();
    let portable_scene = goldens::rules(case, checked.scene.as_ref()).portable_scene();

    let sidecar = golden.sidecar_of(picture);
    if let Ok(sidecar) = &sidecar {
        // Or a later failure would blame a file that had changed before this bless.
        if is_same_picture && case.root.get("renderer").is_some() && sidecar.has_other_files(case) {
            return Some(GoldenChange::Sidecar(SidecarReason::RendererChanged));
        }
        let likeness = blessed_case::compare_scenes(sidecar, case, checked.number, portable_scene?);
        if matches!(likeness, Ok(Likeness::Same)) {
            return None;
        }
    }
    // A sidecar must not pair the old picture with the new scene.
    if portable_scene.is_some() && !is_same_picture {
        return Some(GoldenChange::Changed(
            "changed, too little to fail".to_owned(),
        ));
    }
    if sidecar.is_ok() {
        return Some(GoldenChange::Sidecar(SidecarReason::SceneChanged));
    }
    if golden.sidecar_damage(&golden.sidecar_text()).is_some() {
        return Some(GoldenChange::Sidecar(SidecarReason::Damaged));
    }
    if is_same_picture {
        Some(GoldenChange::Sidecar(SidecarReason::Unrecorded))
    } else {
        None
    }
}

/// Or a later failure would name a target that had changed before this bless.
fn outdated_targets(
    checked: &GoldenCheck<'_>,
    picture: &Frame,
    adapter: &AdapterInfo,
) -> Option<GoldenChange> {
    let sidecar = checked.golden.sidecar_of(picture).ok()?;
    let is_outdated =
        sidecar.is_of(adapter) && !sidecar.targets.is_empty() && sidecar.targets != checked.targets;
    is_outdated.then_some(GoldenChange::Sidecar(SidecarReason::SceneChanged))
}

/// Most formats store one as an ordinary number, so the picture alone would not show it.
fn warn_of_not_finite(judge: &mut Judge<'_>, judgement: &Judgement<'_>, result: &mut CaseResult) {
    let goldens = judgement.written.goldens.iter();
    for scene in goldens.filter_map(|golden| golden.scene.as_ref()) {
        let found = match NotFinite::everywhere(scene, &mut |scene, stored| {
            judge.frames.read_one(scene, stored)
        }) {
            Ok(found) => found,
            Err(problem) => {
                return result
                    .warnings
                    .push(format!("not searched for NaN: {}", problem.message));
            }
        };
        for (place, not_finite) in &found {
            result.warnings.push(format!(
                "{place} has {}; another driver may draw that otherwise, and `kind = \"finite\"` would catch it",
                not_finite.in_words()
            ));
        }
        // The later frames of a sequence would say the same.
        if !found.is_empty() {
            return;
        }
    }
}

fn warn_of_doubtful(case: &Case, offers: &[Offer<'_>], result: &mut CaseResult) {
    let pictures: Vec<&Offer<'_>> = offers
        .iter()
        .filter(|offer| {
            !matches!(
                offer.change,
                GoldenChange::Sidecar(_) | GoldenChange::Removed
            )
        })
        .collect();
    if !pictures.is_empty() && result.fails_assertions() {
        result
            .warnings
            .push("blessed by force, although its checks fail".to_owned());
    }
    let has_draws = !case.root.tables("draw").unwrap_or_default().is_empty();
    if has_draws && pictures.iter().any(|offer| offer.frame.get().is_blank()) {
        result
            .warnings
            .push("the blessed frame is all one colour".to_owned());
    }
}
