//! An image beside what it should be.

use std::sync::OnceLock;

use glam::Vec4;

use super::colors::Palette;
use super::grid::{Grid, Point, contains, pixel_at};
use super::low_pass::LowPass;
use super::region::Region;
use super::tolerance;
use super::visible::{LUMA, Visible, length};
use crate::diagnose::Hints;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Rect;

/// Compression keeps brightness about this many times better than colour.
const COLOR_UNCERTAINTY: f32 = 4.0;

/// A colour is rare if it fills less than this share of the frame.
const RARE_COLOR: f32 = 0.15;

/// How far the pictures' levels can be trusted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fidelity {
    /// Even one level counts.
    ToTheLevel,
    /// They are as a renderer wrote them.
    Exact,
    /// One has been compressed or resampled.
    Noisy,
}

impl Fidelity {
    /// How much a change counts for.
    #[inline]
    pub(crate) fn size(self, change: Vec4) -> f32 {
        if self != Self::Noisy {
            return length(change);
        }
        let brightness = change.dot(LUMA).abs();
        brightness.max(length(change) / COLOR_UNCERTAINTY)
    }

    /// A prediction that is off by no more than this many levels is right.
    pub(crate) fn slack(self) -> f32 {
        match self {
            Self::ToTheLevel => 0.5,
            Self::Exact => 2.0,
            Self::Noisy => 4.0,
        }
    }
}

/// Two frames of one size.
pub(crate) struct FramePair<'a> {
    pub image: &'a Frame,
    /// With the faults of the whole frame that were found so far put in.
    pub reference: &'a Frame,
    pub fidelity: Fidelity,
    pub hints: &'a Hints,
    pub soft_image: LowPass<'a>,
    pub soft_reference: LowPass<'a>,
    /// Every pixel that differs by more than the tolerance.
    pub changed: Region,
    distances: Grid<u8>,
    palettes: OnceLock<[Palette; 2]>,
}

impl<'a> FramePair<'a> {
    pub(crate) fn new(
        image: &'a Frame,
        reference: &'a Frame,
        fidelity: Fidelity,
        hints: &'a Hints,
    ) -> Self {
        let distances = tolerance::distances(image, reference, fidelity);
        Self::with_distances([image, reference], fidelity, hints, distances)
    }

    /// For a fit that goes by the pictures alone: no pixel counts as changed.
    pub(crate) fn unmeasured(image: &'a Frame, reference: &'a Frame, hints: &'a Hints) -> Self {
        Self::with_distances(
            [image, reference],
            Fidelity::Exact,
            hints,
            Grid::new(Rect::default()),
        )
    }

    fn with_distances(
        [image, reference]: [&'a Frame; 2],
        fidelity: Fidelity,
        hints: &'a Hints,
        distances: Grid<u8>,
    ) -> Self {
        let mut points = Vec::new();
        for (y, row) in (0..).zip(distances.rows()) {
            if row.iter().fold(0, |any, distance| any | distance) == 0 {
                continue;
            }
            for (x, &distance) in (0..).zip(row) {
                if distance > 0 {
                    points.push(Point::new(x, y));
                }
            }
        }

        Self {
            image,
            reference,
            fidelity,
            hints,
            soft_image: LowPass::of(image),
            soft_reference: LowPass::of(reference),
            changed: Region::weighed(points, &distances),
            distances,
            palettes: OnceLock::new(),
        }
    }

    /// The same image, held against another reference.
    pub(crate) fn against<'b>(&'b self, reference: &'b Frame) -> FramePair<'b> {
        FramePair::new(self.image, reference, self.fidelity, self.hints)
    }

    /// Of differing points, row by row.
    pub(crate) fn region(&self, points: Vec<Point>) -> Region {
        Region::weighed(points, &self.distances)
    }

    #[inline]
    pub(crate) fn is_noisy(&self) -> bool {
        self.fidelity == Fidelity::Noisy
    }

    #[inline]
    pub(crate) fn differs(&self, point: Point) -> bool {
        self.distances.get(point) > 0
    }

    /// In levels. 0 for a pixel that does not differ.
    #[inline]
    pub(crate) fn distance(&self, point: Point) -> f32 {
        self.distances.get(point).into()
    }

    /// Whether the point is in the frame, and in no ignored area.
    #[inline]
    pub(crate) fn is_compared(&self, point: Point) -> bool {
        let mut ignored = self.hints.ignored.iter();
        contains(self.image.rect(), point) && !ignored.any(|&area| contains(area, point))
    }

    #[inline]
    pub(crate) fn after(&self, point: Point) -> Vec4 {
        self.image.seen(point)
    }

    #[inline]
    pub(crate) fn before(&self, point: Point) -> Vec4 {
        self.reference.seen(point)
    }

    #[inline]
    pub(crate) fn stored_after(&self, point: Point) -> Rgba {
        pixel_at(self.image, point)
    }

    #[inline]
    pub(crate) fn stored_before(&self, point: Point) -> Rgba {
        pixel_at(self.reference, point)
    }

    #[inline]
    pub(crate) fn change(&self, point: Point) -> Vec4 {
        self.after(point) - self.before(point)
    }

    pub(crate) fn foreignness(&self, point: Point) -> Foreignness {
        let [before, after] = [self.reference, self.image];
        Foreignness {
            arrived: before.distance_from_mixtures(point, self.after(point)),
            gone: after.distance_from_mixtures(point, self.before(point)),
        }
    }

    /// The contrast within `reach` that both pictures have.
    pub(crate) fn least_contrast(&self, point: Point, reach: i32) -> f32 {
        let before = self.reference.contrast(point, reach);
        before.min(self.image.contrast(point, reach))
    }

    /// The contrast within `reach` that either picture has.
    pub(crate) fn most_contrast(&self, point: Point, reach: i32) -> f32 {
        let before = self.reference.contrast(point, reach);
        before.max(self.image.contrast(point, reach))
    }

    pub(crate) fn soft_change(&self, point: Point) -> Vec4 {
        self.soft_image.seen(point) - self.soft_reference.seen(point)
    }

    #[inline]
    pub(crate) fn size(&self, change: Vec4) -> f32 {
        self.fidelity.size(change)
    }

    /// By how many levels beyond the slack a prediction misses the image.
    #[inline]
    pub(crate) fn miss(&self, point: Point, predicted: Vec4) -> f32 {
        (self.size(self.after(point) - predicted) - self.fidelity.slack()).max(0.0)
    }

    pub(crate) fn matches(&self, a: Vec4, b: Vec4) -> bool {
        self.size(a - b) <= self.fidelity.slack()
    }

    /// Whether they match in a colour that is too rare to turn up in the right place by chance.
    pub(crate) fn is_telling_match(&self, a: Vec4, b: Vec4) -> bool {
        self.matches(a, b) && self.palette_before().groundedness(a) < RARE_COLOR
    }

    /// The share of the difference at these points that a prediction removes. Below 0 it does harm.
    pub(crate) fn removed(&self, points: &[Point], predict: impl Fn(Point) -> Vec4) -> f32 {
        let mut at_first = 0.0;
        let mut left = 0.0;
        for &point in points {
            at_first += self.size(self.change(point));
            let error = self.size(self.after(point) - predict(point));
            // A prediction is not held to the last level, unless the change is no larger than that.
            let is_right =
                error <= self.fidelity.slack() && error < self.size(self.change(point)) / 2.0;
            if !is_right {
                left += error;
            }
        }
        if at_first == 0.0 {
            return 0.0;
        }
        1.0 - left / at_first
    }

    pub(crate) fn palette_before(&self) -> &Palette {
        &self.palettes()[0]
    }

    pub(crate) fn palette_after(&self) -> &Palette {
        &self.palettes()[1]
    }

    /// What a gap would show: the scene's clear colour, or else the reference's backdrop.
    pub(crate) fn behind(&self) -> Option<Rgba> {
        self.hints.clear().or(self.palette_before().backdrop)
    }

    fn palettes(&self) -> &[Palette; 2] {
        self.palettes.get_or_init(|| {
            [self.reference, self.image].map(|frame| Palette::of(frame, self.hints.clear()))
        })
    }
}

/// In levels: how far each of a pixel's colours is from every mixture of what the other picture has around it.
#[derive(Clone, Copy)]
pub(crate) struct Foreignness {
    /// Of its new colour.
    pub arrived: f32,
    /// Of its old colour.
    pub gone: f32,
}

impl Foreignness {
    pub(crate) fn levels(self) -> f32 {
        self.arrived.max(self.gone)
    }
}
