//! A case's frames against their goldens.

use std::cell::RefCell;
use std::sync::Arc;

use super::{CaseFrame, FrameSource, Purpose, targets};
use crate::base::problem::Result;
use crate::base::{letter_case, paths, timing};
use crate::case::{Case, GoldenMode};
use crate::golden::blessed_case::{self, Likeness};
use crate::golden::compare::{Comparison, Rules};
use crate::golden::store::Golden;
use crate::picture::{Frame, HeldFrame};
use crate::resolve::Origin;
use crate::results::{AdapterInfo, Check, CheckKind, Sidecar, TargetRecord, Verdict};
use crate::scene::Scene;

/// One frame, held against its golden.
pub(crate) struct GoldenCheck<'a> {
    pub golden: Golden<'a>,
    pub destination: Destination<'a>,
    pub frame: HeldFrame,
    /// The frame's number in its case.
    pub number: u32,
    /// What it was drawn from. Only kept where a sidecar may be written.
    pub scene: Option<Scene>,
    /// What that left in its targets.
    pub targets: Vec<TargetRecord>,
    /// The golden's picture, if it exists.
    pub accepted: Result<Option<HeldFrame>>,
    pub check: Check,
    /// How the frame differs from the picture, if by enough to fail.
    pub change: Option<String>,
    pub heat_map: Option<HeldFrame>,
    /// Why a portable golden forgave nothing.
    pub why_exact: Option<String>,
}

/// What accepting the frame would do.
pub(crate) enum Destination<'a> {
    /// Write the golden that it was held against.
    Same,
    /// Leave that one to the others, and give the variant this one.
    NewVariant(Golden<'a>),
    /// Remove the variant's own golden, since the plain one will do.
    Plain,
}

/// The one that the frame is held against.
pub(super) fn golden_of<'a>(frames: &mut FrameSource<'a>, shown: &CaseFrame) -> Golden<'a> {
    plain_golden_of(frames, shown).or_of_variant()
}

fn plain_golden_of<'a>(frames: &mut FrameSource<'a>, shown: &CaseFrame) -> Golden<'a> {
    let case = frames.case;
    let mut adapter = None;
    if case.about.per_adapter && shown.plan.origin == Origin::Drawn {
        adapter = frames.adapter_info().map(|adapter| adapter.name);
    }
    Golden::new(case.suite(), case.golden_id(shown.spec.frame, adapter))
}

pub(super) fn check<'a>(
    frames: &mut FrameSource<'a>,
    shown: &CaseFrame,
    purpose: Purpose,
    warnings: &mut Vec<String>,
) -> Result<GoldenCheck<'a>> {
    let _scope = timing::scope("golden");
    let case = frames.case;
    let plain = plain_golden_of(frames, shown);
    let golden = plain.clone().or_of_variant();
    let sidecar_text = golden.sidecar_text();
    warn_of_weak_comparison(case, shown, &golden, &sidecar_text, warnings);

    let accepted = golden.read().map(|picture| picture.map(Arc::new));
    let comparison = match &accepted {
        Ok(Some(picture)) => {
            if purpose == Purpose::Check && *picture == shown.frame {
                warnings.extend(unrecorded_scene(
                    case,
                    shown,
                    &golden,
                    picture,
                    &sidecar_text,
                ));
            }
            hold_against(frames, shown, &golden, picture)?
        }
        _ => {
            // A tolerance that cannot be right is refused before the first bless.
            rules(case, shown.drawn_scene()).ignored(shown.frame.size())?;
            Comparison::without_difference(missing(&golden, purpose))
        }
    };

    let mut check = Check::new(CheckKind::Golden, comparison.verdict);
    if case.frame_count() > 1 {
        check.name = Some(format!("frame {}", shown.spec.frame));
        check.moment = case.describe(&shown.spec);
    }
    let may_be_blessed = check.failed() || purpose == Purpose::Bless;
    let destination = match &accepted {
        Ok(Some(_)) => destination(frames, shown, &plain, &golden, &check)?,
        _ => Destination::Same,
    };
    let mut scene = None;
    let mut targets = Vec::new();
    if may_be_blessed && let Some(drawn) = shown.drawn_scene() {
        scene = Some(drawn.clone());
        targets = targets::records(frames, drawn)?;
    }
    Ok(GoldenCheck {
        golden,
        destination,
        frame: HeldFrame::Whole(shown.frame.clone()),
        number: shown.spec.frame,
        scene,
        targets,
        accepted: accepted.map(|picture| picture.map(HeldFrame::Whole)),
        check,
        change: comparison.change,
        heat_map: comparison.heat_map.map(HeldFrame::from),
        why_exact: comparison.why_exact,
    })
}

/// `used` exists, and is either `plain` or its variant.
fn destination<'a>(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    plain: &Golden<'a>,
    used: &Golden<'a>,
    check: &Check,
) -> Result<Destination<'a>> {
    if used.id == plain.id {
        return Ok(plain
            .of_variant()
            .map_or(Destination::Same, Destination::NewVariant));
    }
    if check.failed()
        && let Ok(Some(picture)) = plain.read()
        && hold_against(frames, shown, plain, &picture)?.verdict.pass
    {
        return Ok(Destination::Plain);
    }
    Ok(Destination::Same)
}

fn warn_of_weak_comparison(
    case: &Case,
    shown: &CaseFrame,
    golden: &Golden<'_>,
    sidecar_text: &str,
    warnings: &mut Vec<String>,
) {
    if let Some(why) = rules(case, shown.drawn_scene()).why_strict() {
        warnings.push(why.to_owned());
    }
    if case.about.per_adapter && shown.drawn_scene().is_none() {
        let why = "`per_adapter` does nothing, since no adapter drew this frame; \
                   `--variant NAME` keeps a golden for a back end or a platform";
        warnings.push(why.to_owned());
    }
    if let Some(damage) = golden.sidecar_damage(sidecar_text) {
        warnings.push(damage.to_string());
    }
    if let Origin::Image(path) = &shown.plan.origin
        && paths::is_same_file(path, &golden.path())
    {
        warnings.push(
            "the frame is the golden's own file, so comparing the two shows nothing".to_owned(),
        );
    }
}

fn missing(golden: &Golden<'_>, purpose: Purpose) -> Verdict {
    let path = golden.path();
    let verdict = Verdict::fail_overall(format!(
        "there is no golden: {} is missing",
        paths::shown(&path)
    ));
    // A bless drops this verdict, and would list the folder anew after each golden that it writes.
    if purpose == Purpose::Bless {
        return verdict;
    }
    match letter_case::other_spelling(&path) {
        Some(near) if near != path => verdict.with_detail(format!(
            "{} differs only by letter case; rename it",
            paths::shown(&near)
        )),
        _ => verdict,
    }
}

pub(super) fn rules<'a>(case: &'a Case, scene: Option<&'a Scene>) -> Rules<'a> {
    Rules {
        mode: case.golden_mode(),
        tolerance: &case.strictness.tolerance,
        scene,
        redraw: None,
    }
}

fn likeness(
    case: &Case,
    shown: &CaseFrame,
    scene: &Scene,
    golden: &Golden<'_>,
    picture: &Frame,
) -> Result<Likeness> {
    let sidecar = golden.sidecar_of(picture)?;
    blessed_case::compare_scenes(&sidecar, case, shown.spec.frame, scene)
}

/// Holds a frame against the golden's picture. A driver is forgiven only on the scene that was blessed.
pub(super) fn hold_against(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    golden: &Golden<'_>,
    picture: &Frame,
) -> Result<Comparison> {
    let case = frames.case;
    let frames = RefCell::new(frames);
    let redraw = |scene: &Scene, area| frames.borrow_mut().draw_area(scene, area);
    let rules = Rules {
        redraw: Some(&redraw),
        ..rules(case, shown.drawn_scene())
    };
    let likeness = match rules.portable_scene() {
        Some(scene) if *shown.frame != *picture => likeness(case, shown, scene, golden, picture),
        _ => return rules.compare(&shown.frame, picture),
    };
    let mode = if likeness.is_ok() {
        GoldenMode::Portable
    } else {
        GoldenMode::Exact
    };
    let mut comparison = Rules { mode, ..rules }.compare(&shown.frame, picture)?;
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
    comparison.verdict = comparison.verdict.with_first_detail(remark);
    Ok(comparison)
}

/// The frame passes here, but would be compared exactly on another adapter. Better to learn that now than in CI.
fn unrecorded_scene(
    case: &Case,
    shown: &CaseFrame,
    golden: &Golden<'_>,
    picture: &Frame,
    sidecar_text: &str,
) -> Option<String> {
    let scene = rules(case, shown.drawn_scene()).portable_scene()?;
    let is_as_written = shown.spec.settings.is_empty() && !shown.spec.bug;
    // A bless under `--variant` leaves the plain golden's sidecar alone.
    let has_variant = case.suite().flags.variant.is_some();
    if case.about.per_adapter || has_variant || !is_as_written {
        return None;
    }
    // With every digest in the sidecar's text, nothing has changed and it need not be parsed.
    let input_digests = case.files.inputs().into_values().flatten();
    let mut digests = input_digests.chain([case.source.digest()]);
    if digests.all(|digest| sidecar_text.contains(&digest)) {
        return None;
    }
    let why = likeness(case, shown, scene, golden, picture).err()?.message;
    Some(format!(
        "{why}, so another adapter's frame would be compared exactly; `rendercheck bless` records the scene"
    ))
}

impl GoldenCheck<'_> {
    pub(crate) fn picture(&self) -> Option<Arc<Frame>> {
        Some(self.accepted.as_ref().ok()?.as_ref()?.get())
    }

    /// The record that blessing the frame would keep.
    pub(crate) fn sidecar(
        &self,
        case: &Case,
        adapter: Option<&AdapterInfo>,
        checks: &[Check],
    ) -> Sidecar {
        Sidecar {
            targets: self.targets.clone(),
            ..Sidecar::new(
                case,
                &self.frame.get(),
                self.scene.as_ref(),
                adapter,
                checks,
            )
        }
    }

    pub(super) fn compress(&mut self) {
        let accepted = self.accepted.iter_mut().flatten();
        for held in accepted.chain(&mut self.heat_map).chain([&mut self.frame]) {
            held.compress();
        }
    }

    /// Whether the frame differs from a golden that is known to be right by the case's assertions.
    pub(super) fn differs_from_right_frame(&self, case: &Case) -> bool {
        if !self.check.failed() {
            return false;
        }
        let Some(picture) = self.picture() else {
            return false;
        };
        if case.expects().is_empty() {
            return true;
        }
        let sidecar = self.golden.sidecar_of(&picture);
        sidecar.is_ok_and(|sidecar| blessed_case::met_present_assertions(&sidecar, case))
    }

    /// Whether the golden was blessed from the same files as `now` records, on another adapter.
    pub(crate) fn is_of_another_adapter(&self, now: &Sidecar) -> bool {
        let Some(picture) = self.picture() else {
            return false;
        };
        let blessed = self.golden.sidecar_of(&picture);
        blessed.is_ok_and(|blessed| blessed.differs_by_adapter_alone(now))
    }

    /// What has changed since the bless, if there was one. `overrides` are what the command line adds to the case.
    pub(crate) fn changes(&self, now: &Sidecar, overrides: Option<&str>) -> Vec<String> {
        if !self.golden.has_sidecar() {
            return Vec::new();
        }
        let Some(picture) = self.picture() else {
            return Vec::new();
        };
        let mut changes = match Sidecar::read(&self.golden.sidecar_path()) {
            Ok(Some(blessed)) => blessed.changes(now, &picture),
            Ok(None) => vec!["unknown: the golden has no sidecar".to_owned()],
            Err(problem) => vec![format!("unknown: {}", problem.message)],
        };
        if let Some(overrides) = overrides {
            changes.push(format!("the command line: {overrides}"));
        }
        if changes.is_empty() && !now.used_an_adapter() {
            let unrecorded = "nothing that was recorded; a renderer's settings are not, and of its files only its scripts and `inputs` are";
            changes.push(unrecorded.to_owned());
        } else if changes.is_empty() {
            changes.push(
                "nothing that was recorded: not the case, its files or the adapter".to_owned(),
            );
        }
        changes
    }
}
