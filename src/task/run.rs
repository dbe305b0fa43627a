//! Checks a case, and leaves the pictures of a failure in the reports.

use serde::{Deserialize, Serialize};

use super::{ListedInputs, Setup, SuiteTask, Tags};
use crate::base::problem::Result;
use crate::case::Case;
use crate::case::suite::discover::Vanished;
use crate::case::sweep::SweepFlags;
use crate::judge::evidence::{Explanation, NamedPanels};
use crate::judge::{GivenFrame, Judge, JudgeOptions, Judgement, Purpose};
use crate::report::{failure, vanished};
use crate::results::{CaseResult, Status};

/// From this size on, a diagnosis takes long enough for the verdict to be told first.
const LEAST_PIXELS_ANNOUNCED: usize = 512 * 512;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunRequest {
    pub tags: Tags,
    pub given: Option<GivenFrame>,
    pub sweeps: SweepFlags,
    /// Further times to draw each case.
    pub repeats: u32,
    /// Save each failure as a replay bundle.
    pub bundle: bool,
    pub skips_diagnosis: bool,
    pub listed_inputs: ListedInputs,
}

impl SuiteTask for RunRequest {
    type Detail = ();

    const PURPOSE: Purpose = Purpose::Check;
    const HONOURS_SKIP: bool = true;
    const BATCHES_CASES: bool = true;

    fn judge_options(&self, setup: &Setup) -> JudgeOptions {
        JudgeOptions {
            purpose: Self::PURPOSE,
            bug: setup.bug,
            sweeps: self.sweeps.clone(),
            repeats: self.repeats,
            keeps_digests: self.bundle,
            skips_diagnosis: self.skips_diagnosis,
        }
    }

    fn perform(&self, judge: &mut Judge<'_>, _: &Setup, result: &mut CaseResult) -> Result<()> {
        let judgement = judge.judge(result)?;
        report(judge, &judgement, result)
    }

    fn tags(&self) -> Option<&Tags> {
        Some(&self.tags)
    }

    fn given_frame(&self) -> Option<&GivenFrame> {
        self.given.as_ref()
    }

    fn listed_inputs(&self) -> ListedInputs {
        self.listed_inputs
    }

    fn on_vanished(&self, case: &Case, left: &Vanished, result: &mut CaseResult) -> Result<()> {
        vanished::write(case, left, result)
    }
}

/// If the case failed, diagnoses it and writes its pictures.
pub(super) fn report(
    judge: &mut Judge<'_>,
    judgement: &Judgement<'_>,
    result: &mut CaseResult,
) -> Result<()> {
    for golden in &judgement.written.goldens {
        if let Err(unreadable) = &golden.accepted {
            // Its check says that it is missing, which it is not.
            result.drop_golden_checks();
            return Err(unreadable.clone());
        }
    }
    if result.status != Status::Fail {
        return Ok(());
    }
    explain(judge, judgement, result)
        .and_then(|explanation| failure::write(judge, judgement, &explanation, result))
        .map_err(|problem| {
            problem.context("the case failed, and its pictures could not be written")
        })
}

fn explain(
    judge: &mut Judge<'_>,
    judgement: &Judgement<'_>,
    result: &mut CaseResult,
) -> Result<Explanation> {
    if judge.options.skips_diagnosis {
        return Explanation::undiagnosed(&mut judge.frames, judgement, result);
    }
    if let Some(shown) = &judgement.shown().shown
        && shown.frame.size().area() >= LEAST_PIXELS_ANNOUNCED
        && let Some(check) = result.failed_checks().next()
    {
        judge.frames.report_failure(&check.verdict.message);
    }
    Explanation::of_judgement(
        &mut judge.frames,
        judgement,
        &NamedPanels::default(),
        result,
    )
}
