//! Holds a frame against its golden.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Mode, Tolerance, perceptual, portable};
use crate::expect::Verdict;
use crate::frame::Frame;
use crate::frame::difference::{Bucket, Difference, ROUNDED_NOTE};
use crate::geometry::{Pixel, Rect};
use crate::problem::{Result, problem};
use crate::scene::Scene;
use crate::words::{plural, some_of};

/// The figures of a comparison, as they appear under `measured`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Figures {
    /// Those that were neither ignored nor forgiven.
    pub differing: usize,
    pub max_difference: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histogram: Vec<Bucket>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub forgiven: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_flip: Option<f32>,
}

pub(crate) struct Comparison {
    pub verdict: Verdict,
    /// What is left after ignoring and forgiving, before `channel` and `pixels` apply.
    pub difference: Difference,
    pub figures: Figures,
    pub heat_map: Option<Frame>,
    /// Why a portable golden forgave nothing.
    pub why_exact: Option<String>,
}

pub(crate) struct Rules<'a> {
    pub mode: Mode,
    pub tolerance: &'a Tolerance,
    /// What the frame was drawn from, unless it is foreign.
    pub scene: Option<&'a Scene>,
}

impl Rules<'_> {
    /// Why a portable golden must be exact here.
    pub(crate) fn why_strict(&self) -> Option<&'static str> {
        match self.scene.filter(|_| self.mode == Mode::Portable).map(Scene::has_own_shader) {
            Some(true) => Some(
                "the golden is compared exactly: nothing can be derived from a case's own shader (`per_adapter = true` keeps one for each adapter)",
            ),
            None if self.mode == Mode::Portable => {
                Some("the golden is compared exactly: nothing can be derived from a frame drawn elsewhere")
            }
            _ => None,
        }
    }

    /// Refuses a tolerance that does not fit the frame, or that lets any frame pass.
    pub(crate) fn ignored(&self, frame: &Frame) -> Result<Vec<Rect>> {
        let (size, tolerance) = (frame.size(), self.tolerance);
        let invalid = |message: String| Err(problem!("{message}").key("tolerance"));
        let fits = |&[x, y, width, height]: &[u32; 4]| {
            width > 0 && height > 0 && x.saturating_add(width) <= size.width && y.saturating_add(height) <= size.height
        };
        if let Some(rect) = tolerance.ignore.iter().find(|rect| !fits(rect)) {
            return invalid(format!("the ignored area {rect:?} is empty or outside the {size} frame"));
        }
        let ignored: Vec<Rect> = tolerance.ignore.iter().map(|&rect| rect.into()).collect();
        let compared = if ignored.is_empty() {
            size.area()
        } else {
            size.rect().pixels().filter(|&pixel| !ignored.iter().any(|rect| rect.contains(pixel))).count()
        };
        if tolerance.pixels as usize >= compared {
            return invalid("this tolerance lets every frame pass, so the golden checks nothing".to_owned());
        }
        if tolerance.channel >= 255 {
            return Err(problem!("this tolerance lets every frame pass, so the golden checks nothing")
                .key("tolerance")
                .help("`channel` counts levels of 255, in 16-bit pictures too"));
        }
        Ok(ignored)
    }

    pub(crate) fn compare(&self, frame: &Frame, golden: &Frame) -> Result<Comparison> {
        let (whole, ignored) = (frame.rect(), self.ignored(frame)?);
        let mut comparison = Comparison {
            verdict: Verdict::default(),
            difference: Difference::default(),
            figures: Figures::default(),
            heat_map: None,
            why_exact: None,
        };
        if frame.size() != golden.size() {
            comparison.verdict =
                Verdict::fail(format!("the frame is {}, but the golden is {}", frame.size(), golden.size()), whole);
            return Ok(comparison);
        }
        let compared = |pixel: Pixel| !ignored.iter().any(|rect| rect.contains(pixel));
        let mut difference = Difference::within(frame, golden, whole, compared);
        let figures = &mut comparison.figures;
        match (self.mode, self.scene, difference.tally) {
            (Mode::Portable, Some(scene), Some(tally)) if self.why_strict().is_none() => {
                let differing =
                    tally.bounds.pixels().filter(|&pixel| frame[pixel] != golden[pixel] && compared(pixel)).collect();
                let forgiveness = portable::forgive(scene, frame, golden, differing);
                let mut unforgiven = forgiveness.unforgiven.iter().peekable();
                difference = Difference::within(frame, golden, whole, |pixel| unforgiven.next_if_eq(&&pixel).is_some());
                figures.forgiven = forgiveness.reasons;
            }
            (Mode::Perceptual, _, Some(tally)) => {
                let masked =
                    Frame::from_fn(frame.size(), |pixel| if compared(pixel) { frame[pixel] } else { golden[pixel] });
                let (errors, limit) =
                    (perceptual::errors(&masked, golden)?, self.tolerance.flip.unwrap_or(perceptual::DEFAULT_LIMIT));
                // FLIP spreads an error over the pixels around it.
                let visible = |pixel: Pixel| {
                    pixel.rect().grown(2, frame.size()).pixels().any(|near| errors[frame.size().index(near)] > limit)
                };
                difference = Difference::within(frame, golden, whole, |pixel| compared(pixel) && visible(pixel));
                figures.forgiven.extend(
                    [(format!("FLIP error at most {limit}"), tally.count - difference.differing())]
                        .into_iter()
                        .filter(|(_, count)| *count > 0),
                );
                figures.max_flip = Some(errors.iter().copied().fold(0.0, f32::max));
                comparison.heat_map = Some(perceptual::heat_map(frame.size(), &errors));
            }
            _ => {}
        }
        (figures.differing, figures.max_difference, figures.histogram) =
            (difference.differing(), difference.max(), difference.histogram());
        comparison.verdict = self.verdict(&difference, figures, whole);
        comparison.difference = difference;
        Ok(comparison)
    }

    fn verdict(&self, difference: &Difference, figures: &Figures, whole: Rect) -> Verdict {
        let (channel, pixels) = (self.tolerance.channel as usize, self.tolerance.pixels as usize);
        let forgiven = match figures.forgiven.values().sum() {
            0 => String::new(),
            total => format!(
                "; {} forgiven ({})",
                plural(total, "pixel"),
                some_of(figures.forgiven.iter().map(|(why, count)| format!("{why}: {count}")), 9)
            ),
        };
        let mut details: Vec<String> = difference.rounded.then(|| ROUNDED_NOTE.to_owned()).into_iter().collect();
        let verdict = match difference.tally {
            None => Verdict::pass(format!("matches the golden{forgiven}"), whole),
            Some(tally) if difference.beyond(channel) <= pixels => {
                Verdict::pass(format!("within the tolerance: {}{forgiven}", difference.summary()), tally.bounds)
            }
            Some(tally) => {
                let least_channel = difference.least_tolerance(pixels);
                let flip = figures
                    .max_flip
                    .map(|flip| format!(", or flip = {:.3}", (flip * 1000.0).ceil() / 1000.0))
                    .unwrap_or_default();
                details.push(difference.histogram_text());
                details.push(format!(
                    "smallest tolerance that would pass: channel = {least_channel}, or pixels = {}{flip}",
                    difference.beyond(channel)
                ));
                Verdict::fail(format!("differs from the golden: {}{forgiven}", difference.summary()), tally.bounds)
            }
        };
        Verdict { detail: (!details.is_empty()).then(|| details.join("\n")), ..verdict.measured(figures) }
    }
}
