//! Puts a case's `[bug]` back, and demands that some assertion breaks.

use std::ops::ControlFlow;

use super::{Judge, playback, stream, sweep};
use crate::base::problem::Result;
use crate::case::sweep::swept_names;
use crate::results::{Check, CheckKind, Verdict};

/// The first assertion that broke.
struct Breakage {
    kind: CheckKind,
    /// The sweep point and frame; empty if the case has but one picture.
    place: String,
}

pub(super) fn check(judge: &mut Judge<'_>) -> Result<Check> {
    let case = judge.case;
    let bug = case.bug_text();
    if let Some(Breakage { kind, place }) = first_breakage(judge)? {
        let mut message = format!("{bug} breaks `{kind}`");
        if !place.is_empty() {
            message += &format!(" at {place}");
        }
        return Ok(Check::new(CheckKind::Bug, Verdict::pass_overall(message)));
    }
    // Pinning a swept value can hide the bug, which says nothing about the case.
    if swept_names(case, &judge.options.sweeps).any(|name| case.is_set(name)) {
        let message = format!("{bug} breaks nothing at this one point of the sweep");
        return Ok(Check::new(CheckKind::Bug, Verdict::pass_overall(message)));
    }
    let message =
        format!("expected some assertion to break with {bug} put back, found that all still hold");
    let verdict = Verdict::fail_overall(message)
        .with_detail("the case would not notice this fault; add an assertion that does (the golden plays no part)");
    Ok(Check {
        location: case.location_of("bug"),
        ..Check::new(CheckKind::Bug, verdict)
    })
}

fn first_breakage(judge: &mut Judge<'_>) -> Result<Option<Breakage>> {
    let case = judge.case;
    let sweep = sweep::of_case(&judge.frames, &judge.options.sweeps, true)?;
    let written = playback::specs_at(&judge.frames, &[], true);
    let swept = sweep
        .iter()
        .flat_map(|sweep| sweep::specs(case, sweep, true));

    let mut breakage = None;
    stream::visit_frames(
        &mut judge.frames,
        written.chain(swept),
        &mut |frames, shown| {
            let checks = judge.checker.check_all(frames, &shown)?;
            let Some(failure) = checks.first_failure() else {
                return Ok(ControlFlow::Continue(()));
            };
            breakage = Some(Breakage {
                kind: failure.kind.clone(),
                place: case.describe(&shown.spec),
            });
            Ok(ControlFlow::Break(()))
        },
    )?;
    Ok(breakage)
}
