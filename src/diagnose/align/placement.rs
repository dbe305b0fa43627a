//! Where the reference lies in an image, and how well it fits there.

use glam::DVec2;

use crate::diagnose::measure::{Point, Visible, correlation, edge_strength, length, points_across};
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};

/// Likeness is measured on about this many pixels.
const SAMPLES: usize = 60_000;

/// An edge this near to a pixel's border is on it.
const EPSILON: f64 = 0.01;

/// At least this share of the smaller picture must lie on the other.
const LEAST_OVERLAP: f64 = 0.2;

/// With fewer pixels on edges there is nothing to hold on to: a blank fits anywhere.
const LEAST_DETAIL: usize = 12;

/// A pixel is on an edge if its strength, the root of a step in levels, is above this.
const ON_AN_EDGE: f32 = 1.5;

/// What is at p in the reference is at p × `scale` + `shift` in the image.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub scale: DVec2,
    pub shift: DVec2,
    /// Each pixel of the coarser picture is a whole block of the finer, so nothing was filtered.
    pub snaps: bool,
}

pub(super) fn extent(size: Size) -> DVec2 {
    size.as_vec2().as_dvec2()
}

/// The whole pixels of a frame between two corners.
fn pixels_between(from: DVec2, to: DVec2, frame: Size) -> Rect {
    let from = (from - EPSILON).ceil().as_i64vec2();
    let to = (to + EPSILON).floor().as_i64vec2();
    Rect::clamped(from.x, from.y, to.x, to.y, frame)
}

/// The top left and the bottom right.
pub(super) fn corners(rect: Rect) -> [DVec2; 2] {
    let corner = DVec2::new(rect.x.into(), rect.y.into());
    [corner, corner + extent(rect.size())]
}

impl Placement {
    pub(super) fn in_image(self, position: DVec2) -> DVec2 {
        position * self.scale + self.shift
    }

    pub(super) fn on_reference(self, position: DVec2) -> DVec2 {
        (position - self.shift) / self.scale
    }

    /// The part of the image that shows the reference.
    pub(super) fn window(self, image: Size, reference: Size) -> Rect {
        pixels_between(self.shift, self.in_image(extent(reference)), image)
    }

    /// The part of the reference that the image shows.
    pub(super) fn shown(self, image: Size, reference: Size) -> Rect {
        let [from, to] =
            corners(self.window(image, reference)).map(|corner| self.on_reference(corner));
        pixels_between(from, to, reference)
    }

    /// The share of the smaller picture that lies on the other.
    pub(super) fn overlap(self, image: Size, reference: Size) -> f64 {
        let image_area = image.area() as f64 / self.scale.element_product();
        self.shown(image, reference).area() as f64 / image_area.min(reference.area() as f64)
    }

    pub(super) fn is_cropped(self, image: Size, reference: Size) -> bool {
        let near = self.on_reference(DVec2::ZERO);
        let far = self.on_reference(extent(image)) - extent(reference);
        near.abs().max(far.abs()).max_element() > EPSILON
    }

    /// The correlation of the two pictures' edges, which a change of colour leaves alone. `None` if
    /// they share too little to tell.
    pub(super) fn likeness(self, image: &Frame, reference: &Frame) -> Option<f32> {
        let shown = self.shown(image.size(), reference.size());
        if self.overlap(image.size(), reference.size()) < LEAST_OVERLAP {
            return None;
        }

        let seen =
            |point: Point| image.between((self.in_image(point.as_dvec2() + 0.5) - 0.5).as_vec2());
        // An edge takes the pixel to the right and the one below, which the last ones lack.
        let inner = Rect::new(
            shown.x,
            shown.y,
            shown.width.checked_sub(1)?,
            shown.height.checked_sub(1)?,
        );
        let mut strengths = Vec::new();
        for point in points_across(inner, SAMPLES) {
            let own = seen(point);
            let steps = length(seen(point + Point::X) - own) + length(seen(point + Point::Y) - own);
            strengths.push((steps.sqrt(), edge_strength(reference, point)));
        }

        let shared_edges = strengths
            .iter()
            .filter(|(own, other)| own.min(*other) > ON_AN_EDGE);
        if shared_edges.count() < LEAST_DETAIL {
            return None;
        }
        Some(correlation(strengths.into_iter()))
    }
}
