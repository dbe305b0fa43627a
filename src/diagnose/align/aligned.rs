//! An image on the reference's grid, and what is said of how it got there.

use std::borrow::Cow;

use glam::DVec2;
use serde::Serialize;

use super::filters::resized_like;
use super::placement::{Placement, corners, extent};
use super::resample::{self, resized};
use crate::base::words::rounded;
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Alignment {
    /// The image's pixels to one of the reference's.
    pub scale: [f64; 2],
    /// Where the image's top left corner lies on the reference.
    pub origin: [f64; 2],
    /// The part of the reference that was compared.
    pub rect: Rect,
    /// The part of the image that was compared, in its own pixels.
    pub window: Rect,
    /// The shares of the reference and of the image that were not.
    pub reference_left_out: f64,
    pub image_left_out: f64,
    pub cropped: bool,
    pub resampled: bool,
}

impl Alignment {
    pub(crate) fn describe(&self) -> String {
        let mut steps = Vec::new();
        if self.scale != [1.0; 2] {
            let verb = if self.resampled { "scaled" } else { "enlarged" };
            steps.push(format!("is {verb} {}×", self.scale[0]));
        }
        if self.cropped {
            let [x, y] = self.origin;
            steps.push(format!(
                "is cropped differently, with its corner at ({x}, {y}) on the reference"
            ));
        }
        let lost = match (self.cropped, self.resampled) {
            (true, true) => {
                "; after a crop and a rescale no offset can be known, and positions are good to a pixel"
            }
            (true, false) => "; after a crop the whole-pixel part of an offset cannot be known",
            (false, true) => {
                "; after a rescale positions are good to a pixel, and faint faults can hide"
            }
            (false, false) => "",
        };
        format!("aligned first: the image {}{lost}", steps.join(" and "))
    }

    /// What lay outside the compared area, if anything did.
    pub(crate) fn left_out(&self) -> Option<String> {
        let percent = |share: f64| (share * 100.0).ceil();
        let mut parts = Vec::new();
        if self.reference_left_out > 0.0 {
            let share = percent(self.reference_left_out);
            parts.push(format!(
                "the {share}% of the reference outside {}",
                self.rect
            ));
        }
        if self.image_left_out > 0.0 {
            let share = percent(self.image_left_out);
            parts.push(format!("the {share}% of the image outside {}", self.window));
        }
        if parts.is_empty() {
            return None;
        }
        Some(format!("not compared: {}", parts.join(", and ")))
    }
}

/// Both have the reference's size, and are the reference itself outside the compared area.
pub(crate) struct Aligned {
    pub image: Frame,
    /// Put through all that the image has been through.
    pub reference: Frame,
    pub alignment: Alignment,
}

impl Aligned {
    /// `None` if the placement leaves no whole pixel to compare.
    pub(super) fn new(image: &Frame, reference: &Frame, placement: Placement) -> Option<Self> {
        let window = placement.window(image.size(), reference.size());
        let rect = placement.shown(image.size(), reference.size());
        if window.area() == 0 || rect.area() == 0 {
            return None;
        }

        let seen = if window == image.rect() {
            Cow::Borrowed(image)
        } else {
            Cow::Owned(image.crop(window))
        };
        let [corner, _] = corners(window);
        let part = corners(rect).map(|at| placement.in_image(at) - corner);
        let back = if placement.snaps {
            resample::UNFILTERED
        } else {
            resample::SMOOTH
        };
        let on_grid = |frame: &Frame| {
            if placement.snaps && frame.size() == rect.size() {
                return with_patch(reference, rect, frame);
            }
            let patch = resized(frame, part, rect.size(), back);
            if rect == reference.rect() {
                return patch;
            }
            with_patch(reference, rect, &patch)
        };

        let as_seen = if placement.snaps {
            reference.crop(reference.rect())
        } else {
            let source = corners(window).map(|at| placement.on_reference(at));
            on_grid(&resized_like(&seen, reference, source))
        };
        Some(Self {
            image: on_grid(&seen),
            reference: as_seen,
            alignment: alignment(placement, image.size(), reference.size()),
        })
    }

    /// The parts of the reference that the image does not show.
    pub(crate) fn outside(&self) -> Vec<Rect> {
        let whole = self.reference.rect();
        let rect = self.alignment.rect;
        let mut strips = strips_around(rect, whole).to_vec();
        strips.retain(|strip| strip.area() > 0);
        strips
    }
}

fn with_patch(reference: &Frame, rect: Rect, patch: &Frame) -> Frame {
    let mut patched = reference.crop(reference.rect());
    patched.paste(rect, patch, rect.corner());
    patched
}

/// Left, right, above and below, each as long as `whole`.
pub(super) fn strips_around(inner: Rect, whole: Rect) -> [Rect; 4] {
    [
        Rect::new(whole.x, whole.y, inner.x - whole.x, whole.height),
        Rect::new(
            inner.right(),
            whole.y,
            whole.right() - inner.right(),
            whole.height,
        ),
        Rect::new(whole.x, whole.y, whole.width, inner.y - whole.y),
        Rect::new(
            whole.x,
            inner.bottom(),
            whole.width,
            whole.bottom() - inner.bottom(),
        ),
    ]
}

fn alignment(placement: Placement, image: Size, reference: Size) -> Alignment {
    let window = placement.window(image, reference);
    let rect = placement.shown(image, reference);
    let left_out = |part: Rect, whole: Size| {
        rounded(
            1.0 - part.area() as f64 / extent(whole).element_product(),
            4,
        )
    };
    let three_places = |pair: DVec2| pair.to_array().map(|value| rounded(value, 3));
    Alignment {
        scale: three_places(placement.scale),
        origin: three_places(placement.on_reference(DVec2::ZERO)),
        rect,
        window,
        reference_left_out: left_out(rect, reference),
        image_left_out: left_out(window, image),
        cropped: placement.is_cropped(image, reference),
        resampled: !placement.snaps,
    }
}
