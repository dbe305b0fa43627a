//! What a passing case would fail to notice.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mutations::{self, Mutant};
use crate::base::problem::{Location, Result};
use crate::golden::store::Golden;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::judge::goldens::{golden_of, hold_against};
use crate::judge::{CaseFrame, Judge, expect};
use crate::picture::Frame;
use crate::picture::color::{self, Hex};
use crate::picture::difference::Difference;
use crate::picture::geometry::Rect;
use crate::results::{CaseResult, Check, CheckKind, Status, Verdict, Weakness, WeaknessKind};

/// Of the planted faults that changed a case's picture, how many it noticed.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct AuditScore {
    pub noticed: usize,
    pub changed: usize,
}

impl Weakness {
    fn new(
        kind: WeaknessKind,
        message: String,
        remedy: String,
        location: Option<Location>,
    ) -> Self {
        Self {
            kind,
            message,
            remedy,
            location,
        }
    }
}

pub(crate) fn audit(judge: &mut Judge<'_>, result: &mut CaseResult) -> Result<AuditScore> {
    let judgement = judge.judge(result)?;
    let Some(shown) = judgement
        .written
        .shown
        .as_ref()
        .filter(|_| result.status == Status::Pass)
    else {
        result
            .warnings
            .push("not audited, since it does not pass".to_owned());
        return Ok(AuditScore::default());
    };
    let stored = golden_of(&mut judge.frames, shown);
    let picture = if judgement.written.goldens.is_empty() {
        None
    } else {
        stored.read()?
    };
    let golden = picture.as_ref().map(|picture| (&stored, picture));
    let mut found = Vec::new();
    let changed = unnoticed(judge, shown, golden, &mut found)?;
    let message = format!(
        "{} of the {changed} faults that changed the picture were noticed",
        changed - found.len()
    );
    result.checks.push(Check::new(
        CheckKind::Audit,
        Verdict::pass_overall(message).measured([changed - found.len(), changed]),
    ));
    let score = AuditScore {
        noticed: changed - found.len(),
        changed,
    };
    if let Some((stored, golden)) = golden {
        found.extend(loose_golden(judge, shown, stored, golden)?);
        if golden.is_blank() && judge.case.expects().is_empty() {
            let message = format!(
                "the golden is all {}, so a renderer that draws nothing may pass",
                Hex(golden.pixels()[0])
            );
            found.push(Weakness::new(
                WeaknessKind::BlankGolden,
                message,
                "check the camera and the draws, or assert that it is blank on purpose with `fill`"
                    .to_owned(),
                None,
            ));
        }
    }
    for node in judge.case.expects() {
        found.extend(loose_assertion(judge, shown, node, result.sweep.is_some())?);
        found.extend(backdrop(judge, shown, node)?);
    }
    result.status = if found.is_empty() {
        Status::Pass
    } else {
        Status::Fail
    };
    result.weaknesses = found;
    Ok(score)
}

/// Returns how many faults changed the picture.
fn unnoticed(
    judge: &mut Judge<'_>,
    shown: &CaseFrame,
    golden: Option<(&Golden<'_>, &Frame)>,
    found: &mut Vec<Weakness>,
) -> Result<usize> {
    let mut changed = 0;
    for mutation in mutations::all(shown.drawn_scene(), &shown.frame) {
        let mut mutant = shown.clone();
        mutant.frame = Arc::new(match (mutation.apply)() {
            Mutant::Frame(frame) => frame,
            Mutant::Scene(scene) => {
                mutant.plan.scene = *scene;
                judge.frames.draw(&mutant.plan.scene)?
            }
        });
        let difference = Difference::between(&mutant.frame, &shown.frame);
        // One level is what two conforming drivers differ by.
        let Some(tally) = difference.tally.filter(|_| difference.max() > 1) else {
            continue;
        };
        changed += 1;
        let by_golden = golden
            .map(|(stored, picture)| hold_against(judge.case, &mutant, stored, picture))
            .transpose()?
            .is_some_and(|compared| !compared.verdict.pass);
        if by_golden
            || !judge
                .checker
                .check_all(&mut judge.frames, &mutant)?
                .all_hold()
        {
            continue;
        }
        let worst = tally
            .bounds
            .pixels()
            .max_by_key(|&pixel| color::distance(mutant.frame[pixel], shown.frame[pixel]))
            .unwrap_or(tally.first);
        let example = format!(
            "[[expect]] kind = \"pixel\", at = [{}, {}], color = \"{}\"",
            worst.x,
            worst.y,
            Hex(shown.frame[worst])
        );
        let message = format!(
            "{} went unnoticed: it changed {}",
            mutation.name,
            difference.summary()
        );
        found.push(Weakness::new(
            WeaknessKind::Unnoticed,
            message,
            format!("use {}; this would catch it: {example}", mutation.remedy),
            None,
        ));
    }
    Ok(changed)
}

fn loose_golden(
    judge: &Judge<'_>,
    shown: &CaseFrame,
    stored: &Golden<'_>,
    golden: &Frame,
) -> Result<Option<Weakness>> {
    let (case, tolerance) = (judge.case, &judge.case.about.tolerance);
    let difference = hold_against(case, shown, stored, golden)?.difference;
    let pixels = difference.beyond(tolerance.channel as usize);
    let channel = difference.least_tolerance(pixels);
    let idle = tolerance
        .ignore
        .iter()
        .map(|&rect| Rect::from(rect))
        .filter(|&rect| {
            Difference::within(&shown.frame, golden, rect, |_| true)
                .tally
                .is_none()
        });
    let loose = [
        ("channel", tolerance.channel as usize, channel),
        ("pixels", tolerance.pixels as usize, pixels),
    ]
    .into_iter()
    .filter(|(_, given, needed)| given > needed);
    let parts: Vec<String> = loose
        .map(|(key, given, needed)| format!("{key} = {given} where {needed} would do"))
        .chain(idle.map(|rect| format!("nothing differs in the ignored {rect}")))
        .collect();
    let remedy =
        "lower it; `golden = \"portable\"` forgives other drivers without hiding faults".to_owned();
    let location = case
        .root
        .get("tolerance")
        .map(|node| case.source.location(node.span));
    Ok((!parts.is_empty()).then(|| {
        Weakness::new(
            WeaknessKind::Tolerance,
            format!(
                "the golden's tolerance is larger than needed: {}",
                parts.join("; ")
            ),
            remedy,
            location,
        )
    }))
}

fn loose_assertion(
    judge: &mut Judge<'_>,
    shown: &CaseFrame,
    node: &Node,
    swept: bool,
) -> Result<Option<Weakness>> {
    let case = judge.case;
    let given =
        deserialize::read_part::<expect::ExpectKeys>(node, &case.params(&shown.spec))?.tolerance;
    // Other frames and points may need what this one does not, and other drivers two levels more.
    for needed in (0..given.saturating_sub(2)).filter(|_| !swept && case.frame_count() == 1) {
        if let Some(check) = judge
            .checker
            .check_one(&mut judge.frames, shown, node, Some(needed))?
            .filter(|check| check.verdict.pass)
        {
            let message = format!(
                "`{}` has tolerance = {given} where {needed} would do",
                check.kind
            );
            return Ok(Some(Weakness::new(
                WeaknessKind::Tolerance,
                message,
                format!("lower it to at most {}", needed + 2),
                Some(case.source.location(node.span)),
            )));
        }
    }
    Ok(None)
}

/// A draw that covers the area all by itself, beneath others that the assertion was surely meant for.
fn backdrop(judge: &mut Judge<'_>, shown: &CaseFrame, node: &Node) -> Result<Option<Weakness>> {
    let check = judge
        .checker
        .check_one(&mut judge.frames, shown, node, None)?
        .filter(|check| check.kind.name() == expect::COVERED && node.get("by").is_none());
    let Some((scene, rect)) = shown
        .drawn_scene()
        .zip(check.and_then(|check| check.verdict.rect))
    else {
        return Ok(None);
    };
    for (index, draw) in scene.frame_draws().take(4) {
        let mut leaking = |counts: &dyn Fn(usize) -> bool| {
            expect::leaks(
                scene,
                &|index, target, _| target == crate::scene::TargetId::Frame && counts(index),
                rect,
                0,
                &mut |scene| judge.frames.draw(scene),
            )
            .map(|(gaps, _)| gaps)
        };
        if leaking(&|other| other == index)?.tally.is_none()
            && leaking(&|other| other > index)?.over(254) < rect.area()
        {
            let message = format!(
                "`covered` is satisfied by draw {} ({}) alone, so it cannot see a gap in what is drawn over it",
                index + 1,
                draw.name.as_deref().unwrap_or(draw.kind)
            );
            return Ok(Some(Weakness::new(
                WeaknessKind::Backdrop,
                message,
                "name the draws that must cover it in `by`".to_owned(),
                Some(judge.case.source.location(node.span)),
            )));
        }
    }
    Ok(None)
}
