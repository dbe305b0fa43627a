//! What a diagnosis gives back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::align::Alignment;
use super::cause::Cause;
use crate::picture::Frame;
use crate::picture::geometry::Rect;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub cause: Cause,
    /// The share of the difference that it accounts for.
    pub explained: f64,
    pub summary: String,
    pub evidence: String,
    /// Where such a fault usually lives in an engine.
    pub usually: String,
    pub experiment: String,
    /// Where to look, if not everywhere.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub area: Option<Rect>,
}

impl Finding {
    /// `advice` is where the fault usually lives, and an experiment that would confirm it.
    pub(super) fn new(cause: Cause, summary: String, advice: [&str; 2]) -> Self {
        let [usually, experiment] = advice;
        Self {
            cause,
            explained: 0.0,
            summary,
            evidence: String::new(),
            usually: usually.to_owned(),
            experiment: experiment.to_owned(),
            area: None,
        }
    }

    pub(super) fn with(self, evidence: String, area: Option<Rect>) -> Self {
        Self {
            evidence,
            area,
            ..self
        }
    }

    pub(crate) fn measured_offset(dx: f64, dy: f64, rect: Rect) -> Self {
        let finding = super::causes::offset::finding(dx, dy, Some(rect));
        Self {
            explained: 1.0,
            ..finding.with(
                "measured against the texture by `aligned`".to_owned(),
                Some(rect),
            )
        }
    }

    pub(crate) fn is_seam(&self) -> bool {
        matches!(self.cause, Cause::Seam(_))
    }

    pub(crate) fn is_rounding(&self) -> bool {
        matches!(self.cause, Cause::Rounding { .. })
    }

    pub(crate) fn is_specific(&self) -> bool {
        !matches!(self.cause, Cause::Unexplained { .. })
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Noise {
    pub kind: NoiseKind,
    /// The typical error near edges, in levels.
    pub levels: f64,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NoiseKind {
    LossyCompression,
    Resampling,
}

impl NoiseKind {
    fn words(self) -> &'static str {
        match self {
            Self::LossyCompression => "lossy compression",
            Self::Resampling => "resampling",
        }
    }
}

#[derive(Default)]
pub(crate) struct Diagnosis {
    /// The most convincing first.
    pub findings: Vec<Finding>,
    pub alignment: Option<Alignment>,
    pub noise: Option<Noise>,
    pub(super) notes: Vec<String>,
    /// The image on the reference's grid, if it had another size.
    pub aligned: Option<Arc<Frame>>,
    /// The mean difference beyond noise; 0 if there is nothing but rounding to explain.
    pub severity: f64,
}

impl Diagnosis {
    pub(crate) fn remarks(&self) -> Vec<String> {
        let noise = self.noise.as_ref().map(|noise| {
            format!(
                "{} of about {} levels near edges is set aside as noise",
                noise.kind.words(),
                noise.levels
            )
        });
        self.alignment
            .iter()
            .map(Alignment::describe)
            .chain(noise)
            .chain(self.notes.iter().cloned())
            .collect()
    }

    /// The small area that shows the fault best, if there is one.
    pub(crate) fn focus(&self) -> Option<Rect> {
        self.findings
            .iter()
            .filter(|finding| finding.cause.is_thin())
            .find_map(|finding| finding.area)
    }

    /// Adds what assertions measured, unless the comparison has found that cause already.
    pub(crate) fn add_measured(&mut self, measured: impl Iterator<Item = Finding>) {
        let mut added: Vec<Finding> = Vec::new();
        for finding in measured {
            let cause = &finding.cause;
            let is_found = self
                .findings
                .iter()
                .any(|found| found.cause.has_name_of(cause));
            let is_added = added.iter().any(|other| other.cause.repeats(cause));
            if !is_found && !is_added {
                added.push(finding);
            }
        }

        let place = self
            .findings
            .iter()
            .take_while(|finding| finding.is_specific())
            .count();
        self.findings.splice(place..place, added);
    }
}
