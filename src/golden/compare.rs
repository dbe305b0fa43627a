//! Holds a frame against its golden.

use std::collections::BTreeMap;

use super::{perceptual, portable};
use crate::base::problem::{Result, problem};
use crate::base::words::{plural, some_of};
use crate::case::{GoldenMode, Tolerance};
use crate::picture::Frame;
use crate::picture::difference::{Difference, ROUNDED_NOTE};
use crate::picture::geometry::{Pixel, Rect};
use crate::results::{GoldenFigures, Measured, Verdict};
use crate::scene::Scene;

pub(crate) struct Comparison {
    pub verdict: Verdict,
    /// What is left after ignoring and forgiving, before `channel` and `pixels` apply.
    pub difference: Difference,
    /// If it fails, what a bless would change, in words.
    pub change: Option<String>,
    pub heat_map: Option<Frame>,
    /// Why a portable golden forgave nothing.
    pub why_exact: Option<String>,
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
        }
    }
}

pub(crate) struct Rules<'a> {
    pub mode: GoldenMode,
    pub tolerance: &'a Tolerance,
    /// What the frame was drawn from, unless it is foreign.
    pub scene: Option<&'a Scene>,
}

impl Rules<'_> {
    /// Why a portable golden must be exact here.
    pub(crate) fn why_strict(&self) -> Option<&'static str> {
        match self
            .scene
            .filter(|_| self.mode == GoldenMode::Portable)
            .map(Scene::has_own_shader)
        {
            Some(true) => Some(
                "the golden is compared exactly: nothing can be derived from a case's own shader (`per_adapter = true` keeps one for each adapter)",
            ),
            None if self.mode == GoldenMode::Portable => Some(
                "the golden is compared exactly: nothing can be derived from a frame drawn elsewhere",
            ),
            _ => None,
        }
    }

    /// Refuses a tolerance that does not fit the frame, or that lets any frame pass.
    pub(crate) fn ignored(&self, frame: &Frame) -> Result<Vec<Rect>> {
        let (size, tolerance) = (frame.size(), self.tolerance);
        let invalid = |message: String| Err(problem!("{message}").key("tolerance"));
        let fits = |&[x, y, width, height]: &[u32; 4]| {
            width > 0
                && height > 0
                && x.saturating_add(width) <= size.width
                && y.saturating_add(height) <= size.height
        };
        if let Some(rect) = tolerance.ignore.iter().find(|rect| !fits(rect)) {
            return invalid(format!(
                "the ignored area {rect:?} is empty or outside the {size} frame"
            ));
        }
        let ignored: Vec<Rect> = tolerance.ignore.iter().map(|&rect| rect.into()).collect();
        let compared = if ignored.is_empty() {
            size.area()
        } else {
            size.rect()
                .pixels()
                .filter(|&pixel| !ignored.iter().any(|rect| rect.contains(pixel)))
                .count()
        };
        if tolerance.pixels as usize >= compared {
            return invalid(
                "this tolerance lets every frame pass, so the golden checks nothing".to_owned(),
            );
        }
        if tolerance.channel >= 255 {
            return Err(problem!(
                "this tolerance lets every frame pass, so the golden checks nothing"
            )
            .key("tolerance")
            .help("`channel` counts levels of 255, in 16-bit pictures too"));
        }
        Ok(ignored)
    }

    pub(crate) fn compare(&self, frame: &Frame, golden: &Frame) -> Result<Comparison> {
        let (whole, ignored) = (frame.rect(), self.ignored(frame)?);
        if frame.size() != golden.size() {
            let message = format!(
                "the frame is {}, but the golden is {}",
                frame.size(),
                golden.size()
            );
            return Ok(Comparison {
                change: Some(message.clone()),
                ..Comparison::without_difference(Verdict::fail(message, whole))
            });
        }
        let compared = |pixel: Pixel| !ignored.iter().any(|rect| rect.contains(pixel));
        let mut difference = Difference::within(frame, golden, whole, compared);
        let mut heat_map = None;
        let mut figures = GoldenFigures {
            differing: 0,
            max_difference: 0,
            histogram: Vec::new(),
            forgiven: BTreeMap::new(),
            max_flip: None,
        };
        match (self.mode, self.scene, difference.tally) {
            (GoldenMode::Portable, Some(scene), Some(tally)) if self.why_strict().is_none() => {
                let differing = tally
                    .bounds
                    .pixels()
                    .filter(|&pixel| frame[pixel] != golden[pixel] && compared(pixel))
                    .collect();
                let forgiveness = portable::forgive(scene, frame, golden, differing);
                let mut unforgiven = forgiveness.unforgiven.iter().peekable();
                difference = Difference::within(frame, golden, whole, |pixel| {
                    unforgiven.next_if_eq(&&pixel).is_some()
                });
                figures.forgiven = forgiveness.reasons;
            }
            (GoldenMode::Perceptual, _, Some(tally)) => {
                let masked = Frame::from_fn(frame.size(), |pixel| {
                    if compared(pixel) {
                        frame[pixel]
                    } else {
                        golden[pixel]
                    }
                });
                let (errors, limit) = (
                    perceptual::errors(&masked, golden)?,
                    self.tolerance.flip.unwrap_or(perceptual::DEFAULT_LIMIT),
                );
                // FLIP spreads an error over the pixels around it.
                let visible = |pixel: Pixel| {
                    pixel
                        .rect()
                        .grown(2, frame.size())
                        .pixels()
                        .any(|near| errors[frame.size().index(near)] > limit)
                };
                difference = Difference::within(frame, golden, whole, |pixel| {
                    compared(pixel) && visible(pixel)
                });
                figures.forgiven.extend(
                    [(
                        format!("FLIP error at most {limit}"),
                        tally.count - difference.differing(),
                    )]
                    .into_iter()
                    .filter(|(_, count)| *count > 0),
                );
                figures.max_flip = Some(errors.iter().copied().fold(0.0, f32::max).into());
                heat_map = Some(perceptual::heat_map(frame.size(), &errors));
            }
            _ => {}
        }
        (figures.differing, figures.max_difference, figures.histogram) = (
            difference.differing(),
            difference.max(),
            difference.histogram(),
        );
        let (verdict, change) = self.verdict(&difference, figures, whole);
        Ok(Comparison {
            verdict,
            difference,
            change,
            heat_map,
            why_exact: None,
        })
    }

    fn verdict(
        &self,
        difference: &Difference,
        figures: GoldenFigures,
        whole: Rect,
    ) -> (Verdict, Option<String>) {
        let mut change = None;
        let (channel, pixels) = (
            self.tolerance.channel as usize,
            self.tolerance.pixels as usize,
        );
        let forgiven = match figures.forgiven.values().sum() {
            0 => String::new(),
            total => format!(
                "; {} forgiven ({})",
                plural(total, "pixel"),
                some_of(
                    figures
                        .forgiven
                        .iter()
                        .map(|(why, count)| format!("{why}: {count}")),
                    9
                )
            ),
        };
        let mut details: Vec<String> = difference
            .rounded
            .then(|| ROUNDED_NOTE.to_owned())
            .into_iter()
            .collect();
        let verdict = match difference.tally {
            None => Verdict::pass(format!("matches the golden{forgiven}"), whole),
            Some(tally) if difference.beyond(channel) <= pixels => Verdict::pass(
                format!("within the tolerance: {}{forgiven}", difference.summary()),
                tally.bounds,
            ),
            Some(tally) => {
                let least_channel = difference.least_tolerance(pixels);
                let flip = figures
                    .max_flip
                    .map(|flip| {
                        format!(", or flip = {:.3}", (flip as f32 * 1000.0).ceil() / 1000.0)
                    })
                    .unwrap_or_default();
                details.push(difference.histogram_text());
                details.push(format!(
                    "smallest tolerance that would pass: channel = {least_channel}, or pixels = {}{flip}",
                    difference.beyond(channel)
                ));
                change = Some(format!("changed: {}{forgiven}", difference.summary()));
                Verdict::fail(
                    format!(
                        "differs from the golden: {}{forgiven}",
                        difference.summary()
                    ),
                    tally.bounds,
                )
            }
        };
        let measured = Some(Measured::Golden(Box::new(figures)));
        (
            Verdict {
                detail: (!details.is_empty()).then(|| details.join("\n")),
                measured,
                ..verdict
            },
            change,
        )
    }
}
