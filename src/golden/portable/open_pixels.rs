//! The differing pixels that are not forgiven yet.

use std::collections::BTreeMap;

use super::drivers::DriverFreedom;
use super::question::Question;
use crate::picture::geometry::Pixel;
use crate::render::reference::StoredColor;

/// Its two values may each come from another driver.
struct OpenPixel {
    pixel: Pixel,
    is_frame_explained: bool,
    is_golden_explained: bool,
}

pub(super) struct OpenPixels<'a> {
    question: &'a Question<'a>,
    open: Vec<OpenPixel>,
    /// How many have been forgiven, by reason.
    reasons: &'a mut BTreeMap<String, usize>,
}

impl<'a> OpenPixels<'a> {
    pub(super) fn new(
        question: &'a Question<'a>,
        pixels: &[Pixel],
        reasons: &'a mut BTreeMap<String, usize>,
    ) -> Self {
        let unexplained = |&pixel| OpenPixel {
            pixel,
            is_frame_explained: false,
            is_golden_explained: false,
        };
        Self {
            question,
            open: pixels.iter().map(unexplained).collect(),
            reasons,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.open.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    /// In the order that they were given in.
    pub(super) fn pixels(&self) -> impl Iterator<Item = Pixel> {
        self.open.iter().map(|open| open.pixel)
    }

    /// Notes what one driver may draw, and drops the pixels that are forgiven by then.
    pub(super) fn explain(
        &mut self,
        freedom: DriverFreedom,
        mut drawn_at: impl FnMut(Pixel) -> StoredColor,
    ) {
        let Question { frame, golden, .. } = self.question;
        let open_before = self.open.len();
        self.open.retain_mut(|open| {
            let drawn = drawn_at(open.pixel);
            open.is_frame_explained |= drawn.holds(frame[open.pixel]);
            open.is_golden_explained |= drawn.holds(golden[open.pixel]);
            !(open.is_frame_explained && open.is_golden_explained)
        });

        let forgiven = open_before - self.open.len();
        if forgiven > 0 {
            *self.reasons.entry(freedom.name().to_owned()).or_default() += forgiven;
        }
    }
}
