//! What the flags of `compare` let pass. They mean what the same keys mean for a golden.

use crate::base::problem::{Result, problem};
use crate::case::{GoldenMode, Tolerance};
use crate::cli::tolerance_args::ToleranceArgs;
use crate::golden::compare::{Comparison, Rules};
use crate::picture::Frame;

pub(super) struct Leeway {
    mode: GoldenMode,
    pub tolerance: Tolerance,
}

impl Leeway {
    pub(super) fn of(args: &ToleranceArgs) -> Result<Self> {
        let mode = args.mode.unwrap_or_default();
        if mode == GoldenMode::Portable {
            return Err(problem!(
                "a portable comparison needs the scene, which two pictures do not have"
            )
            .help("use --mode structural, which forgives drivers without one"));
        }
        let mut tolerance = Tolerance::default();
        tolerance.apply(&args.keys()?);
        Ok(Self { mode, tolerance })
    }

    pub(super) fn is_none(&self) -> bool {
        self.mode == GoldenMode::Exact && self.tolerance == Tolerance::default()
    }

    pub(super) fn is_structural(&self) -> bool {
        self.mode == GoldenMode::Structural
    }

    pub(super) fn compare(&self, reference: &Frame, image: &Frame) -> Result<Comparison> {
        let rules = Rules {
            mode: self.mode,
            tolerance: &self.tolerance,
            scene: None,
            redraw: None,
        };
        rules.compare(image, reference)
    }

    pub(super) fn lets_pass(&self, reference: &Frame, image: &Frame) -> Result<bool> {
        if self.is_none() {
            return Ok(reference.size() == image.size() && reference.pixels() == image.pixels());
        }
        Ok(self.compare(reference, image)?.verdict.pass)
    }
}
