//! Tells of each differing pixel whether it is part of a structure, or which kind of noise it is.

use crate::diagnose::cause::Cause;
use crate::diagnose::measure::{Fidelity, length, visible};
use crate::diagnose::{self, Finding, Hints};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect};

/// The differences that have no structure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harmless {
    Rounding,
    EdgeCoverage,
}

impl Harmless {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Rounding => "rounding",
            Self::EdgeCoverage => "edge coverage",
        }
    }
}

/// The diagnosis of two frames of one size, as areas.
pub(crate) struct StructureJudgement<'a> {
    image: &'a Frame,
    reference: &'a Frame,
    structured: Vec<Rect>,
    /// Where the coverage of edges differs, if anywhere.
    coverage: Rect,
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
            coverage: Rect::default(),
        };
        for finding in diagnose::pair(image, reference, &hints).findings {
            let area = judgement.area_of(&finding);
            match finding.cause {
                Cause::Rounding { .. } => {}
                Cause::AntiAliasing { .. } => judgement.coverage = area,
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
        let levels = length(visible(self.image[pixel]) - visible(self.reference[pixel]));
        if levels > Fidelity::Exact.slack() && self.coverage.contains(pixel) {
            Some(Harmless::EdgeCoverage)
        } else {
            Some(Harmless::Rounding)
        }
    }
}
