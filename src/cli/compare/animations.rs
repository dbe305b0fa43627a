//! Compares files that may have several frames.
//! Every frame counts, and the first that differs is described.

use std::path::Path;
use std::sync::Arc;

use super::files::EncodedImage;
use super::frames;
use super::leeway::Leeway;
use super::report::{AnimationFigures, PairReport};
use super::request::PairRequest;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::base::words::{plural, some_of};
use crate::diagnose::Hints;
use crate::judge::panels::Panel;
use crate::picture::{Frame, decode};
use crate::report::terminal::{self, BAD, NOTE};
use crate::results::Status;

/// The differing frames beyond these are counted, and not named.
const MOST_FRAMES_NAMED: usize = 12;

/// What going through both files found.
#[derive(Default)]
struct FrameSurvey {
    reference_count: usize,
    image_count: usize,
    /// The numbers of the frames that both have, and that differ.
    differing: Vec<usize>,
    /// The first frames that differ, or else the first that are only tolerated, or else the very first.
    shown: Option<FramesAtOneTime>,
}

struct FramesAtOneTime {
    reference: Frame,
    image: Frame,
}

pub(super) fn compare(
    reference: &EncodedImage<'_>,
    image: &EncodedImage<'_>,
    hints: &Hints,
    request: PairRequest<'_>,
) -> Result<PairReport> {
    let name = paths::shown(image.path);
    let mut survey = FrameSurvey::of(reference, image, request.leeway)?;
    let Some(shown) = survey.shown.take() else {
        return Err(problem!("{name} has no frame to compare"));
    };

    let reference_panel = survey.panel(reference.path, shown.reference);
    let image_panel = survey.panel(image.path, shown.image);
    // The verdict on one frame is not yet that on all.
    let request = PairRequest {
        printer: None,
        ..request
    };
    let mut report = frames::compare(reference_panel, image_panel, hints, request)?;
    if !survey.is_of_stills() {
        survey.add_to(&mut report, &name);
    }
    Ok(report)
}

impl FrameSurvey {
    fn of(reference: &EncodedImage<'_>, image: &EncodedImage<'_>, leeway: &Leeway) -> Result<Self> {
        let mut references = decode::frames(&reference.bytes, reference.path)?;
        let mut images = decode::frames(&image.bytes, image.path)?;

        let mut survey = Self::default();
        for number in 0.. {
            let reference = references.next().transpose()?;
            let image = images.next().transpose()?;
            survey.reference_count += usize::from(reference.is_some());
            survey.image_count += usize::from(image.is_some());

            match (reference, image) {
                (Some(reference), Some(image)) => {
                    let differs = !leeway.lets_pass(&reference, &image)?;
                    survey.add_frames(number, FramesAtOneTime { reference, image }, differs);
                }
                (None, None) => break,
                // The longer one is still counted to its end.
                _ => {}
            }
        }
        Ok(survey)
    }

    fn add_frames(&mut self, number: usize, frames: FramesAtOneTime, differs: bool) {
        let is_first_difference = differs && self.differing.is_empty();
        let is_all_equal = |shown: &FramesAtOneTime| shown.reference == shown.image;
        let is_first_tolerated =
            self.shown.as_ref().is_some_and(is_all_equal) && !is_all_equal(&frames);
        if number == 0 || is_first_difference || is_first_tolerated {
            self.shown = Some(frames);
        }
        if differs {
            self.differing.push(number);
        }
    }

    fn is_of_stills(&self) -> bool {
        self.reference_count == 1 && self.image_count == 1
    }

    fn panel(&self, path: &Path, frame: Frame) -> Panel {
        let mut origin = paths::shown(path);
        if !self.is_of_stills()
            && let Some(number) = self.differing.first()
        {
            origin += &format!(", frame {number}");
        }
        Panel::new(origin, Arc::new(frame))
    }

    /// Makes the report on the frames shown into one on the whole animations.
    fn add_to(self, report: &mut PairReport, name: &str) {
        if self.reference_count != self.image_count {
            // It would say that they are identical.
            if self.differing.is_empty() {
                report.text.clear();
            }
            let frames = plural(self.image_count, "frame");
            let counts = format!("{name}: it has {frames}, not {}", self.reference_count);
            let line = terminal::status(BAD, "Differs", &counts);
            report.text.insert_str(0, &line);
            report.status = Status::Fail;
        }

        if !self.differing.is_empty() {
            let numbers = some_of(&self.differing, MOST_FRAMES_NAMED);
            report.text += &terminal::labelled(NOTE, "frames that differ", &numbers);
        }

        report.figures.frames = Some(AnimationFigures {
            counts: [self.reference_count, self.image_count],
            differing: self.differing,
        });
    }
}
