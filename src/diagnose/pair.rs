//! An image beside what it should be, and the measure of what is left to explain.

use glam::Vec4;

use super::cause::LineAxis;
use super::{Finding, Hints};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect, Tally};

/// One pixel can count for no more than this, so that a second fault cannot drown the first.
const MOST_PER_PIXEL: u8 = 48;

#[derive(Clone, Copy)]
pub(super) struct Metric {
    /// Differences up to this many levels are no difference.
    pub floor: u8,
    /// Colour is less sure than brightness, and thin lines are smeared.
    pub noisy: bool,
}

impl Metric {
    pub(super) const CLEAN: Self = Self {
        floor: 2,
        noisy: false,
    };
    pub(super) const NOISY: Self = Self {
        floor: 4,
        noisy: true,
    };

    pub(super) fn length(self, change: Vec4) -> f32 {
        let most = change.abs().max_element();
        if self.noisy {
            change.dot(LUMA).abs().max(most / 4.0)
        } else {
            most
        }
    }

    pub(super) fn distance(self, a: Rgba, b: Rgba) -> u8 {
        if a == b {
            0
        } else if self.noisy {
            self.length(color::levels(a) - color::levels(b)) as u8
        } else {
            color::distance(a, b)
        }
    }

    pub(super) fn cost(self, a: Rgba, b: Rgba) -> u32 {
        self.distance(a, b)
            .saturating_sub(self.floor)
            .min(MOST_PER_PIXEL)
            .into()
    }

    pub(super) fn total(self, a: &Frame, b: &Frame) -> f64 {
        a.pixels()
            .iter()
            .zip(b.pixels())
            .map(|(&a, &b)| u64::from(self.cost(a, b)))
            .sum::<u64>() as f64
    }
}

pub(super) const LUMA: Vec4 = Vec4::new(0.299, 0.587, 0.114, 0.0);

pub(super) struct FramePair<'a> {
    pub image: &'a Frame,
    /// With the faults found so far put in.
    pub reference: &'a Frame,
    pub metric: Metric,
    pub hints: &'a Hints,
    /// Where these frames' corner lies on the whole reference.
    pub origin: Pixel,
    /// Row by row.
    pub differing: Vec<Pixel>,
    pub bounds: Rect,
}

/// A fault, and the reference as it would look with that fault.
pub(super) struct Proposal {
    pub finding: Finding,
    pub predicted: Frame,
}

impl<'a> FramePair<'a> {
    pub(super) fn new(
        image: &'a Frame,
        reference: &'a Frame,
        metric: Metric,
        hints: &'a Hints,
        origin: Pixel,
    ) -> Self {
        let mut differing = Vec::new();
        for y in (0..image.size().height).filter(|&y| image.row(y) != reference.row(y)) {
            let row = (0..).zip(image.row(y).iter().zip(reference.row(y)));
            differing.extend(
                row.filter(|(_, (a, b))| metric.cost(**a, **b) > 0)
                    .map(|(x, _)| Pixel::new(x, y)),
            );
        }
        let bounds = Tally::of(differing.iter().copied())
            .map(|tally| tally.bounds)
            .unwrap_or_default();
        Self {
            image,
            reference,
            metric,
            hints,
            origin,
            differing,
            bounds,
        }
    }

    pub(super) fn with<'b>(&'b self, image: &'b Frame, reference: &'b Frame) -> FramePair<'b> {
        FramePair::new(image, reference, self.metric, self.hints, self.origin)
    }

    pub(super) fn differs(&self, pixel: Pixel) -> bool {
        self.image.rect().contains(pixel)
            && self.metric.cost(self.image[pixel], self.reference[pixel]) > 0
    }

    pub(super) fn change(&self, pixel: Pixel) -> Vec4 {
        color::levels(self.image[pixel]) - color::levels(self.reference[pixel])
    }

    /// The share of the differing pixels, judged by a sample, for which `holds`.
    pub(super) fn share(&self, holds: impl Fn(Pixel) -> bool) -> f64 {
        let sample = spread(&self.differing, 4000);
        sample.iter().filter(|&&pixel| holds(pixel)).count() as f64 / sample.len().max(1) as f64
    }

    /// Whether the differences are lines and specks, not areas.
    pub(super) fn is_thin(&self) -> bool {
        self.share(|pixel| {
            Rect::new(pixel.x, pixel.y, 3, 3)
                .pixels()
                .all(|near| self.differs(near))
        }) < 0.03
    }

    /// The reference, with the image's own value at the differing pixels that are accounted for.
    pub(super) fn conceding(&self, accounted: impl Fn(Pixel) -> bool) -> Frame {
        let mut predicted = self.reference.clone();
        for &pixel in &self.differing {
            if accounted(pixel) {
                predicted[pixel] = self.image[pixel];
            }
        }
        predicted
    }

    /// Where the differences are, on the whole reference.
    pub(super) fn area(&self) -> Rect {
        self.bounds.moved(self.origin)
    }
}

/// At most `most` of the pixels, picked without a pattern that the picture could share.
pub(super) fn spread(pixels: &[Pixel], most: usize) -> Vec<Pixel> {
    let mut random = fastrand::Rng::with_seed(1);
    pixels
        .chunks(pixels.len().div_ceil(most).max(1))
        .map(|chunk| chunk[random.usize(..chunk.len())])
        .collect()
}

/// The largest difference between a pixel and those within `reach` of it.
pub(super) fn contrast(frame: &Frame, pixel: Pixel, reach: i64) -> u8 {
    let center = frame[pixel];
    let around = pixel.rect().grown(reach, frame.size());
    let mut largest = 0;
    for y in around.y..around.bottom() {
        for &near in &frame.row(y)[around.x as usize..around.right() as usize] {
            largest = largest.max(color::distance(near, center));
        }
    }
    largest
}

pub(super) fn most_common(colors: impl Iterator<Item = Rgba>) -> Option<(Rgba, usize)> {
    let mut counts = std::collections::BTreeMap::new();
    colors.for_each(|color| *counts.entry(color).or_insert(0) += 1);
    counts.into_iter().max_by_key(|(_, count)| *count)
}

impl LineAxis {
    pub(super) const BOTH: [Self; 2] = [Self::Column, Self::Row];

    pub(super) fn name(self) -> &'static str {
        if self == Self::Column {
            "column"
        } else {
            "row"
        }
    }

    /// The pixel that lies `along` the line numbered `at`.
    pub(super) fn pixel(self, at: u32, along: u32) -> Pixel {
        if self == Self::Column {
            Pixel::new(at, along)
        } else {
            Pixel::new(along, at)
        }
    }

    /// A pixel's line, and its place along that line.
    pub(super) fn place(self, pixel: Pixel) -> (u32, u32) {
        if self == Self::Column {
            (pixel.x, pixel.y)
        } else {
            (pixel.y, pixel.x)
        }
    }

    /// The rectangle's lines, and the places along them.
    pub(super) fn ranges(self, rect: Rect) -> (std::ops::Range<u32>, std::ops::Range<u32>) {
        let (columns, rows) = (rect.x..rect.right(), rect.y..rect.bottom());
        if self == Self::Column {
            (columns, rows)
        } else {
            (rows, columns)
        }
    }

    pub(super) fn beside(self, frame: &Frame, pixel: Pixel, by: i64) -> Vec4 {
        let (dx, dy) = if self == Self::Column {
            (by, 0)
        } else {
            (0, by)
        };
        color::levels(frame.clamped(i64::from(pixel.x) + dx, i64::from(pixel.y) + dy))
    }
}
