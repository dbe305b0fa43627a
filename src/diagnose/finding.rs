//! What a diagnosis gives back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::align::Alignment;
use crate::picture::Frame;
use crate::picture::geometry::Rect;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub cause: String,
    /// The cause's own numbers.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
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
    pub(super) fn new(cause: &str, summary: String, fields: Value, advice: [&str; 2]) -> Self {
        let fields = if let Value::Object(fields) = fields {
            fields
        } else {
            Map::new()
        };
        Self {
            cause: cause.to_owned(),
            fields,
            summary,
            usually: advice[0].to_owned(),
            experiment: advice[1].to_owned(),
            ..Self::default()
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
        self.cause == "seam"
    }

    pub(crate) fn is_rounding(&self) -> bool {
        self.cause == "rounding"
    }

    pub(crate) fn is_specific(&self) -> bool {
        self.cause != "unexplained"
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Noise {
    /// `lossy-compression` or `resampling`.
    pub kind: &'static str,
    /// The typical error near edges, in levels.
    pub levels: f64,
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
                noise.kind.replace('-', " "),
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
            .filter(|finding| matches!(finding.cause.as_str(), "seam" | "cracks"))
            .find_map(|finding| finding.area)
    }

    /// Adds what assertions measured, unless the comparison has found that cause already.
    pub(crate) fn add_measured(&mut self, measured: impl Iterator<Item = Finding>) {
        let found: Vec<String> = self
            .findings
            .iter()
            .map(|finding| finding.cause.clone())
            .collect();
        let mut added: Vec<Finding> = Vec::new();
        for finding in measured.filter(|finding| !found.contains(&finding.cause)) {
            if added.iter().all(|other| {
                (&other.cause, other.fields.get("axis"))
                    != (&finding.cause, finding.fields.get("axis"))
            }) {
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
