//! What a diagnosis gives back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::align::Alignment;
use super::cause::Cause;
use super::causes::motion;
use crate::base::words::plural;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Tally};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub cause: Cause,
    /// The part that has the fault. `None` if the whole frame has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
    /// The largest of the parts inside `rect`, if the same happened in many.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Rect>,
    /// The names of the draws at fault, if the frame was drawn here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub draws: Vec<String>,
    /// The first render target that differs, or else the first that such a draw writes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The share of the visible difference that it accounts for.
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

#[derive(Clone, Copy)]
pub(super) struct Advice<'a> {
    /// Where such a fault usually lives in an engine.
    pub usually: &'a str,
    /// What would confirm it.
    pub experiment: &'a str,
}

impl Finding {
    pub(super) fn new(cause: Cause, summary: impl Into<String>) -> Self {
        Self {
            cause,
            rect: None,
            places: Vec::new(),
            draws: Vec::new(),
            target: None,
            explained: 0.0,
            summary: summary.into(),
            evidence: String::new(),
            usually: String::new(),
            experiment: String::new(),
            area: None,
        }
    }

    pub(super) fn advising(mut self, advice: Advice<'_>) -> Self {
        advice.usually.clone_into(&mut self.usually);
        advice.experiment.clone_into(&mut self.experiment);
        self
    }

    /// Adds to the evidence that it has.
    pub(super) fn because(mut self, evidence: impl AsRef<str>) -> Self {
        self.add_evidence(evidence.as_ref());
        self
    }

    pub(super) fn add_evidence(&mut self, evidence: &str) {
        if !self.evidence.is_empty() {
            self.evidence += "; ";
        }
        self.evidence += evidence;
    }

    /// `None` stands for the whole frame.
    pub(super) fn at(mut self, part: impl Into<Option<Rect>>) -> Self {
        self.rect = part.into();
        self.area = self.rect;
        self
    }

    /// For what was seen in one picture, where there is no difference to have a share of.
    pub(super) fn certain(mut self) -> Self {
        self.explained = 1.0;
        self
    }

    pub(crate) fn measured_offset(dx: f64, dy: f64, rect: Rect) -> Self {
        motion::offset_finding(dx, dy, Some(rect))
            .because("measured against the texture by `aligned`")
            .certain()
    }

    /// `source` is what a shader made the noise from, and `pixels` are differing ones that lie in it.
    pub(crate) fn of_shader_noise(source: &str, pixels: &[Pixel]) -> Self {
        let cause = Cause::ShaderNoise {
            pixels: pixels.len(),
        };
        let summary = cause.in_words().to_owned();
        let mut finding = Self::new(cause, summary)
            .because(format!(
                "around {} that differ, it turns the last bits of {source} into noise, so nothing can bound the difference",
                plural(pixels.len(), "pixel")
            ))
            .advising(Advice {
                usually: "a hash such as `fract(sin(x) * 43758.5)`; one that takes whole numbers, as PCG of the pixel's position does, is the same on every driver",
                experiment: "give this driver a golden of its own: pass `--variant NAME` to `bless`, and to every `run` on it",
            });
        finding.area = pixels.iter().map(|pixel| pixel.rect()).reduce(Rect::union);
        finding.certain()
    }

    /// `what` is NaN, infinity or both.
    pub(crate) fn of_not_finite(what: &str, pixels: Tally, evidence: &str) -> Self {
        let cause = Cause::NotFinite {
            pixels: pixels.count,
        };
        Self::new(cause, format!("a shader wrote {what}"))
            .because(evidence)
            .advising(Advice {
                usually: "0 / 0, `normalize` of a zero vector, or `pow`, `sqrt` or `log` of a negative number; a sum above 65,504 in a target of halves",
                experiment: &format!(
                    "`rendercheck inspect CASE --pixel {},{}` shows what the shader read and put out",
                    pixels.first.x, pixels.first.y
                ),
            })
            .at(pixels.bounds)
            .certain()
    }

    /// What happened, without where or by how much.
    pub(crate) fn kind(&self) -> &str {
        let is_of_frame = self.rect.is_none();
        match &self.cause {
            Cause::Offset { .. } if is_of_frame => "the frame moved",
            Cause::Scale { .. } if is_of_frame => "the frame was scaled",
            Cause::Rotation { .. } if is_of_frame => "the frame was turned",
            Cause::Flip { .. } if is_of_frame => "the frame was flipped",
            cause => cause.in_words(),
        }
    }

    pub(crate) fn is_seam(&self) -> bool {
        matches!(self.cause, Cause::Seam(_))
    }

    pub(crate) fn is_specific(&self) -> bool {
        !matches!(self.cause, Cause::Unexplained { .. })
    }

    /// Empty if it accounts for all there is.
    pub(crate) fn share_in_words(&self) -> String {
        match (100.0 * self.explained).round() {
            100.0 => String::new(),
            0.0 => "under 1% of the difference".to_owned(),
            percent => format!("{percent}% of the difference"),
        }
    }

    /// Empty if the summary names them already.
    pub(crate) fn draws_in_words(&self) -> String {
        let names: Vec<String> = self.draws.iter().map(|name| format!("`{name}`")).collect();
        let is_said = names.iter().all(|name| self.summary.contains(name));
        match &self.target {
            Some(target) if names.is_empty() => format!("a pass into `{target}`"),
            Some(target) => format!("{}; first seen in `{target}`", names.join(", ")),
            None if is_said => String::new(),
            None => names.join(", "),
        }
    }

    /// The areas to mark in a picture.
    pub(crate) fn regions(&self) -> &[Rect] {
        if self.places.is_empty() {
            self.rect.as_slice()
        } else {
            &self.places
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Noise {
    pub kind: NoiseKind,
    /// The typical error near edges, in levels.
    pub levels: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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
    /// By their share of the difference, with `size` first and noise last.
    pub findings: Vec<Finding>,
    pub alignment: Option<Alignment>,
    pub noise: Option<Noise>,
    pub notes: Vec<String>,
    /// The image on the reference's grid, if it had another size.
    pub aligned: Option<Arc<Frame>>,
    /// The mean difference beyond noise; 0 if there is nothing but rounding to explain.
    pub severity: f64,
}

impl Diagnosis {
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(alignment) = &self.alignment {
            remarks.push(alignment.describe());
        }
        if let Some(Noise { kind, levels }) = &self.noise {
            let kind = kind.words();
            let amount = if *levels < 1.0 {
                "less than a level".to_owned()
            } else {
                format!("about {}", plural(*levels as usize, "level"))
            };
            remarks.push(format!(
                "{kind} of {amount} near edges is set aside as noise"
            ));
        }
        remarks.extend(self.notes.iter().cloned());
        remarks
    }

    /// The small area that shows the fault best, if there is one.
    pub(crate) fn focus(&self) -> Option<Rect> {
        let thin = self.findings.iter().find(|finding| finding.cause.is_thin());
        let first = self
            .findings
            .iter()
            .find(|finding| !finding.cause.is_noise());
        match thin {
            Some(thin) => thin.area,
            None => first?.regions().first().copied(),
        }
    }

    /// Each with its finding's number from 1. Noise lies everywhere, and has none.
    pub(crate) fn regions(&self) -> Vec<(usize, Rect)> {
        let mut regions = Vec::new();
        for (number, finding) in (1..).zip(&self.findings) {
            if !finding.cause.is_noise() {
                regions.extend(finding.regions().iter().map(|&rect| (number, rect)));
            }
        }
        regions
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

        let is_telling = |finding: &&Finding| finding.is_specific() && !finding.cause.is_noise();
        let place = self.findings.iter().take_while(is_telling).count();
        self.findings.splice(place..place, added);
    }
}
