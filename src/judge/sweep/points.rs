//! Checks every point of a sweep, and plays the simplest that fails.

use std::ops::ControlFlow;

use super::record::{SweepRecord, plot_cell};
use super::search;
use crate::base::problem::{Result, problem};
use crate::case::sweep::{Sweep, SweepFlags};
use crate::case::{Case, FrameSpec};
use crate::judge::moments::{KeptPoint, KeptPoints, Moment};
use crate::judge::{FrameSource, Judge, Judgement, playback, stream};
use crate::results::{CaseResult, SweepResult};

/// `None` if nothing is swept, or a given frame leaves nothing to draw.
pub(crate) fn of_case(
    frames: &FrameSource<'_>,
    flags: &SweepFlags,
    bug: bool,
) -> Result<Option<Sweep>> {
    if frames.is_given() {
        return Ok(None);
    }
    let last = FrameSpec {
        bug,
        ..frames.case.last_spec()
    };
    Sweep::of(frames.case, flags, &|name, from, to, warnings| {
        search::critical_values(frames, &last, name, from, to, warnings)
    })
}

/// Every frame of every point.
pub(crate) fn specs<'s>(
    case: &'s Case,
    sweep: &'s Sweep,
    bug: bool,
) -> impl Iterator<Item = FrameSpec> + use<'s> {
    (0..sweep.len()).flat_map(move |point| playback::specs_from(case, 0, &sweep.point(point), bug))
}

pub(crate) fn run<'a>(
    judge: &mut Judge<'a>,
    sweep: &Sweep,
    judgement: &mut Judgement<'a>,
    result: &mut CaseResult,
) -> Result<()> {
    let mut record = SweepRecord::new(sweep);
    judgement.points = check_points(judge, sweep, &mut record)?;
    let mut summary = record.result();
    if let Some(point) = record.simplest() {
        play_failure(
            judge,
            sweep,
            point,
            judgement,
            &mut summary,
            &mut result.warnings,
        )?;
    }
    if summary.failed > 0 && judgement.written.checks.all_hold() {
        return Err(problem!(
            "{} sweep points failed, but passed when drawn again",
            summary.failed
        )
        .help("the renderer is flaky; see `--repeat`"));
    }
    result.warnings.extend_from_slice(&sweep.warnings);
    result.sweep = Some(Box::new(summary));
    Ok(())
}

fn check_points(
    judge: &mut Judge<'_>,
    sweep: &Sweep,
    record: &mut SweepRecord<'_>,
) -> Result<KeptPoints> {
    let case = judge.case;
    let mut kept = KeptPoints::among(sweep.len());
    let mut point: u64 = 0;
    let mut first_failure = None;
    let specs = specs(case, sweep, judge.options.bug);
    stream::visit_frames(&mut judge.frames, specs, &mut |frames, shown| {
        let checks = judge.checker.check_all(frames, &shown)?;
        let moment = || Moment::new(&shown, checks.failures());
        if !checks.all_hold() {
            first_failure.get_or_insert_with(moment);
        }
        if shown.spec.frame < case.last_frame() {
            return Ok(ControlFlow::Continue(()));
        }

        if first_failure.is_some() {
            record.record_failure(point);
        }
        kept.offer(KeptPoint {
            number: point,
            cell: plot_cell(sweep, point),
            moment: first_failure.take().unwrap_or_else(moment),
        });
        point += 1;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(kept)
}

/// Plays a failing point again, for its messages and its frames.
fn play_failure<'a>(
    judge: &mut Judge<'a>,
    sweep: &Sweep,
    point: u64,
    judgement: &mut Judgement<'a>,
    summary: &mut SweepResult,
    warnings: &mut Vec<String>,
) -> Result<()> {
    // 0.30000000000000004 is shown as 0.3 if that fails too.
    for settings in [sweep.tidy_point(point), sweep.point(point)] {
        let playback = playback::play(judge, &settings, warnings)?;
        if !playback.failed {
            continue;
        }
        judgement.written.checks.absorb_failures(&playback.checks);
        summary.set_simplest(settings, &judge.case.settings, judge.options.bug);
        if let Some(moment) = playback.kept.leading.back() {
            judgement.points.insert_simplest(KeptPoint {
                number: point,
                cell: plot_cell(sweep, point),
                moment: moment.clone(),
            });
        }
        if !judgement.written.failed {
            judgement.swept = Some(playback);
        }
        break;
    }
    Ok(())
}
