//! The files that a failed case leaves in the reports folder.

use super::case_data::CaseData;
use super::folder::{
    AFTER, BUNDLE, CASE_DATA, DIFFERENCE, HEAT_MAP, ReportFolder, SWEEP_PLOT, THUMBNAIL, TRIPTYCH,
};
use super::marks::Marks;
use super::{plot, triptych};
use crate::base::problem::Result;
use crate::base::{paths, timing};
use crate::case::Case;
use crate::judge::evidence::{Explanation, Timeline};
use crate::judge::panels::{Panel, Panels};
use crate::judge::targets;
use crate::judge::{Destination, GoldenCheck, Judge, Judgement, inspect, replay};
use crate::picture::{Frame, encode};
use crate::results::{AdapterInfo, CaseResult, Check, Evidence, PendingFrame, Sidecar};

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
    files.write_page_data(judge, judgement, result)?;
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

    fn put_drawing(&mut self, file: &str, drawing: &Frame) -> Result<String> {
        self.put(file, &encode::drawing_png(drawing))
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
        let marks = Marks::of(
            &panels.after.frame,
            other.map(|panel| &*panel.frame),
            panels.focus,
        );
        self.put_drawing(DIFFERENCE, &marks.picture())?;
        self.put_drawing(THUMBNAIL, &marks.thumbnail())?;

        let triptych = draw_triptych(self.explanation, &self.case.name, &result.checks);
        let name = self.put_drawing(TRIPTYCH, &triptych)?;
        self.evidence.triptych = paths::shown(&self.folder.path(&name));

        if let Some(sweep) = &result.sweep
            && sweep.failed > 0
        {
            self.put_drawing(SWEEP_PLOT, &plot::draw(&sweep.plot))?;
        }
        Ok(())
    }

    fn write_page_data(
        &mut self,
        judge: &mut Judge<'_>,
        judgement: &Judgement<'_>,
        result: &CaseResult,
    ) -> Result<()> {
        let Self {
            case, explanation, ..
        } = *self;
        let timeline = Timeline::of(case, judgement, explanation);
        let mut data = CaseData::new(&case.name);
        data.source = &case.source.text;
        data.left_out = &timeline.left_out;
        data.opening = timeline.opening;
        data.found_elsewhere =
            (explanation.diagnosis.findings.len()..result.findings.len()).collect();
        if timeline.stops.len() > 1 || explanation.target.is_some() {
            for (place, stop) in timeline.stops.iter().enumerate() {
                data.add_moment(&timeline.panels_at(place, &mut judge.frames)?, Some(stop));
            }
        } else {
            data.add_moment(&explanation.panels, None);
        }

        let mut draws = Vec::new();
        let mut targets = Vec::new();
        if let Some(scene) = explanation.shown.drawn_scene() {
            draws = inspect::summaries(case, scene);
            if explanation.is_diagnosed {
                targets = targets::planes(&mut judge.frames, scene)?;
            }
        }
        data.set_draws(&draws);
        data.set_targets(&explanation.panels, &targets);
        self.put(CASE_DATA, data.script().as_bytes())?;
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
                Some(self.put_drawing(&format!("triptych{suffix}@pending.png"), &triptych)?);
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
