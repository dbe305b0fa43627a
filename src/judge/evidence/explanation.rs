//! A frame's panels and its diagnosis.

use std::path::Path;

use super::candidates::{self, Against, Effort, NamedPanels};
use super::passes;
use crate::base::problem::{Result, problem};
use crate::base::{limits, paths, threads, timing};
use crate::case::{Case, FrameSpec, GoldenMode};
use crate::diagnose::{self, Diagnosis, Finding, Hints, Setting};
use crate::judge::panels::{Panel, Panels, origin_or_nothing};
use crate::judge::{CaseFrame, FrameSource, Judgement, scene_facts};
use crate::picture::geometry::Rect;
use crate::picture::metadata::Metadata;
use crate::resolve::Origin;
use crate::results::{CaseResult, Check, Evidence};
use crate::scene::View;

const UNDIAGNOSED: &str = "no cause was looked for; run it again without --no-diagnosis";

pub(crate) struct Explanation {
    pub shown: CaseFrame,
    pub panels: Panels,
    /// What the frame was diagnosed against.
    pub against: Option<Panel>,
    pub diagnosis: Diagnosis,
    pub is_diagnosed: bool,
    /// What the panels show in the frame's place.
    pub target: Option<View>,
}

impl Explanation {
    /// Of a frame that was not judged.
    pub(crate) fn of_frame(frames: &mut FrameSource<'_>, shown: &CaseFrame) -> Result<Self> {
        Self::new(frames, shown, None, &NamedPanels::default())
    }

    /// Gives `result` the findings too, followed by those that checks made at other moments.
    pub(crate) fn of_judgement(
        frames: &mut FrameSource<'_>,
        judgement: &Judgement<'_>,
        named: &NamedPanels,
        result: &mut CaseResult,
    ) -> Result<Self> {
        let shown = shown_frame(judgement)?;
        let (own, elsewhere) = split_at_moment(result, &frames.case.describe(&shown.spec));
        let mut explanation = Self::new(frames, shown, Some(&own), named)?;
        let mut goldens = judgement.written.goldens.iter();
        if let Some(why_exact) = goldens.find_map(|golden| golden.why_exact.as_ref()) {
            doubt_the_driver(&mut explanation.diagnosis.findings, why_exact);
        }
        // Whatever else seems to have happened in a shader's noise is chance.
        if let Some(noise) = shader_noise(&own) {
            explanation.diagnosis.findings = vec![noise.clone()];
        }
        result.findings = with_findings_of(&elsewhere, &explanation.diagnosis.findings);
        Ok(explanation)
    }

    /// Beside the pictures that are stored for it, with no cause.
    pub(crate) fn undiagnosed(
        frames: &mut FrameSource<'_>,
        judgement: &Judgement<'_>,
        result: &CaseResult,
    ) -> Result<Self> {
        let shown = shown_frame(judgement)?;
        let mut panels = panels_of(frames, shown, Effort::Stored)?;
        let (own, _) = split_at_moment(result, &frames.case.describe(&shown.spec));
        panels.focus = wrong_area(&own);
        Ok(Self {
            shown: shown.clone(),
            panels,
            against: None,
            diagnosis: Diagnosis {
                notes: vec![UNDIAGNOSED.to_owned()],
                ..Diagnosis::default()
            },
            is_diagnosed: false,
            target: None,
        })
    }

    fn new(
        frames: &mut FrameSource<'_>,
        shown: &CaseFrame,
        result: Option<&CaseResult>,
        named: &NamedPanels,
    ) -> Result<Self> {
        frames.report_alive();
        let chosen = candidates::choose(frames, shown, result, named)?;
        let _scope = timing::scope("diagnose");
        if chosen.against.is_none()
            && let Some(explanation) =
                result.and_then(|result| Self::of_target(frames, shown, result))
        {
            return Ok(explanation);
        }
        let mut diagnosis = diagnosis_of(frames, shown, chosen.against.as_ref(), result);
        passes::explain(frames, shown, chosen.against.as_ref(), &mut diagnosis);
        let panels = Panels {
            before: chosen.before,
            after: Panel::new(origin_of(frames, shown), shown.frame.clone()),
            reference: chosen.reference,
            focus: diagnosis.focus().or(result.and_then(wrong_area)),
            regions: diagnosis.regions(),
        };
        Ok(Self {
            shown: shown.clone(),
            panels,
            against: chosen.against.map(|against| against.panel),
            diagnosis,
            is_diagnosed: true,
            target: None,
        })
    }

    /// With a target in the frame's place, if the first check that failed was of one.
    fn of_target(
        frames: &mut FrameSource<'_>,
        shown: &CaseFrame,
        result: &CaseResult,
    ) -> Option<Self> {
        let check = result.failed_checks().next()?;
        let target = check.target.as_ref()?;
        let picture = target.picture.clone()?;
        let expected = check
            .verdict
            .expected
            .clone()
            .map(|(name, frame)| Panel::new(name, frame));

        let mut diagnosis = match &expected {
            Some(panel) => diagnose::pair_within(&picture, &panel.frame, 0, &Hints::default()),
            None => Diagnosis::default(),
        };
        diagnosis.add_measured(check.verdict.findings.iter().cloned());
        passes::explain(frames, shown, None, &mut diagnosis);
        for finding in &mut diagnosis.findings {
            finding.target.get_or_insert_with(|| target.name.clone());
        }

        let origin = origin_of_target(&target.name, frames, shown);
        Some(Self {
            shown: shown.clone(),
            panels: Panels {
                before: None,
                after: Panel::new(origin, picture),
                reference: expected.clone(),
                focus: diagnosis.focus().or(check.verdict.rect),
                regions: diagnosis.regions(),
            },
            against: expected,
            diagnosis,
            is_diagnosed: true,
            target: target.view,
        })
    }

    /// What sets the frame apart from the case's plain one: settings, the bug, and its number.
    pub(crate) fn circumstances(&self, case: &Case) -> String {
        circumstances(case, &self.shown.spec).join(", ")
    }

    /// All of the evidence but its files.
    pub(crate) fn summary(&self, case: &Case) -> Evidence {
        Evidence {
            moment: case.describe(&self.shown.spec),
            against: origin_or_nothing(self.against.as_ref()),
            panels: self.panels.in_colors().origins(),
            verdict: self.panels.ranking().text,
            notes: self.diagnosis.remarks(),
            undiagnosed: !self.is_diagnosed,
            ..Evidence::default()
        }
    }
}

fn shown_frame<'j>(judgement: &'j Judgement<'_>) -> Result<&'j CaseFrame> {
    let shown = judgement.shown().shown.as_ref();
    shown.ok_or_else(|| problem!("no frame was drawn"))
}

/// The result without the failures of other moments, and those.
fn split_at_moment(result: &CaseResult, moment: &str) -> (CaseResult, Vec<Check>) {
    let mut own = result.clone();
    let is_elsewhere =
        |check: &mut Check| check.failed() && !check.moment.is_empty() && check.moment != moment;
    let elsewhere = own.checks.extract_if(.., is_elsewhere).collect();
    (own, elsewhere)
}

/// Each says when it was, unless its cause has been named already.
fn with_findings_of(elsewhere: &[Check], own: &[Finding]) -> Vec<Finding> {
    let mut findings = own.to_vec();
    for check in elsewhere {
        let named = findings.len();
        for finding in &check.verdict.findings {
            if !findings[..named]
                .iter()
                .any(|found| found.cause.has_name_of(&finding.cause))
            {
                let mut finding = finding.clone();
                finding.summary += &format!(", at {}", check.moment);
                findings.push(finding);
            }
        }
    }
    findings
}

/// Of a frame that is not diagnosed.
pub(super) fn panels_of(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    effort: Effort,
) -> Result<Panels> {
    let [before, reference] = candidates::beside(frames, shown, effort)?;
    Ok(Panels {
        before,
        after: Panel::new(origin_of(frames, shown), shown.frame.clone()),
        reference,
        focus: None,
        regions: Vec::new(),
    })
}

/// Noise is usually put down to a driver, which is just what cannot be said of a golden that forgave nothing.
fn doubt_the_driver(findings: &mut [Finding], why_exact: &str) {
    for finding in findings
        .iter_mut()
        .filter(|finding| finding.cause.is_noise())
    {
        finding.usually = format!("a very small change or another driver; here {why_exact}");
        finding.experiment =
            "run it on the adapter that blessed it, and bless it again if the frame is right"
                .to_owned();
    }
}

fn shader_noise(result: &CaseResult) -> Option<&Finding> {
    let mut measured = result
        .failed_checks()
        .flat_map(|check| &check.verdict.findings);
    measured.find(|finding| finding.cause.is_shader_noise())
}

fn wrong_area(result: &CaseResult) -> Option<Rect> {
    result
        .failed_on_frame()
        .find_map(|check| check.verdict.rect)
}

fn setting_of(case: &Case, shown: &CaseFrame) -> Setting {
    match shown.drawn_scene() {
        None => Setting::ForeignFrame,
        Some(_) if case.golden_mode() == GoldenMode::Exact => Setting::CouldBePortable,
        Some(_) => Setting::Drawn,
    }
}

fn diagnosis_of(
    frames: &FrameSource<'_>,
    shown: &CaseFrame,
    against: Option<&Against>,
    result: Option<&CaseResult>,
) -> Diagnosis {
    let case = frames.case;
    let mut hints = scene_facts::hints(&shown.plan.scene, shown.drawn_scene().is_some());
    hints.setting = setting_of(case, shown);
    hints.structural = case.golden_mode() == GoldenMode::Structural;
    let mut diagnosis = Diagnosis::default();
    if let Some(against) = against {
        hints.changes.clone_from(&against.changes);
        hints.ignored.clone_from(&against.ignored);
        if case.is_picture()
            && let Some(golden) = &against.file
        {
            hints.add_metadata([golden, &case.source.path].map(|file| metadata_of(file)));
        }
        let [image, reference] = [&shown.frame, &against.panel.frame];
        let size_tolerance = against.size_tolerance;
        diagnosis = threads::within(frames.cores(), || {
            diagnose::pair_within(image, reference, size_tolerance, &hints)
        });
    }
    let failed = result.into_iter().flat_map(CaseResult::failed_on_frame);
    diagnosis.add_measured(failed.flat_map(|check| check.verdict.findings.iter().cloned()));

    // With nothing to hold it against, the frame alone may still show why an assertion fails.
    if let Some(result) = result
        && result.fails_assertions()
        && !case.has_no_frame()
        && against.is_none()
        && diagnosis.findings.is_empty()
    {
        let wrong = wrong_area(result);
        diagnosis.findings = diagnose::lone(&shown.frame, &hints).findings;
        diagnosis
            .findings
            .retain(|finding| may_concern(finding, wrong));
    }
    diagnosis
}

fn metadata_of(file: &Path) -> Metadata {
    Metadata::of(&paths::read(file, limits::FILE_BYTES).unwrap_or_default())
}

fn may_concern(finding: &Finding, wrong: Option<Rect>) -> bool {
    match (finding.area, wrong) {
        (Some(area), Some(wrong)) => area.intersection(wrong).area() > 0,
        _ => true,
    }
}

pub(super) fn origin_of_target(
    name: &str,
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
) -> String {
    format!("the target `{name}`, {}", origin_of(frames, shown))
}

fn origin_of(frames: &mut FrameSource<'_>, shown: &CaseFrame) -> String {
    let source = match &shown.plan.origin {
        Origin::Drawn => {
            let adapter = frames.adapter_info().map(|adapter| adapter.name);
            format!("drawn now on {}", adapter.unwrap_or_default())
        }
        Origin::Image(path) => paths::shown(path),
        Origin::Renderer(name) => format!("drawn now by the renderer {name}"),
    };
    let mut parts = vec![source];
    parts.extend(circumstances(frames.case, &shown.spec));
    parts.join(", ")
}

fn circumstances(case: &Case, spec: &FrameSpec) -> Vec<String> {
    let mut parts: Vec<String> = spec.settings.iter().map(ToString::to_string).collect();
    if spec.bug {
        parts.push(format!("[bug] {}", case.bug_text()));
    }
    if case.frame_count() > 1 {
        parts.push(format!("frame {}", spec.frame));
    }
    parts
}
