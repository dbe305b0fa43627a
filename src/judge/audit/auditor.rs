//! What a passing case would fail to notice.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mutations::{self, Mutant, Mutation};
use super::slack;
use crate::base::problem::Result;
use crate::golden::store::Golden;
use crate::judge::{CaseFrame, Judge, goldens};
use crate::picture::Frame;
use crate::picture::color::{self, Hex};
use crate::picture::difference::Difference;
use crate::picture::geometry::Tally;
use crate::results::{CaseResult, Check, CheckKind, Status, Verdict, Weakness, WeaknessKind};

/// Two conforming drivers differ by this many levels, so a fault that does no more has changed nothing.
const DRIVER_LEVELS: usize = 1;

/// Of the planted faults that changed a case's picture, how many it noticed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AuditScore {
    pub noticed: usize,
    pub changed: usize,
}

pub(super) struct StoredGolden<'a> {
    pub golden: Golden<'a>,
    pub picture: Frame,
}

pub(crate) fn audit(judge: &mut Judge<'_>, result: &mut CaseResult) -> Result<AuditScore> {
    let judgement = judge.judge(result)?;
    let shown = match &judgement.written.shown {
        Some(shown) if result.status == Status::Pass => shown,
        _ => {
            result
                .warnings
                .push("not audited, since it does not pass".to_owned());
            return Ok(AuditScore::default());
        }
    };
    let mut stored = None;
    if !judgement.written.goldens.is_empty() {
        let golden = goldens::golden_of(&mut judge.frames, shown);
        stored = golden
            .read()?
            .map(|picture| StoredGolden { golden, picture });
    }

    let mut found = Vec::new();
    let score = plant_faults(judge, shown, stored.as_ref(), &mut found)?;
    result.checks.push(score.to_check());
    if let Some(stored) = &stored {
        found.extend(slack::loose_golden(judge.case, shown, stored)?);
        found.extend(slack::blank_golden(judge.case, &stored.picture));
    }
    // Other frames and points may need a tolerance that this one does not.
    let has_one_picture = result.sweep.is_none() && judge.case.frame_count() == 1;
    for node in judge.case.expects() {
        if has_one_picture {
            found.extend(slack::loose_assertion(judge, shown, node)?);
        }
        found.extend(slack::backdrop(judge, shown, node)?);
    }
    result.status = if found.is_empty() {
        Status::Pass
    } else {
        Status::Fail
    };
    result.weaknesses = found;
    Ok(score)
}

impl AuditScore {
    fn to_check(self) -> Check {
        let Self { noticed, changed } = self;
        let message =
            format!("{noticed} of the {changed} faults that changed the picture were noticed");
        Check::new(
            CheckKind::Audit,
            Verdict::pass_overall(message).measured([noticed, changed]),
        )
    }
}

/// Adds a weakness for each that goes unnoticed.
fn plant_faults(
    judge: &mut Judge<'_>,
    shown: &CaseFrame,
    stored: Option<&StoredGolden<'_>>,
    found: &mut Vec<Weakness>,
) -> Result<AuditScore> {
    let mut score = AuditScore::default();
    for mutation in mutations::all(shown.drawn_scene()) {
        let mutant = mutated(judge, shown, mutation)?;
        let difference = Difference::between(&mutant.frame, &shown.frame);
        let Some(tally) = difference.tally else {
            continue;
        };
        if difference.max() <= DRIVER_LEVELS {
            continue;
        }
        score.changed += 1;
        if is_noticed(judge, &mutant, stored)? {
            score.noticed += 1;
            continue;
        }
        let example = catching_assertion(&shown.frame, &mutant.frame, tally);
        found.push(Weakness {
            kind: WeaknessKind::Unnoticed,
            message: format!(
                "{mutation} went unnoticed: it changed {}",
                difference.summary()
            ),
            remedy: format!("use {}; this would catch it: {example}", mutation.remedy()),
            location: None,
        });
    }
    Ok(score)
}

fn mutated(judge: &mut Judge<'_>, shown: &CaseFrame, mutation: Mutation<'_>) -> Result<CaseFrame> {
    let mut mutant = shown.clone();
    match mutation.apply(shown.drawn_scene(), &shown.frame) {
        Mutant::Frame(frame) => mutant.frame = Arc::new(frame),
        Mutant::Scene(scene) => {
            mutant.frame = Arc::new(judge.frames.draw(&scene)?);
            mutant.plan.scene = scene;
        }
    }
    Ok(mutant)
}

fn is_noticed(
    judge: &mut Judge<'_>,
    mutant: &CaseFrame,
    stored: Option<&StoredGolden<'_>>,
) -> Result<bool> {
    if let Some(StoredGolden { golden, picture }) = stored {
        let comparison = goldens::hold_against(judge.case, mutant, golden, picture)?;
        if !comparison.verdict.pass {
            return Ok(true);
        }
    }
    let checks = judge.checker.check_all(&mut judge.frames, mutant)?;
    Ok(!checks.all_hold())
}

/// An assertion on the pixel that the fault changed most.
fn catching_assertion(right: &Frame, wrong: &Frame, changed: Tally) -> String {
    let pixels = changed.bounds.pixels();
    let worst = pixels.max_by_key(|&pixel| color::distance(wrong[pixel], right[pixel]));
    let worst = worst.unwrap_or(changed.first);
    format!(
        "[[expect]] kind = \"pixel\", at = [{}, {}], color = \"{}\"",
        worst.x,
        worst.y,
        Hex(right[worst])
    )
}
