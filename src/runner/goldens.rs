//! A case's frames against their goldens.

use std::sync::Arc;

use super::protocol::Task;
use super::stage::{Shot, Stage};
use crate::case::Case;
use crate::expect::{Check, Verdict};
use crate::frame::Frame;
use crate::golden::Mode;
use crate::golden::blessed_case::{self, Likeness};
use crate::golden::compare::{Comparison, Rules};
use crate::golden::sidecar::Sidecar;
use crate::golden::store::Golden;
use crate::problem::Result;
use crate::resolve::Origin;
use crate::scene::Scene;
use crate::{paths, timing};

pub(crate) struct GoldenShot<'a> {
    pub golden: Golden<'a>,
    pub frame: Arc<Frame>,
    /// The frame's number in its case.
    pub number: u32,
    /// What it was drawn from. Only kept where a sidecar may be written.
    pub scene: Option<Scene>,
    /// The golden's picture, if it exists.
    pub accepted: Result<Option<Arc<Frame>>>,
    pub check: Check,
    pub heat_map: Option<Frame>,
    /// Why a portable golden forgave nothing.
    pub why_exact: Option<String>,
}

pub(super) fn has_golden(case: &Case, frame: u32) -> bool {
    let listed = case.about.frames.as_ref().and_then(|frames| frames.golden.as_ref());
    case.golden_mode() != Mode::Off && listed.map_or(frame + 1 == case.frame_count(), |listed| listed.contains(&frame))
}

fn rules<'a>(case: &'a Case, shot: &'a Shot) -> Rules<'a> {
    Rules { mode: case.golden_mode(), tolerance: &case.about.tolerance, scene: shot.drawn_scene() }
}

/// The scene, if its golden is one that can forgive a driver.
fn portable_scene<'a>(rules: &Rules<'a>) -> Option<&'a Scene> {
    if rules.mode == Mode::Portable && rules.why_strict().is_none() { rules.scene } else { None }
}

fn likeness(case: &Case, shot: &Shot, scene: &Scene, golden: &Golden<'_>, picture: &Frame) -> Result<Likeness> {
    blessed_case::compare_scenes(&golden.sidecar_of(picture)?, case, shot.moment.frame, scene)
}

/// Holds a frame against the golden's picture. A driver is forgiven only on the scene that was blessed.
pub(crate) fn hold_against(case: &Case, shot: &Shot, golden: &Golden<'_>, picture: &Frame) -> Result<Comparison> {
    let rules = rules(case, shot);
    let likeness = match portable_scene(&rules) {
        Some(scene) if *shot.frame != *picture => likeness(case, shot, scene, golden, picture),
        _ => return rules.compare(&shot.frame, picture),
    };
    let mode = if likeness.is_ok() { Mode::Portable } else { Mode::Exact };
    let mut comparison = Rules { mode, ..rules }.compare(&shot.frame, picture)?;
    let remark = match likeness {
        Ok(Likeness::WithinRounding) => {
            "the scene has changed since the bless, by no more than a level; `rendercheck bless` records it".to_owned()
        }
        Err(why) if !comparison.verdict.pass => {
            comparison.why_exact = Some(why.message.clone());
            format!("compared exactly, with nothing put down to the driver: {}", why.message)
        }
        _ => return Ok(comparison),
    };
    let detail = comparison.verdict.detail.take();
    comparison.verdict.detail = Some([remark].into_iter().chain(detail).collect::<Vec<_>>().join("\n"));
    Ok(comparison)
}

pub(crate) fn golden_of<'a>(stage: &mut Stage<'a>, shot: &Shot) -> Golden<'a> {
    let adapter =
        (stage.case.about.per_adapter && shot.plan.origin == Origin::Drawn).then(|| stage.adapter_info()).flatten();
    Golden::of(stage.case, shot.moment.frame, adapter.as_ref().map(|adapter| adapter.name.as_str()))
}

/// The frame passes here, but would be compared exactly on another adapter. Better to learn that now than in CI.
fn unrecorded_scene(case: &Case, shot: &Shot, golden: &Golden<'_>, picture: &Frame, record: &str) -> Option<String> {
    let scene = portable_scene(&rules(case, shot))?;
    let is_as_written = shot.moment.settings.is_empty() && !shot.moment.bug;
    if case.about.per_adapter || !is_as_written {
        return None;
    }
    // With every digest in the sidecar's text, nothing has changed and it need not be parsed.
    let own = case.source.digest();
    if case.files.inputs().into_values().flatten().chain([own]).all(|digest| record.contains(&digest)) {
        return None;
    }
    let why = likeness(case, shot, scene, golden, picture).err()?.message;
    Some(format!("{why}, so another adapter's frame would be compared exactly; `rendercheck bless` records the scene"))
}

pub(super) fn compare<'a>(stage: &mut Stage<'a>, shot: &Shot, warnings: &mut Vec<String>) -> Result<GoldenShot<'a>> {
    let _scope = timing::scope("golden");
    let (golden, rules) = (golden_of(stage, shot), rules(stage.case, shot));
    warnings.extend(rules.why_strict().map(str::to_owned));
    let record = golden.sidecar_text();
    warnings.extend(golden.sidecar_damage(&record).map(|problem| problem.to_string()));
    if matches!(&shot.plan.origin, Origin::Image(path) if paths::is_same_file(path, &golden.path())) {
        warnings.push("the frame is the golden's own file, so comparing the two shows nothing".to_owned());
    }
    let accepted = golden.read().map(|frame| frame.map(Arc::new));
    let mut why_exact = None;
    let (verdict, heat_map) = match &accepted {
        Ok(Some(accepted)) => {
            let comparison = hold_against(stage.case, shot, &golden, accepted)?;
            why_exact = comparison.why_exact;
            if **accepted == *shot.frame && matches!(stage.options.task, Task::Run) {
                warnings.extend(unrecorded_scene(stage.case, shot, &golden, accepted, &record));
            }
            (comparison.verdict, comparison.heat_map)
        }
        _ => {
            rules.ignored(&shot.frame)?;
            let near = paths::other_letter_case(&golden.path()).filter(|near| *near != golden.path());
            let detail = near.map(|near| format!("{} differs only by letter case; rename it", paths::shown(&near)));
            (
                Verdict {
                    message: format!("there is no golden: {} is missing", paths::shown(&golden.path())),
                    detail,
                    ..Verdict::default()
                },
                None,
            )
        }
    };
    let name = (stage.case.frame_count() > 1).then(|| format!("frame {}", shot.moment.frame));
    let needs_scene = !verdict.pass || matches!(stage.options.task, Task::Bless(_));
    Ok(GoldenShot {
        golden,
        number: shot.moment.frame,
        scene: if needs_scene { shot.drawn_scene().cloned() } else { None },
        frame: shot.frame.clone(),
        accepted,
        check: Check { name, ..Check::new("golden", verdict) },
        heat_map,
        why_exact,
    })
}

impl GoldenShot<'_> {
    pub(super) fn picture(&self) -> Option<&Arc<Frame>> {
        self.accepted.as_ref().ok()?.as_ref()
    }

    /// Whether the frame differs from a golden that is known to be right by the case's assertions.
    pub(super) fn differs_from_right_frame(&self, case: &Case) -> bool {
        if self.check.verdict.pass {
            return false;
        }
        let Some(picture) = self.picture() else { return false };
        case.expects().is_empty()
            || self.golden.sidecar_of(picture).is_ok_and(|sidecar| blessed_case::met_present_assertions(&sidecar, case))
    }

    pub(super) fn changes(&self, now: &Sidecar) -> Vec<String> {
        let Some(picture) = self.picture() else { return Vec::new() };
        match Sidecar::read(&self.golden.sidecar_path())
            .map(|sidecar| sidecar.map(|sidecar| sidecar.changes(now, picture)))
        {
            Ok(Some(changes)) if changes.is_empty() => {
                vec!["nothing that was recorded: not the case, its files or the adapter".to_owned()]
            }
            Ok(Some(changes)) => changes,
            Ok(None) => vec!["unknown: the golden has no sidecar".to_owned()],
            Err(problem) => vec![format!("unknown: {}", problem.message)],
        }
    }
}
