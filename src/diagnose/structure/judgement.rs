//! Tells of each differing pixel whether it is part of a structure, or which kind of noise it is.

use crate::diagnose::cause::Cause;
use crate::diagnose::measure::{Fidelity, length, visible};
use crate::diagnose::{self, Finding, Hints};
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::{Frame, color};

/// A pixel that is further off lies on an edge, even if it is amid rounding.
const MOST_ROUNDING: f32 = 12.0;

/// The differences that have no structure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harmless {
    Rounding,
    EdgeCoverage,
    /// Colour that alpha does not let show.
    Hidden,
}

impl Harmless {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Rounding => "rounding",
            Self::EdgeCoverage => "edge coverage",
            Self::Hidden => "hidden by alpha",
        }
    }
}

/// The diagnosis of two frames of one size, as areas.
pub(crate) struct StructureJudgement<'a> {
    image: &'a Frame,
    reference: &'a Frame,
    structured: Vec<Rect>,
    /// Where the coverage of edges differs.
    coverage: Vec<Rect>,
}

impl<'a> StructureJudgement<'a> {
    pub(crate) fn of(image: &'a Frame, reference: &'a Frame, ignored: &[Rect]) -> Self {
        let hints = Hints {
            ignored: ignored.to_vec(),
            structural: true,
            ..Hints::default()
        };
        let mut judgement = Self {
            image,
            reference,
            structured: Vec::new(),
            coverage: Vec::new(),
        };
        for finding in diagnose::pair(image, reference, &hints).findings {
            let area = judgement.area_of(&finding);
            match finding.cause {
                Cause::Rounding { .. } => {}
                Cause::AntiAliasing { .. } => judgement.coverage.push(area),
                _ => judgement.structured.push(area),
            }
        }
        judgement
    }

    /// Every pixel that the finding accounts for is in it.
    fn area_of(&self, finding: &Finding) -> Rect {
        let differs = |pixel| self.image[pixel] != self.reference[pixel];
        // Rows that came or went have moved all that follows them.
        let reaches_further = matches!(finding.cause, Cause::Inserted { .. });
        match finding.rect {
            Some(rect) if !reaches_further && self.within(rect).pixels().any(differs) => rect,
            _ => self.image.rect(),
        }
    }

    fn within(&self, rect: Rect) -> Rect {
        rect.intersection(self.image.rect())
    }

    /// Of a pixel that differs. `None` if it is part of a structure.
    pub(crate) fn harmless_at(&self, pixel: Pixel) -> Option<Harmless> {
        if self.structured.iter().any(|area| area.contains(pixel)) {
            return None;
        }
        let [after, before] = [self.image[pixel], self.reference[pixel]];
        let levels = length(visible(after) - visible(before));
        let is_amid_coverage = self.coverage.iter().any(|area| area.contains(pixel));
        let most_rounding = if is_amid_coverage {
            Fidelity::Exact.slack()
        } else {
            MOST_ROUNDING
        };
        if levels > most_rounding {
            Some(Harmless::EdgeCoverage)
        } else if f32::from(color::distance(after, before)) > MOST_ROUNDING {
            Some(Harmless::Hidden)
        } else {
            Some(Harmless::Rounding)
        }
    }
}
