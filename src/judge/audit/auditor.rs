//! What a passing case would fail to notice.

use serde::{Deserialize, Serialize};

use super::planted::{self, PlantedFault};
use super::slack;
use super::tolerance::{self, ToleranceNeed};
use crate::base::problem::Result;
use crate::case::{Case, ToleranceOrigin};
use crate::golden::compare::Comparison;
use crate::golden::store::Golden;
use crate::judge::{CaseFrame, Judge, goldens};
use crate::picture::Frame;
use crate::picture::color::Hex;
use crate::picture::geometry::Pixel;
use crate::results::{CaseResult, Check, CheckKind, Status, Verdict, Weakness, WeaknessKind};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Audited {
    pub score: AuditScore,
    /// If its tolerance is one that other cases have too, and so can only be judged with theirs.
    pub shared_need: Option<ToleranceNeed>,
}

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

pub(crate) fn audit(judge: &mut Judge<'_>, result: &mut CaseResult) -> Result<Audited> {
    let judgement = judge.judge(result)?;
    let shown = match &judgement.written.shown {
        Some(shown) if result.status == Status::Pass => shown,
        _ => {
            result
                .warnings
                .push("not audited, since it does not pass".to_owned());
            return Ok(Audited::default());
        }
    };
    let mut stored = None;
    if judge.case.has_golden(shown.spec.frame) {
        let golden = goldens::golden_of(&mut judge.frames, shown);
        stored = golden
            .read()?
            .map(|picture| StoredGolden { golden, picture });
    }

    let mut found = Vec::new();
    let score = plant_faults(judge, shown, stored.as_ref(), &mut found)?;
    result.checks.push(score.to_check());
    let mut shared_need = None;
    if let Some(stored) = &stored {
        let need = ToleranceNeed::measure(&mut judge.frames, shown, stored)?;
        match judge.case.strictness.origin {
            ToleranceOrigin::Case => found.extend(tolerance::slack_of(&[&need])),
            _ => shared_need = Some(need),
        }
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
    Ok(Audited { score, shared_need })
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
    let Judge {
        case,
        frames,
        checker,
        ..
    } = judge;
    planted::plant_each(frames, shown, &mut |frames, fault| {
        score.changed += 1;
        let mut comparison = None;
        if let Some(StoredGolden { golden, picture }) = stored {
            comparison = Some(goldens::hold_against(
                frames,
                &fault.frame,
                golden,
                picture,
            )?);
        }

        let fails_golden = comparison
            .as_ref()
            .is_some_and(|comparison| !comparison.verdict.pass);
        if fails_golden || !checker.check_all(frames, &fault.frame)?.all_hold() {
            score.noticed += 1;
        } else {
            found.push(unnoticed(case, shown, &fault, comparison.as_ref()));
        }
        Ok(())
    })?;
    Ok(score)
}

/// `comparison` is of the faulty frame with the golden.
fn unnoticed(
    case: &Case,
    shown: &CaseFrame,
    fault: &PlantedFault<'_>,
    comparison: Option<&Comparison>,
) -> Weakness {
    let mut weakness = Weakness {
        kind: WeaknessKind::Unnoticed,
        message: format!(
            "{} went unnoticed: it changed {}",
            fault.name(),
            fault.difference.summary()
        ),
        remedy: catching_assertion(case, shown, fault),
        location: None,
    };
    // A picture in a folder has nowhere to put an assertion.
    if case.is_picture()
        && let Some(comparison) = comparison
    {
        weakness.remedy = tolerance::catching_tolerance(&case.strictness.tolerance, comparison);
        weakness.location = tolerance::location_of(case);
    }
    weakness
}

fn catching_assertion(case: &Case, shown: &CaseFrame, fault: &PlantedFault<'_>) -> String {
    let kinds = fault.mutation.remedy(shown.drawn_scene().is_some());
    // This pixel may have another colour in the case's other pictures.
    if case.has_sweep() || case.frame_count() > 1 {
        return format!(
            "use {kinds}; `rendercheck suggest` looks for some that hold throughout the case"
        );
    }
    let Pixel { x, y } = fault.worst;
    let color = Hex(shown.frame[fault.worst]);
    format!(
        "use {kinds}; this would catch it:\n[[expect]]\nkind = \"pixel\"\nat = [{x}, {y}]\ncolor = \"{color}\""
    )
}
