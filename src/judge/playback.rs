//! Plays a case's frames from first to last, at one set of values.

use std::ops::ControlFlow;

use super::assertions::AssertionChecks;
use super::goldens::{self, GoldenCheck};
use super::moments::{KEPT_BYTES, KeptFrames, Moment};
use super::{CaseFrame, FrameSource, Judge, Purpose, stream};
use crate::base::problem::Result;
use crate::case::{Case, FrameSpec};
use crate::results::{Check, Setting};

/// How many frames the report gets up to a failure, and after it, unless `frames.keep` says.
const KEPT_FRAMES: u32 = 300;

pub(crate) struct Playback<'a> {
    pub(super) checks: AssertionChecks,
    pub(super) golden_checks: Vec<Check>,
    /// Those that failed, and in a bless all.
    pub goldens: Vec<GoldenCheck<'a>>,
    /// The first frame that shows a fault, or else the last.
    pub shown: Option<CaseFrame>,
    pub(super) failed: bool,
    pub kept: KeptFrames,
    /// Of every frame, if they were asked for.
    pub digests: Vec<String>,
}

impl<'a> Playback<'a> {
    fn new(case: &Case) -> Self {
        let keep = case.about.frames.as_ref().and_then(|frames| frames.keep);
        Self {
            checks: AssertionChecks::none(case),
            golden_checks: Vec::new(),
            goldens: Vec::new(),
            shown: None,
            failed: false,
            kept: KeptFrames::new(keep.unwrap_or(KEPT_FRAMES) as usize),
            digests: Vec::new(),
        }
    }

    fn keep_golden(&mut self, mut golden: GoldenCheck<'a>, shown: &CaseFrame, purpose: Purpose) {
        self.golden_checks.push(golden.check.clone());
        if !golden.check.failed() && purpose != Purpose::Bless {
            return;
        }
        // A long sequence may have a golden for every frame.
        if self.goldens.len() * shown.frame.bytes().len() > KEPT_BYTES {
            golden.compress();
        }
        self.goldens.push(golden);
    }

    /// What follows the first failure is still checked, and kept only for a run's report.
    fn show(&mut self, shown: CaseFrame, moment: Moment, purpose: Purpose) {
        if !self.failed {
            self.failed = moment.shows_a_fault();
            self.kept.lead_up(moment);
            self.shown = Some(shown);
        } else if purpose == Purpose::Check {
            self.kept.follow(moment);
        }
    }
}

/// Every frame at one sweep point. A given frame stands for the last alone.
pub(super) fn specs_at(
    frames: &FrameSource<'_>,
    point: &[Setting],
    bug: bool,
) -> impl Iterator<Item = FrameSpec> + use<> {
    let first = if frames.is_given() {
        frames.case.last_frame()
    } else {
        0
    };
    specs_from(frames.case, first, point, bug)
}

pub(super) fn specs_from(
    case: &Case,
    first: u32,
    point: &[Setting],
    bug: bool,
) -> impl Iterator<Item = FrameSpec> + use<> {
    let settings = [&case.settings, point].concat();
    (first..case.frame_count()).map(move |frame| FrameSpec {
        settings: settings.clone(),
        frame,
        bug,
    })
}

/// With no `point` it is the case as written, which alone has goldens.
pub(super) fn play<'a>(
    judge: &mut Judge<'a>,
    point: &[Setting],
    warnings: &mut Vec<String>,
) -> Result<Playback<'a>> {
    let Judge {
        case,
        options,
        frames,
        checker,
    } = judge;
    let mut playback = Playback::new(case);
    let specs = specs_at(frames, point, options.bug);
    stream::visit_frames(frames, specs, &mut |frames, shown| {
        let checks = checker.check_all(frames, &shown)?;
        let mut moment = Moment::new(&shown, checks.failures());
        playback
            .checks
            .absorb(checks, || case.describe(&shown.spec));
        if point.is_empty() && case.has_golden(shown.spec.frame) {
            let golden = goldens::check(frames, &shown, options.purpose, warnings)?;
            if golden.check.failed() {
                moment.failures.push(golden.check.clone());
            }
            playback.keep_golden(golden, &shown, options.purpose);
        }
        if options.keeps_digests {
            playback.digests.push(shown.frame.digest());
        }
        playback.show(shown, moment, options.purpose);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(playback)
}
