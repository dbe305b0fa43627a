//! The order of the steps.

use super::regions::{self, Scope};
use super::{faint, listing, scene, whole};
use crate::diagnose::describe::Survey;
use crate::diagnose::measure::{Fidelity, FramePair, Point};
use crate::diagnose::{Diagnosis, Finding, Hints, structure};
use crate::picture::Frame;
use crate::picture::difference::Difference;

/// More faults of the whole frame than this are one that is not understood.
const MOST_WHOLE_FAULTS: usize = 3;

/// Less than this share of the difference is not worth a note.
const LEAST_NOTED: f64 = 0.05;

const ONLY_RIPPLES: &str = "faint patches near edges were taken for that noise, and could hide a slight fault; to be sure, ask the reporter for an unscaled PNG";

pub(crate) fn same_size(
    image: &Frame,
    reference: &Frame,
    fidelity: Fidelity,
    hints: &Hints,
) -> Diagnosis {
    let shown = as_compared(image, reference, hints);
    let image = shown.as_ref().unwrap_or(image);
    let pair = FramePair::new(image, reference, fidelity, hints);

    let mut diagnosis = Diagnosis::default();
    if pair.changed.is_empty() {
        diagnosis.findings.extend(faint::explain(&pair));
    } else {
        let mut ledger = Ledger::default();
        ledger.account_for(&pair, MOST_WHOLE_FAULTS);
        diagnosis.notes.extend(ledger.note());
        diagnosis.findings = listing::in_order(ledger.findings);
        if diagnosis.findings.is_empty() {
            diagnosis.notes.push(ONLY_RIPPLES.to_owned());
        }
    }
    if hints.structural && !pair.is_noisy() {
        structure::add_overlooked(&mut diagnosis.findings, &pair);
        diagnosis.findings = listing::in_order(diagnosis.findings);
    }
    if !diagnosis.findings.is_empty() {
        diagnosis.severity = pair.changed.weight / image.size().area() as f64;
    }
    scene::name_draws(&mut diagnosis.findings, &pair);
    diagnosis
}

/// The image with the reference's pixels in the ignored areas. `None` if it has them already.
fn as_compared(image: &Frame, reference: &Frame, hints: &Hints) -> Option<Frame> {
    let mut areas = hints
        .ignored
        .iter()
        .map(|area| area.intersection(image.rect()));
    if areas.all(|area| {
        Difference::within(image, reference, area, |_| true)
            .tally
            .is_none()
    }) {
        return None;
    }
    let mut shown = image.crop(image.rect());
    for &area in &hints.ignored {
        shown.paste(area, reference, reference.rect().corner());
    }
    Some(shown)
}

/// What has been accounted for so far.
struct Ledger {
    findings: Vec<Finding>,
    /// The share of the first difference that is still open.
    open: f64,
    /// The whole frame has moved, so its edges will not match to the pixel.
    has_redrawn_edges: bool,
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            findings: Vec::new(),
            open: 1.0,
            has_redrawn_edges: false,
        }
    }
}

impl Ledger {
    fn account_for(&mut self, pair: &FramePair<'_>, whole_faults_left: usize) {
        if pair.changed.is_empty() {
            return;
        }
        if whole_faults_left > 0
            && !Survey::of(pair, &pair.changed).is_rounding()
            && let Some(step) = whole::best_step(pair, &self.findings)
        {
            self.enter(step.findings, step.removed);
            self.has_redrawn_edges |= step.redraws_edges;
            let predicted = only_where_changed(step.predicted, pair);
            return self.account_for(&pair.against(&predicted), whole_faults_left - 1);
        }

        let scope = if self.has_redrawn_edges {
            Scope::BeyondEdges
        } else {
            Scope::Everything
        };
        let open = self.open;
        for mut finding in regions::explain(pair, scope) {
            finding.explained *= open;
            self.open -= finding.explained;
            self.findings.push(finding);
        }
    }

    /// Faults that can only be told together share what they remove.
    fn enter(&mut self, findings: Vec<Finding>, removed: f32) {
        let share = self.open * f64::from(removed);
        let count = findings.len();
        let together = if count > 1 {
            " together with the other fault"
        } else {
            ""
        };
        for mut finding in findings {
            finding.explained = share / count as f64;
            finding.add_evidence(&format!(
                "applied to the reference, it removes {:.0}% of the difference{together}",
                100.0 * share
            ));
            self.findings.push(finding);
        }
        self.open -= share;
    }

    fn note(&self) -> Option<String> {
        if !self.has_redrawn_edges || self.open < LEAST_NOTED {
            return None;
        }
        Some(format!(
            "{:.0}% of the difference is left along edges, which a rasteriser snaps or blends instead of shifting",
            self.open * 100.0
        ))
    }
}

/// A pixel that matched at first is no fault, even if the prediction would have it change.
fn only_where_changed(mut predicted: Frame, pair: &FramePair<'_>) -> Frame {
    let rows = predicted
        .pixels_mut()
        .chunks_mut(pair.image.size().width as usize);
    for (y, row) in (0..).zip(rows) {
        for (x, (predicted, &actual)) in (0..).zip(row.iter_mut().zip(pair.image.row(y as u32))) {
            let point = Point::new(x, y);
            if *predicted == actual || pair.differs(point) {
                continue;
            }
            if !pair.is_noisy() || !pair.is_compared(point) {
                *predicted = actual;
            }
        }
    }
    predicted
}
