//! The files that a failed case leaves in the reports folder.

use super::folder::{
    AFTER, BUNDLE, CASE_DATA, DIFFERENCE, HEAT_MAP, ReportFolder, SWEEP_PLOT, TRIPTYCH,
};
use super::{case_data, marks, plot, triptych};
use crate::base::problem::Result;
use crate::base::{paths, timing};
use crate::case::Case;
use crate::judge::evidence::Explanation;
use crate::judge::panels::{Panel, Panels};
use crate::judge::targets::{self, TargetPlane};
use crate::judge::{Destination, GoldenCheck, Judge, Judgement, inspect, replay};
use crate::picture::{Frame, encode};
use crate::results::{AdapterInfo, CaseResult, Check, Evidence, KeptFrame, PendingFrame, Sidecar};

/// As many as leave the top of a triptych short enough to read.
const MOST_FAILURES: usize = 2;

/// `checks` may hold passes too, which are left out.
pub(crate) fn draw_triptych(explanation: &Explanation, title: &str, checks: &[Check]) -> Frame {
    let mut remarks = triptych::causes("Cause", &explanation.diagnosis);
    for check in checks
        .iter()
        .filter(|check| check.failed())
        .take(MOST_FAILURES)
    {
        remarks.push(failure_remark(check));
    }
    triptych::draw(&explanation.panels, title, &remarks)
}

pub(super) fn failure_remark(check: &Check) -> String {
    format!("Failed {}: {}", check.kind, check.verdict.message)
}

/// Gives `result` its evidence and its pending frames.
pub(crate) fn write(
    judge: &mut Judge<'_>,
    judgement: &Judgement<'_>,
    explanation: &Explanation,
    result: &mut CaseResult,
) -> Result<()> {
    let _scope = timing::scope("report");
    let case = judge.case;
    let mut files = FailureFiles {
        case,
        explanation,
        adapter: judge.frames.adapter_info(),
        folder: ReportFolder::new(&case.suite().reports),
        evidence: explanation.summary(case),
    };
    files.write_pictures(result)?;
    let targets = match explanation.shown.drawn_scene() {
        Some(scene) => targets::planes(&mut judge.frames, scene)?,
        None => Vec::new(),
    };
    files.write_page_data(judgement, &targets)?;
    // The digests are kept for nothing else.
    if judge.options.keeps_digests && !case.is_picture() {
        let bundle = replay::pack(
            case,
            &explanation.shown.spec,
            files.adapter.as_ref(),
            judgement.shown(),
        )?;
        files.put(BUNDLE, &bundle)?;
    }
    let goldens = judgement.written.goldens.iter();
    for (place, golden) in goldens.filter(|golden| golden.check.failed()).enumerate() {
        if place == 0 {
            files.describe_failed_golden(golden, result)?;
        }
        if !result.overridden {
            result.pending.push(files.write_pending(golden, result)?);
        }
    }
    result.evidence = Some(Box::new(files.evidence));
    Ok(())
}

struct FailureFiles<'a> {
    case: &'a Case,
    explanation: &'a Explanation,
    adapter: Option<AdapterInfo>,
    folder: ReportFolder,
    evidence: Evidence,
}

impl FailureFiles<'_> {
    /// The file's path from the reports folder.
    fn name_of(&self, file: &str) -> String {
        format!("{}/{file}", self.case.name)
    }

    fn put(&mut self, file: &str, bytes: &[u8]) -> Result<String> {
        let name = self.name_of(file);
        self.folder.write(&name, bytes)?;
        self.evidence.files.push(name.clone());
        Ok(name)
    }

    fn put_picture(&mut self, file: &str, picture: &Frame) -> Result<String> {
        self.put(file, &encode::quick_png(picture))
    }

    fn write_pictures(&mut self, result: &CaseResult) -> Result<()> {
        let Explanation {
            shown,
            panels,
            against,
            ..
        } = self.explanation;
        self.put_picture(AFTER, &shown.frame)?;

        let other = against
            .as_ref()
            .or(panels.before.as_ref())
            .or(panels.reference.as_ref());
        let difference = marks::difference(
            &panels.after.frame,
            other.map(|panel| &*panel.frame),
            panels.focus,
        );
        self.put_picture(DIFFERENCE, &difference)?;

        let triptych = draw_triptych(self.explanation, &self.case.name, &result.checks);
        let name = self.put_picture(TRIPTYCH, &triptych)?;
        self.evidence.triptych = paths::shown(&self.folder.path(&name));

        if let Some(sweep) = &result.sweep
            && sweep.failed > 0
        {
            self.put_picture(SWEEP_PLOT, &plot::draw(&sweep.plot))?;
        }
        Ok(())
    }

    fn write_page_data(
        &mut self,
        judgement: &Judgement<'_>,
        targets: &[TargetPlane],
    ) -> Result<()> {
        let case = self.case;
        // The page has one slider, and a case's frames have the first claim on it.
        let kept: Vec<&KeptFrame> = if judgement.sweep_frames.is_empty() || case.frame_count() > 1 {
            judgement.shown().recent.frames.iter().collect()
        } else {
            judgement.sweep_frames.iter().collect()
        };
        let draws = match self.explanation.shown.drawn_scene() {
            Some(scene) => inspect::summaries(case, scene),
            None => Vec::new(),
        };
        let script = case_data::script(
            &case.name,
            &self.explanation.panels,
            &kept,
            &case.source.text,
            &draws,
            targets,
        );
        self.put(CASE_DATA, script.as_bytes())?;
        Ok(())
    }

    fn sidecar_of(&self, checked: &GoldenCheck<'_>, result: &CaseResult) -> Sidecar {
        checked.sidecar(self.case, self.adapter.as_ref(), &result.checks)
    }

    fn describe_failed_golden(
        &mut self,
        checked: &GoldenCheck<'_>,
        result: &CaseResult,
    ) -> Result<()> {
        if let Some(heat_map) = &checked.heat_map {
            self.put_picture(HEAT_MAP, &heat_map.get())?;
        }
        let mut overrides = None;
        if result.overridden {
            overrides = Some(self.explanation.circumstances(self.case));
        }
        let sidecar = self.sidecar_of(checked, result);
        self.evidence.changed_since_bless = checked.changes(&sidecar, overrides.as_deref());
        self.evidence.only_adapter_changed =
            !result.overridden && checked.is_of_another_adapter(&sidecar);
        Ok(())
    }

    fn write_pending(
        &mut self,
        checked: &GoldenCheck<'_>,
        result: &CaseResult,
    ) -> Result<PendingFrame> {
        let mut pending = PendingFrame {
            golden: checked.golden.id.to_string(),
            file: self.name_of(AFTER),
            replaces: checked.picture().map(|picture| picture.digest()),
            sidecar: self.sidecar_of(checked, result),
            triptych: None,
            removes: matches!(checked.destination, Destination::Plain),
        };
        if let Destination::NewVariant(variant) = &checked.destination {
            pending.golden = variant.id.to_string();
            pending.replaces = None;
        }

        // Accepting the case would make this frame a golden too, so it must be there to be seen.
        let frame = checked.frame.get();
        let shown = &self.explanation.shown;
        if checked.number != shown.spec.frame || frame != shown.frame {
            let suffix = checked.golden.id.suffix();
            pending.file = self.put_picture(&format!("pending{suffix}.png"), &frame)?;
            let triptych = pending_triptych(checked);
            pending.triptych =
                Some(self.put_picture(&format!("triptych{suffix}@pending.png"), &triptych)?);
        }
        Ok(pending)
    }
}

fn pending_triptych(checked: &GoldenCheck<'_>) -> Frame {
    let golden = &checked.golden;
    let panels = Panels {
        before: checked
            .picture()
            .map(|picture| Panel::of_golden(golden, picture)),
        after: Panel::new(format!("frame {}", checked.number), checked.frame.get()),
        reference: None,
        regions: Vec::new(),
        focus: checked.check.verdict.rect,
    };
    let title = format!("{}, frame {}", golden.id.case, checked.number);
    triptych::draw(&panels, &title, &[failure_remark(&checked.check)])
}
