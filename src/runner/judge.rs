//! Checks a case: every frame, every sweep point, its goldens, and its `[bug]`.

use std::collections::VecDeque;
use std::sync::Arc;

use super::goldens::{self, GoldenShot};
use super::stage::{Shot, Stage};
use crate::case::Moment;
use crate::expect::{Check, Verdict};
use crate::frame::Frame;
use crate::frame::difference::Difference;
use crate::input::params::Setting;
use crate::outcome::{Outcome, Status};
use crate::problem::{Result, problem};
use crate::sweep::{Recorder, Sweep};

const KEPT_FRAMES: u32 = 300;
const KEPT_BYTES: usize = 64 << 20;
/// How many of a sweep's points the report's slider gets.
const KEPT_POINTS: u64 = 48;

#[derive(Clone)]
pub(crate) struct Still {
    pub label: String,
    pub number: u32,
    pub pass: bool,
    pub frame: Arc<Frame>,
}

/// The last frames seen, bounded in count and in bytes.
#[derive(Default)]
pub(crate) struct Ring {
    pub stills: VecDeque<Still>,
    bytes: usize,
}

impl Ring {
    fn push(&mut self, still: Still, most: usize) {
        self.bytes += still.frame.bytes().len();
        self.stills.push_back(still);
        while self.stills.len() > most.max(1) || (self.bytes > KEPT_BYTES && self.stills.len() > 1) {
            self.bytes -= self.stills.pop_front().map_or(0, |oldest| oldest.frame.bytes().len());
        }
    }
}

/// One point's frames, played from first to last.
#[derive(Default)]
pub(crate) struct Playback<'a> {
    /// For each assertion, its first failure, or else its first pass.
    checks: Vec<Option<Check>>,
    pub goldens: Vec<GoldenShot<'a>>,
    /// The first frame that failed, or else the last.
    pub shown: Option<Shot>,
    failed: bool,
    /// The frames up to the one shown.
    pub ring: Ring,
    /// Of every frame; only gathered for a bundle.
    pub digests: Vec<String>,
}

pub(crate) struct Judgement<'a> {
    /// The case as written.
    pub written: Playback<'a>,
    /// The simplest failing sweep point, if the case as written passes.
    pub swept: Option<Playback<'a>>,
    pub sweep_stills: Vec<Still>,
}

fn frames_of(stage: &Stage<'_>, point: Vec<Setting>, bug: bool) -> impl Iterator<Item = Moment> + use<> {
    let (count, settings) = (stage.case.frame_count(), [stage.case.settings.clone(), point].concat());
    (if stage.is_given_frame() { count - 1 } else { 0 }..count).map(move |frame| Moment {
        settings: settings.clone(),
        frame,
        bug,
    })
}

fn any_failed(checks: &[Option<Check>]) -> Option<&Check> {
    checks.iter().flatten().find(|check| !check.verdict.pass)
}

fn play<'a>(stage: &mut Stage<'a>, point: Vec<Setting>, warnings: &mut Vec<String>) -> Result<Playback<'a>> {
    let case = stage.case;
    let (with_goldens, keep) =
        (point.is_empty(), case.about.frames.as_ref().and_then(|frames| frames.keep).unwrap_or(KEPT_FRAMES));
    let mut playback = Playback { checks: vec![None; case.expects().len()], ..Playback::default() };
    stage.shoot(frames_of(stage, point, stage.options.bug), &mut |stage, shot| {
        let checks = stage.check(&shot)?;
        let mut pass = any_failed(&checks).is_none();
        for (kept, mut check) in playback.checks.iter_mut().zip(checks).filter_map(|(kept, check)| Some((kept, check?)))
        {
            if kept.as_ref().is_none_or(|kept| kept.verdict.pass && !check.verdict.pass) {
                let place = if check.verdict.pass { String::new() } else { stage.describe(&shot.moment) };
                check.verdict.message.insert_str(0, &if place.is_empty() { place } else { format!("at {place}: ") });
                *kept = Some(check);
            }
        }
        if with_goldens && goldens::has_golden(case, shot.moment.frame) {
            let golden = goldens::compare(stage, &shot, warnings)?;
            pass &= golden.check.verdict.pass;
            playback.goldens.push(golden);
        }
        playback.digests.extend(stage.options.bundle.then(|| shot.frame.digest()));
        if !playback.failed {
            let number = shot.moment.frame;
            playback.ring.push(
                Still { label: format!("frame {number}"), number, pass, frame: shot.frame.clone() },
                keep as usize,
            );
            (playback.shown, playback.failed) = (Some(shot), !pass);
        }
        Ok(true)
    })?;
    Ok(playback)
}

pub(crate) fn judge<'a>(stage: &mut Stage<'a>, outcome: &mut Outcome) -> Result<Judgement<'a>> {
    let case = stage.case;
    let sweep = Sweep::of(stage, stage.options.bug)?;
    let mut judgement =
        Judgement { written: play(stage, Vec::new(), &mut outcome.warnings)?, swept: None, sweep_stills: Vec::new() };
    let mut checks = std::mem::take(&mut judgement.written.checks);
    if stage.is_given_frame() {
        let parts = [
            (case.has_bug(), "[bug]"),
            (case.root.get("sweep").is_some(), "[sweep]"),
            (case.frame_count() > 1, "all but the last of [frames]"),
        ];
        outcome.warnings.extend(
            parts
                .iter()
                .filter(|(present, _)| *present)
                .map(|(_, part)| format!("{part} was not checked: only one frame was given")),
        );
    }
    if let Some(sweep) = &sweep {
        run_sweep(stage, sweep, &mut judgement, &mut checks, outcome)?;
    }
    let holds = any_failed(&checks).is_none();
    outcome.checks = checks
        .into_iter()
        .flatten()
        .chain(judgement.written.goldens.iter().map(|golden| golden.check.clone()))
        .collect();
    if outcome.checks.is_empty() {
        return Err(problem!("nothing was checked: every assertion and golden is for another frame"));
    }
    if case.has_bug() && holds && !stage.options.bug && !stage.is_given_frame() {
        outcome.checks.push(put_bug_back(stage)?);
    }
    if let Some(shot) = judgement.written.shown.as_ref().filter(|_| stage.options.repeats > 0) {
        outcome.checks.push(repeat(stage, shot)?);
    }
    outcome.warnings.extend(stage.compared_with_itself.iter().map(|source| {
        format!("{source} drew both sides of a comparison, which shows only that it draws the same twice")
    }));
    outcome.warnings.dedup();
    settle_status(stage, outcome, &judgement);
    Ok(judgement)
}

fn run_sweep<'a>(
    stage: &mut Stage<'a>,
    sweep: &Sweep,
    judgement: &mut Judgement<'a>,
    checks: &mut [Option<Check>],
    outcome: &mut Outcome,
) -> Result<()> {
    let (mut recorder, mut stills) = (Recorder::new(sweep), Ring::default());
    let (mut point, mut pass, last) = (0, true, stage.case.frame_count() - 1);
    stage.shoot(sweep_moments(stage, sweep, stage.options.bug), &mut |stage, shot| {
        pass &= any_failed(&stage.check(&shot)?).is_none();
        if shot.moment.frame == last {
            if point % sweep.len().div_ceil(KEPT_POINTS) == 0 || (!pass && recorder.failed() < KEPT_POINTS / 4) {
                stills.push(
                    Still { label: stage.describe(&shot.moment), number: last, pass, frame: shot.frame },
                    usize::MAX,
                );
            }
            recorder.record(point, std::mem::replace(&mut pass, true));
            point += 1;
        }
        Ok(true)
    })?;
    let mut result = recorder.result();
    // 0.30000000000000004 is shown as 0.3 if that fails too.
    for point in recorder.simplest().into_iter().flat_map(|point| [sweep.tidy_point(point), sweep.point(point)]) {
        let mut playback = play(stage, point.clone(), &mut outcome.warnings)?;
        if playback.failed {
            for (kept, check) in checks.iter_mut().zip(std::mem::take(&mut playback.checks)) {
                if kept.as_ref().is_none_or(|kept| kept.verdict.pass)
                    && check.as_ref().is_some_and(|check| !check.verdict.pass)
                {
                    *kept = check;
                }
            }
            result.set_simplest(point);
            judgement.swept = Some(playback).filter(|_| !judgement.written.failed);
            break;
        }
    }
    if result.failed > 0 && any_failed(checks).is_none() {
        return Err(problem!("{} sweep points failed, but passed when drawn again", result.failed)
            .help("the renderer is flaky; see `--repeat`"));
    }
    judgement.sweep_stills = stills.stills.into();
    outcome.warnings.extend(sweep.warnings.iter().cloned());
    outcome.sweep = Some(Box::new(result));
    Ok(())
}

fn sweep_moments<'s>(stage: &Stage<'_>, sweep: &'s Sweep, bug: bool) -> impl Iterator<Item = Moment> + use<'s> {
    let (count, settings) = (stage.case.frame_count(), stage.case.settings.clone());
    (0..sweep.len()).flat_map(move |point| {
        let settings = [settings.clone(), sweep.point(point)].concat();
        (0..count).map(move |frame| Moment { settings: settings.clone(), frame, bug })
    })
}

fn put_bug_back(stage: &mut Stage<'_>) -> Result<Check> {
    let mut broken = None;
    let mut look = |stage: &mut Stage<'_>, shot: Shot| {
        broken = any_failed(&stage.check(&shot)?).map(|check| (check.kind.clone(), stage.describe(&shot.moment)));
        Ok(broken.is_none())
    };
    let sweep = Sweep::of(stage, true)?;
    let swept = sweep.as_ref().map(|sweep| sweep_moments(stage, sweep, true));
    stage.shoot(frames_of(stage, Vec::new(), true).chain(swept.into_iter().flatten()), &mut look)?;
    let (case, bug) = (stage.case, stage.case.bug_text());
    Ok(match broken {
        Some((kind, place)) => {
            let message = format!("{bug} breaks `{kind}`{}{place}", if place.is_empty() { "" } else { " at " });
            Check::new("bug", Verdict { pass: true, message, ..Verdict::default() })
        }
        None => {
            let message = format!("expected some assertion to break with {bug} put back, found that all still hold");
            let detail = Some(
                "the case would not notice this fault; add an assertion that does (the golden plays no part)"
                    .to_owned(),
            );
            // Pinning a swept value can hide the bug, which says nothing about the case.
            let pinned = case
                .settings
                .iter()
                .any(|setting| crate::sweep::swept_names(case, stage.options).any(|name| name == setting.name));
            let location = case.root.get("bug").map(|node| case.source.location(node.span));
            match pinned {
                true => Check::new(
                    "bug",
                    Verdict {
                        pass: true,
                        message: format!("{bug} breaks nothing at this one point of the sweep"),
                        ..Verdict::default()
                    },
                ),
                false => Check { location, ..Check::new("bug", Verdict { message, detail, ..Verdict::default() }) },
            }
        }
    })
}

fn repeat(stage: &mut Stage<'_>, first: &Shot) -> Result<Check> {
    let (times, mut odd) = (stage.options.repeats + 1, Vec::new());
    for _ in 1..times {
        let again = stage.shot(&first.moment)?.frame;
        let comparable = again.size() == first.frame.size();
        odd.extend(
            (again != first.frame).then(|| comparable.then(|| Difference::between(&again, &first.frame).summary())),
        );
    }
    Ok(Check::new(
        "repeat",
        match odd.first() {
            None => Verdict::pass(format!("the same frame {times} times"), first.frame.rect()),
            Some(how) => {
                let how = how.as_deref().unwrap_or("its size");
                Verdict::fail(
                    format!("flaky: {} of {times} drawings differ from the first, one in {how}", odd.len()),
                    first.frame.rect(),
                )
            }
        },
    ))
}

fn settle_status(stage: &Stage<'_>, outcome: &mut Outcome, judgement: &Judgement<'_>) {
    let (case, failed) = (stage.case, outcome.failed_checks().next().is_some());
    outcome.status = if failed { Status::Fail } else { Status::Pass };
    let Some(reason) = &case.about.xfail else { return };
    outcome.reason = Some(reason.0.clone());
    // A bug that goes unnoticed is not the known failure, nor is flakiness.
    if outcome.failed_checks().any(|check| matches!(check.kind.as_str(), "bug" | "repeat")) {
        return;
    }
    // Nor is a golden that is missing, or that may be a picture of the fault: a fix would never match it.
    if outcome.fails_assertions()
        || judgement.written.goldens.iter().any(|golden| golden.differs_from_right_frame(case))
    {
        outcome.status = Status::Xfail;
    } else if !failed || !case.expects().is_empty() {
        let message = if failed {
            format!("expected to fail ({}), but every assertion holds; remove `xfail`, then bless it", reason.0)
        } else {
            format!("expected to fail ({}), but every check holds; remove `xfail`", reason.0)
        };
        let location = case.root.get("xfail").map(|node| case.source.location(node.span));
        outcome.checks.push(Check { location, ..Check::new("xfail", Verdict { message, ..Verdict::default() }) });
        outcome.status = Status::Fail;
    }
}
