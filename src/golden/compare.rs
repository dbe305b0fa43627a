//! Holds a frame against its golden.

use std::collections::BTreeMap;

use super::portable::{self, Redraw};
use super::{perceptual, verdict};
use crate::base::problem::{Problem, Result, problem};
use crate::case::{GoldenMode, Tolerance};
use crate::diagnose::{Finding, Harmless, StructureJudgement};
use crate::picture::Frame;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::results::{GoldenFigures, Verdict};
use crate::scene::Scene;

/// No two values differ by more levels, so a `channel` tolerance must be less.
const FULL_RANGE: u32 = 255;

/// A frame that is off by more rows or columns than this has been laid out anew, not rounded.
const MOST_SIZE_SUGGESTED: u32 = 2;

/// How a frame fared against its golden.
pub(crate) struct Comparison {
    pub verdict: Verdict,
    /// What is left after ignoring and forgiving, before `channel` and `pixels` apply.
    pub difference: Difference,
    /// If it fails, what a bless would change, in words.
    pub change: Option<String>,
    pub heat_map: Option<Frame>,
    /// Why a portable golden forgave nothing.
    pub why_exact: Option<String>,
    /// How many pixels `tolerance.pixels` comes to here.
    pub allowed_pixels: usize,
}

impl Comparison {
    /// For frames that could not be compared pixel by pixel.
    pub(crate) fn without_difference(verdict: Verdict) -> Self {
        Self {
            verdict,
            difference: Difference::default(),
            change: None,
            heat_map: None,
            why_exact: None,
            allowed_pixels: 0,
        }
    }

    fn of_other_size(frame: &Frame, golden: &Frame) -> Self {
        let message = format!(
            "the frame is {}, but the golden is {}",
            frame.size(),
            golden.size()
        );
        let verdict = Verdict::fail(message.clone(), frame.rect());
        Self {
            change: Some(message),
            ..Self::without_difference(verdict)
        }
    }
}

/// How strictly one frame is compared.
pub(crate) struct Rules<'a> {
    pub mode: GoldenMode,
    pub tolerance: &'a Tolerance,
    /// What the frame was drawn from, unless it is foreign.
    pub scene: Option<&'a Scene>,
    /// The adapter that drew it. Without one, nothing is put down to a driver where the scene has an own shader.
    pub redraw: Option<Redraw<'a>>,
}

impl<'a> Rules<'a> {
    /// The scene, if its golden is one that can forgive a driver.
    pub(crate) fn portable_scene(&self) -> Option<&'a Scene> {
        if self.mode != GoldenMode::Portable {
            return None;
        }
        self.scene
            .filter(|scene| scene.resources.frame.format.is_plain())
    }

    /// Why a portable golden must be exact here.
    pub(crate) fn why_strict(&self) -> Option<&'static str> {
        if self.mode != GoldenMode::Portable || self.portable_scene().is_some() {
            return None;
        }
        if self.scene.is_some() {
            return Some(
                "the golden is compared exactly: only a frame of 8-bit RGBA can be portable; \
                 give it a `tolerance`, or a golden for each adapter with `per_adapter`",
            );
        }
        Some(
            "the golden is compared exactly: nothing can be derived from a frame drawn elsewhere; \
             `golden = \"structural\"` needs no scene",
        )
    }

    /// The areas that are not compared. Refuses a tolerance that does not fit the frame, or that
    /// lets any frame pass.
    pub(crate) fn ignored(&self, size: Size) -> Result<Vec<Rect>> {
        let mut ignored = Vec::new();
        for &area in &self.tolerance.ignore {
            if !fits(area, size) {
                let problem =
                    problem!("the ignored area {area:?} is empty or outside the {size} frame");
                return Err(problem.key("tolerance"));
            }
            ignored.push(Rect::from(area));
        }

        let compared = count_compared(size, &ignored);
        if self.tolerance.pixels.of(compared) >= compared {
            return Err(checks_nothing());
        }
        if self.tolerance.channel >= FULL_RANGE {
            let help = "`channel` counts levels of 255, in 16-bit pictures too";
            return Err(checks_nothing().help(help));
        }
        Ok(ignored)
    }

    pub(crate) fn compare(&self, frame: &Frame, golden: &Frame) -> Result<Comparison> {
        let ignored = self.ignored(golden.size());
        if frame.size() == golden.size() {
            return self.compare_alike(frame, golden, &ignored?, 0);
        }

        // The ignored areas may have been moved along with the size.
        let ignored = ignored.or_else(|_| self.ignored(frame.size()))?;
        let distance = frame.size().distance(golden.size());
        let compared = count_compared(frame.size().shared_with(golden.size()), &ignored);
        if self.tolerance.pixels.of(compared) >= compared {
            return Ok(Comparison::of_other_size(frame, golden));
        }
        if distance <= self.tolerance.size {
            return self.compare_shared(frame, golden, &ignored);
        }

        let mut comparison = Comparison::of_other_size(frame, golden);
        if distance <= MOST_SIZE_SUGGESTED
            && self.compare_shared(frame, golden, &ignored)?.verdict.pass
        {
            let advice = format!(
                "the part that both have passes, so a tolerance of size = {distance} would"
            );
            comparison.verdict = comparison.verdict.with_detail(advice);
        }
        Ok(comparison)
    }

    /// Compares the top left part that both have.
    fn compare_shared(
        &self,
        frame: &Frame,
        golden: &Frame,
        ignored: &[Rect],
    ) -> Result<Comparison> {
        let shared = frame.size().shared_with(golden.size());
        let unshared = frame.size().area() + golden.size().area() - 2 * shared.area();
        let rules = Rules {
            scene: None,
            ..*self
        };
        rules.compare_alike(
            &frame.corner(shared),
            &golden.corner(shared),
            ignored,
            unshared,
        )
    }

    /// The two are of one size, after `unshared` pixels were cut off them.
    fn compare_alike(
        &self,
        frame: &Frame,
        golden: &Frame,
        ignored: &[Rect],
        unshared: usize,
    ) -> Result<Comparison> {
        let mut unforgiven = self.forgive(&ComparedFrames {
            frame,
            golden,
            ignored,
        })?;
        if unshared > 0 {
            let reason = format!("outside the {} that both have", frame.size());
            unforgiven.forgiven.insert(reason, unshared);
        }

        let difference = unforgiven.difference;
        let figures = GoldenFigures {
            differing: difference.differing(),
            max_difference: difference.max(),
            histogram: difference.histogram(),
            forgiven: unforgiven.forgiven,
            max_flip: unforgiven.max_flip.map(f64::from),
            tightest: None,
        };
        let compared = count_compared(frame.size(), ignored);
        let mut comparison =
            verdict::decide(difference, figures, self.tolerance, frame.rect(), compared);
        comparison.heat_map = unforgiven.heat_map;
        if comparison.verdict.pass {
            return Ok(comparison);
        }
        comparison.verdict.findings.extend(unforgiven.noise);
        if let Some(remark) = unforgiven.remark {
            comparison.verdict = comparison.verdict.with_first_detail(remark);
        }
        Ok(comparison)
    }

    /// Takes what the mode forgives out of the difference between the frames.
    fn forgive(&self, frames: &ComparedFrames<'_>) -> Result<Unforgiven> {
        let difference = frames.difference_where(|pixel| frames.is_compared(pixel));
        let Some(tally) = difference.tally else {
            return Ok(Unforgiven::all_of(difference));
        };

        let has_high_range = frames.frame.has_high_range() || frames.golden.has_high_range();
        match (self.mode, self.portable_scene()) {
            (GoldenMode::Structural | GoldenMode::Perceptual, _) if has_high_range => Ok(Unforgiven {
                remark: Some("compared exactly: this mode knows only colours, and there are floats above 1 or below 0".to_owned()),
                ..Unforgiven::all_of(difference)
            }),
            (GoldenMode::Portable, Some(scene)) => {
                let question = portable::Question {
                    scene,
                    redraw: self.redraw,
                    frame: frames.frame,
                    golden: frames.golden,
                    differing: frames.differing_in(tally.bounds),
                    allowed_levels: self.tolerance.channel as usize,
                    allowed_pixels: self.tolerance.pixels.of(frames.count_compared()),
                };
                Ok(frames.without_forgiven(portable::forgive(question)))
            }
            (GoldenMode::Structural, _) => Ok(frames.forgive_unstructured()),
            (GoldenMode::Perceptual, _) => {
                let limit = self.tolerance.flip.unwrap_or(perceptual::DEFAULT_LIMIT);
                frames.forgive_unseen(limit, tally.count)
            }
            _ => Ok(Unforgiven::all_of(difference)),
        }
    }
}

fn fits([x, y, width, height]: [u32; 4], size: Size) -> bool {
    let is_empty = width == 0 || height == 0;
    let right = x.saturating_add(width);
    let bottom = y.saturating_add(height);
    !is_empty && right <= size.width && bottom <= size.height
}

fn is_ignored(pixel: Pixel, ignored: &[Rect]) -> bool {
    ignored.iter().any(|area| area.contains(pixel))
}

fn count_compared(size: Size, ignored: &[Rect]) -> usize {
    if ignored.is_empty() {
        return size.area();
    }
    // Ignored areas may overlap, so their sizes cannot be added up.
    let pixels = size.rect().pixels();
    pixels.filter(|&pixel| !is_ignored(pixel, ignored)).count()
}

fn checks_nothing() -> Problem {
    problem!("this tolerance lets every frame pass, so the golden checks nothing").key("tolerance")
}

/// What still differs once a mode has forgiven what it may.
struct Unforgiven {
    difference: Difference,
    /// How many pixels were forgiven, by reason.
    forgiven: BTreeMap<String, usize>,
    max_flip: Option<f32>,
    heat_map: Option<Frame>,
    /// What a failure says of the mode's reach.
    remark: Option<String>,
    /// A shader's noise that nothing can bound.
    noise: Option<Finding>,
}

impl Unforgiven {
    fn all_of(difference: Difference) -> Self {
        Self {
            difference,
            forgiven: BTreeMap::new(),
            max_flip: None,
            heat_map: None,
            remark: None,
            noise: None,
        }
    }
}

/// A frame and a golden of one size.
struct ComparedFrames<'a> {
    frame: &'a Frame,
    golden: &'a Frame,
    ignored: &'a [Rect],
}

impl ComparedFrames<'_> {
    fn is_compared(&self, pixel: Pixel) -> bool {
        !is_ignored(pixel, self.ignored)
    }

    /// `counts` is asked only of the pixels that differ, row by row.
    fn difference_where(&self, counts: impl FnMut(Pixel) -> bool) -> Difference {
        Difference::within(self.frame, self.golden, self.frame.rect(), counts)
    }

    fn count_compared(&self) -> usize {
        count_compared(self.frame.size(), self.ignored)
    }

    /// The compared pixels that differ, row by row.
    fn differing_in(&self, bounds: Rect) -> Vec<Pixel> {
        let mut differing = Vec::new();
        for pixel in bounds.pixels() {
            if self.frame[pixel] != self.golden[pixel] && self.is_compared(pixel) {
                differing.push(pixel);
            }
        }
        differing
    }

    fn without_forgiven(&self, forgiveness: portable::Forgiveness) -> Unforgiven {
        // Both go row by row, so only the next unforgiven pixel can be the one that is asked for.
        let mut unforgiven = forgiveness.unforgiven.into_iter().peekable();
        let difference = self.difference_where(|pixel| unforgiven.next_if_eq(&pixel).is_some());
        Unforgiven {
            forgiven: forgiveness.reasons,
            remark: forgiveness.remark,
            noise: forgiveness.noise,
            ..Unforgiven::all_of(difference)
        }
    }

    fn forgive_unstructured(&self) -> Unforgiven {
        let judgement = StructureJudgement::of(self.frame, self.golden, self.ignored);
        let mut counts: BTreeMap<Harmless, usize> = BTreeMap::new();
        let difference = self.difference_where(|pixel| {
            if !self.is_compared(pixel) {
                return false;
            }
            let harmless = judgement.harmless_at(pixel);
            if let Some(kind) = harmless {
                *counts.entry(kind).or_default() += 1;
            }
            harmless.is_none()
        });

        let named = counts
            .iter()
            .map(|(kind, &count)| (kind.name().to_owned(), count));
        Unforgiven {
            forgiven: named.collect(),
            ..Unforgiven::all_of(difference)
        }
    }

    /// `differing` is how many compared pixels differ.
    fn forgive_unseen(&self, limit: f32, differing: usize) -> Result<Unforgiven> {
        let errors = perceptual::errors(&self.frame_without_ignored(), self.golden)?;
        let difference = self
            .difference_where(|pixel| self.is_compared(pixel) && errors.is_visible(pixel, limit));

        let mut forgiven = BTreeMap::new();
        let unseen = differing - difference.differing();
        if unseen > 0 {
            forgiven.insert(format!("FLIP error at most {limit}"), unseen);
        }
        Ok(Unforgiven {
            forgiven,
            max_flip: Some(errors.max()),
            heat_map: Some(errors.heat_map()),
            ..Unforgiven::all_of(difference)
        })
    }

    /// With the golden's pixels in the ignored areas, so that no error spreads out of them.
    fn frame_without_ignored(&self) -> Frame {
        Frame::from_fn(self.frame.size(), |pixel| {
            if self.is_compared(pixel) {
                self.frame[pixel]
            } else {
                self.golden[pixel]
            }
        })
    }
}
