//! What a passing case would fail to notice.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::mutations::{self, Mutant};
use crate::color::{self, Hex};
use crate::expect::{self, Check, Verdict};
use crate::frame::Frame;
use crate::frame::difference::Difference;
use crate::geometry::Rect;
use crate::golden::store::Golden;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::outcome::{Outcome, Status};
use crate::problem::{Location, Result};
use crate::runner::stage::{Shot, Stage};
use crate::runner::{golden_of, hold_against, judge};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Weakness {
    /// `unnoticed`, `tolerance`, `blank-golden` or `backdrop`.
    pub kind: String,
    pub message: String,
    pub remedy: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

impl Weakness {
    fn new(kind: &str, message: String, remedy: String, location: Option<Location>) -> Self {
        Self { kind: kind.to_owned(), message, remedy, location }
    }
}

pub(crate) fn audit(stage: &mut Stage<'_>, outcome: &mut Outcome) -> Result<()> {
    let judgement = judge(stage, outcome)?;
    let Some(shot) = judgement.written.shown.as_ref().filter(|_| outcome.status == Status::Pass) else {
        outcome.warnings.push("not audited, since it does not pass".to_owned());
        return Ok(());
    };
    let stored = golden_of(stage, shot);
    let picture = if judgement.written.goldens.is_empty() { None } else { stored.read()? };
    let golden = picture.as_ref().map(|picture| (&stored, picture));
    let mut found = Vec::new();
    let changed = unnoticed(stage, shot, golden, &mut found)?;
    let message = format!("{} of the {changed} faults that changed the picture were noticed", changed - found.len());
    outcome.checks.push(Check::new(
        "audit",
        Verdict { pass: true, message, ..Verdict::default() }.measured([changed - found.len(), changed]),
    ));
    if let Some((stored, golden)) = golden {
        found.extend(loose_golden(stage, shot, stored, golden)?);
        if golden.is_blank() && stage.case.expects().is_empty() {
            let message =
                format!("the golden is all {}, so a renderer that draws nothing may pass", Hex(golden.pixels()[0]));
            found.push(Weakness::new(
                "blank-golden",
                message,
                "check the camera and the draws, or assert that it is blank on purpose with `fill`".to_owned(),
                None,
            ));
        }
    }
    for node in stage.case.expects() {
        found.extend(loose_assertion(stage, shot, node, outcome.sweep.is_some())?);
        found.extend(backdrop(stage, shot, node)?);
    }
    outcome.status = if found.is_empty() { Status::Pass } else { Status::Fail };
    outcome.weaknesses = found;
    Ok(())
}

/// Returns how many faults changed the picture.
fn unnoticed(
    stage: &mut Stage<'_>,
    shot: &Shot,
    golden: Option<(&Golden<'_>, &Frame)>,
    found: &mut Vec<Weakness>,
) -> Result<usize> {
    let mut changed = 0;
    for mutation in mutations::all(shot.drawn_scene(), &shot.frame) {
        let mut mutant = shot.clone();
        mutant.frame = Arc::new(match (mutation.apply)() {
            Mutant::Frame(frame) => frame,
            Mutant::Scene(scene) => {
                mutant.plan.scene = *scene;
                stage.draw(&mutant.plan.scene)?
            }
        });
        let difference = Difference::between(&mutant.frame, &shot.frame);
        // One level is what two conforming drivers differ by.
        let Some(tally) = difference.tally.filter(|_| difference.max() > 1) else { continue };
        changed += 1;
        let by_golden = golden
            .map(|(stored, picture)| hold_against(stage.case, &mutant, stored, picture))
            .transpose()?
            .is_some_and(|compared| !compared.verdict.pass);
        if by_golden || stage.check(&mutant)?.iter().flatten().any(|check| !check.verdict.pass) {
            continue;
        }
        let worst = tally
            .bounds
            .pixels()
            .max_by_key(|&pixel| color::distance(mutant.frame[pixel], shot.frame[pixel]))
            .unwrap_or(tally.first);
        let example = format!(
            "[[expect]] kind = \"pixel\", at = [{}, {}], color = \"{}\"",
            worst.x,
            worst.y,
            Hex(shot.frame[worst])
        );
        let message = format!("{} went unnoticed: it changed {}", mutation.name, difference.summary());
        found.push(Weakness::new(
            "unnoticed",
            message,
            format!("use {}; this would catch it: {example}", mutation.remedy),
            None,
        ));
    }
    Ok(changed)
}

fn loose_golden(stage: &Stage<'_>, shot: &Shot, stored: &Golden<'_>, golden: &Frame) -> Result<Option<Weakness>> {
    let (case, tolerance) = (stage.case, &stage.case.about.tolerance);
    let difference = hold_against(case, shot, stored, golden)?.difference;
    let pixels = difference.beyond(tolerance.channel as usize);
    let channel = difference.least_tolerance(pixels);
    let idle = tolerance
        .ignore
        .iter()
        .map(|&rect| Rect::from(rect))
        .filter(|&rect| Difference::within(&shot.frame, golden, rect, |_| true).tally.is_none());
    let loose = [("channel", tolerance.channel as usize, channel), ("pixels", tolerance.pixels as usize, pixels)]
        .into_iter()
        .filter(|(_, given, needed)| given > needed);
    let parts: Vec<String> = loose
        .map(|(key, given, needed)| format!("{key} = {given} where {needed} would do"))
        .chain(idle.map(|rect| format!("nothing differs in the ignored {rect}")))
        .collect();
    let remedy = "lower it; `golden = \"portable\"` forgives other drivers without hiding faults".to_owned();
    let location = case.root.get("tolerance").map(|node| case.source.location(node.span));
    Ok((!parts.is_empty()).then(|| {
        Weakness::new(
            "tolerance",
            format!("the golden's tolerance is larger than needed: {}", parts.join("; ")),
            remedy,
            location,
        )
    }))
}

fn loose_assertion(stage: &mut Stage<'_>, shot: &Shot, node: &Node, swept: bool) -> Result<Option<Weakness>> {
    let case = stage.case;
    let given = deserialize::read_part::<expect::Common>(node, &case.params(&shot.moment))?.tolerance;
    // Other frames and points may need what this one does not, and other drivers two levels more.
    for needed in (0..given.saturating_sub(2)).filter(|_| !swept && case.frame_count() == 1) {
        if let Some(check) = stage.check_one(shot, node, Some(needed))?.filter(|check| check.verdict.pass) {
            let message = format!("`{}` has tolerance = {given} where {needed} would do", check.kind);
            return Ok(Some(Weakness::new(
                "tolerance",
                message,
                format!("lower it to at most {}", needed + 2),
                Some(case.source.location(node.span)),
            )));
        }
    }
    Ok(None)
}

/// A draw that covers the area all by itself, beneath others that the assertion was surely meant for.
fn backdrop(stage: &mut Stage<'_>, shot: &Shot, node: &Node) -> Result<Option<Weakness>> {
    let check = stage.check_one(shot, node, None)?.filter(|check| check.kind == "covered" && node.get("by").is_none());
    let Some((scene, rect)) = shot.drawn_scene().zip(check.and_then(|check| check.verdict.rect)) else {
        return Ok(None);
    };
    for (index, draw) in scene.draws.iter().enumerate().filter(|(_, draw)| draw.target.is_none()).take(4) {
        let mut leaking = |counts: &dyn Fn(usize) -> bool| {
            expect::leaks(scene, &|index, draw| draw.target.is_none() && counts(index), rect, 0, &mut |scene| {
                stage.draw(scene)
            })
            .map(|(gaps, _)| gaps)
        };
        if leaking(&|other| other == index)?.tally.is_none() && leaking(&|other| other > index)?.over(254) < rect.area()
        {
            let message = format!(
                "`covered` is satisfied by draw {} ({}) alone, so it cannot see a gap in what is drawn over it",
                index + 1,
                draw.name.as_deref().unwrap_or(draw.kind)
            );
            return Ok(Some(Weakness::new(
                "backdrop",
                message,
                "name the draws that must cover it in `by`".to_owned(),
                Some(stage.case.source.location(node.span)),
            )));
        }
    }
    Ok(None)
}
