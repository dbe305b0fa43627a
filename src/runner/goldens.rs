//! A case's frames against their goldens.

use std::sync::Arc;

use super::stage::{Shot, Stage};
use crate::case::Case;
use crate::expect::{Check, Verdict};
use crate::frame::Frame;
use crate::golden::Mode;
use crate::golden::compare::Rules;
use crate::golden::sidecar::Sidecar;
use crate::golden::store::Golden;
use crate::problem::Result;
use crate::resolve::Origin;
use crate::{paths, timing};

pub(crate) struct GoldenShot<'a> {
    pub golden: Golden<'a>,
    pub frame: Arc<Frame>,
    /// The golden's picture, if it exists.
    pub accepted: Result<Option<Arc<Frame>>>,
    pub check: Check,
    pub heat_map: Option<Frame>,
}

pub(super) fn has_golden(case: &Case, frame: u32) -> bool {
    let listed = case.about.frames.as_ref().and_then(|frames| frames.golden.as_ref());
    case.golden_mode() != Mode::Off && listed.map_or(frame + 1 == case.frame_count(), |listed| listed.contains(&frame))
}

pub(crate) fn rules<'a>(case: &'a Case, shot: &'a Shot) -> Rules<'a> {
    Rules { mode: case.golden_mode(), tolerance: &case.about.tolerance, scene: shot.drawn_scene() }
}

pub(crate) fn golden_of<'a>(stage: &mut Stage<'a>, shot: &Shot) -> Golden<'a> {
    let adapter =
        (stage.case.about.per_adapter && shot.plan.origin == Origin::Drawn).then(|| stage.adapter_info()).flatten();
    Golden::of(stage.case, shot.moment.frame, adapter.as_ref().map(|adapter| adapter.name.as_str()))
}

pub(super) fn compare<'a>(stage: &mut Stage<'a>, shot: &Shot, warnings: &mut Vec<String>) -> Result<GoldenShot<'a>> {
    let _scope = timing::scope("golden");
    let (golden, rules) = (golden_of(stage, shot), rules(stage.case, shot));
    warnings.extend(rules.why_strict().map(str::to_owned));
    warnings.extend(golden.sidecar_damage().map(|problem| problem.to_string()));
    let accepted = golden.read().map(|frame| frame.map(Arc::new));
    let (verdict, heat_map) = match &accepted {
        Ok(Some(accepted)) => {
            rules.compare(&shot.frame, accepted).map(|comparison| (comparison.verdict, comparison.heat_map))?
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
    Ok(GoldenShot {
        golden,
        frame: shot.frame.clone(),
        accepted,
        check: Check { name, ..Check::new("golden", verdict) },
        heat_map,
    })
}

impl GoldenShot<'_> {
    pub(super) fn picture(&self) -> Option<&Arc<Frame>> {
        self.accepted.as_ref().ok()?.as_ref()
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
