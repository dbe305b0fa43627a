//! Checks a case: every frame, every sweep point, its goldens, and its `[bug]`.

use std::collections::HashSet;

use super::assertions::Checker;
use super::moments::KeptPoints;
use super::playback::{self, Playback};
use super::{FrameSource, GoldenCheck, JudgeOptions, bug, repeat, sweep, xfail};
use crate::base::problem::{Result, problem, require};
use crate::case::Case;
use crate::results::{CaseResult, Check, Status};

/// What it takes to judge one case.
pub(crate) struct Judge<'a> {
    pub case: &'a Case,
    pub options: &'a JudgeOptions,
    pub frames: FrameSource<'a>,
    pub(super) checker: Checker<'a>,
}

/// The frames behind a verdict, for whoever explains it or blesses them.
pub(crate) struct Judgement<'a> {
    /// The case as written.
    pub written: Playback<'a>,
    /// The simplest failing sweep point, if the case as written passes.
    pub swept: Option<Playback<'a>>,
    pub(super) points: KeptPoints,
}

impl<'a> Judgement<'a> {
    /// The frames that a report of the case shows.
    pub(crate) fn shown(&self) -> &Playback<'a> {
        self.swept.as_ref().unwrap_or(&self.written)
    }
}

impl<'a> Judge<'a> {
    pub(crate) fn new(frames: FrameSource<'a>, options: &'a JudgeOptions) -> Self {
        Self {
            case: frames.case,
            options,
            frames,
            checker: Checker::new(&options.sweeps),
        }
    }

    /// Gives `result` its checks, its warnings and its status.
    pub(crate) fn judge(&mut self, result: &mut CaseResult) -> Result<Judgement<'a>> {
        let sweep = sweep::of_case(&self.frames, &self.options.sweeps, self.options.bug)?;
        require!(
            sweep.is_none() || !self.case.expects().is_empty(),
            "sweep",
            "a sweep with no [[expect]] checks nothing: the golden is of [params] alone"
        );
        let written = playback::play(self, &[], &mut result.warnings)?;
        let mut judgement = Judgement {
            written,
            swept: None,
            points: KeptPoints::default(),
        };
        if self.frames.is_given() {
            warn_of_unchecked_parts(self.case, &mut result.warnings);
        }
        if let Some(sweep) = &sweep {
            sweep::run(self, sweep, &mut judgement, result)?;
        }

        let assertions_hold = judgement.written.checks.all_hold();
        result.checks = judgement.written.checks.take();
        result.checks.append(&mut judgement.written.golden_checks);
        name_first_difference(self.case, &judgement.written.goldens, &mut result.checks);
        if result.checks.is_empty() {
            return Err(problem!(
                "nothing was checked: every assertion and golden is for another frame"
            ));
        }
        // An assertion that fails already would seem to notice any bug.
        if assertions_hold && self.can_put_bug_back() {
            result.checks.push(bug::check(self)?);
        }
        if self.options.repeats > 0
            && let Some(shown) = &judgement.written.shown
        {
            result.checks.push(repeat::check(
                &mut self.frames,
                shown,
                self.options.repeats,
            )?);
        }

        result.warnings.extend(self.checker.warnings());
        result.warnings.extend(self.case.doubts());
        drop_repeats(&mut result.warnings);
        let has_failure = result.failed_checks().next().is_some();
        result.status = if has_failure {
            Status::Fail
        } else {
            Status::Pass
        };
        xfail::apply(self.case, &judgement.written.goldens, result);
        Ok(judgement)
    }

    fn can_put_bug_back(&self) -> bool {
        self.case.has_bug() && !self.options.bug && !self.frames.is_given()
    }
}

/// Each frame of a sequence may give the same ones.
fn drop_repeats(warnings: &mut Vec<String>) {
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
}

/// Where a sequence goes wrong is what a reader wants to know first.
fn name_first_difference(case: &Case, goldens: &[GoldenCheck<'_>], checks: &mut [Check]) {
    let with_goldens = (0..case.frame_count()).filter(|&frame| case.has_golden(frame));
    if with_goldens.count() <= 1 {
        return;
    }
    let first = goldens.iter().find(|golden| golden.change.is_some());
    if let Some(first) = first
        && let Some(check) = checks
            .iter_mut()
            .find(|check| check.is_golden() && check.name == first.check.name)
    {
        let opening = format!("frame {} is the first that differs: ", first.number);
        check.verdict.message.insert_str(0, &opening);
    }
}

fn warn_of_unchecked_parts(case: &Case, warnings: &mut Vec<String>) {
    let parts = [
        (case.has_bug(), "[bug]"),
        (case.has_sweep(), "[sweep]"),
        (case.frame_count() > 1, "all but the last of [frames]"),
    ];
    for (is_present, part) in parts {
        if is_present {
            warnings.push(format!("{part} was not checked: only one frame was given"));
        }
    }
}
